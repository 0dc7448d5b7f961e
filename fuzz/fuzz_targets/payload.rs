//! Any payload is decoded or refused, none gets past a gate without a call to judge, and a refusal
//! at a gate never reads as a pass.
//!
//! An input is a line with a runner and an event, and then the payload.

#![no_main]

use std::path::Path;

use interlinked_clients::{Client, Payload, Reply, encode};
use interlinked_model::Decision;

fn check(input: &[u8]) -> Option<()> {
    let (head, bytes) = input.split_at(input.iter().position(|byte| *byte == b'\n')?);
    let (runner, native) = str::from_utf8(head).ok()?.split_once(' ')?;
    let runner = Client::runner(runner)?;
    let payload = Payload::parse(bytes).ok()?;
    let client = payload.guest(runner, |_| false).unwrap_or(runner);
    let kind = client.kind_of(native);
    let refusal = match payload.decode(client, native, Path::new("/home/dev/shop")) {
        Ok(event) => {
            assert!(event.cwd.is_absolute());
            assert!(event.call.is_some() || !kind.gates());
            Reply::deny(client, native, &event.call?.summary())
        }
        Err(invalid) => Reply::failure(client, native, &invalid.to_string()),
    };
    assert!(!kind.gates() || refusal != encode(client, native, &Decision::PASS));
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

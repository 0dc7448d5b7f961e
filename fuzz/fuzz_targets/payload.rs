//! Any payload is decoded or refused, and none gets past a gate without a call to judge.
//!
//! An input is a line with a runner and an event, and then the payload.

#![no_main]

use std::path::Path;

use interlinked_clients::{Client, Payload, Reply};
use interlinked_model::EventKind;

fn check(input: &[u8]) -> Option<()> {
    let (head, bytes) = input.split_at(input.iter().position(|byte| *byte == b'\n')?);
    let (runner, native) = str::from_utf8(head).ok()?.split_once(' ')?;
    let runner = Client::runner(runner)?;
    let payload = Payload::parse(bytes).ok()?;
    let client = payload.guest(runner, |_| false).unwrap_or(runner);
    match payload.decode(client, native, Path::new("/home/dev/shop")) {
        Ok(event) => {
            assert!(event.cwd.is_absolute());
            assert!(event.call.is_some() || client.kind_of(native) != EventKind::BeforeTool);
            Reply::deny(client, native, &event.call?.summary());
        }
        Err(invalid) => drop(Reply::failure(client, native, &invalid.to_string())),
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

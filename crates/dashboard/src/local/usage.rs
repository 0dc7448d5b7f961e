use interlinked_reader::{Budget, Filter, Reader};
use interlinked_transcripts::usage::{Response, responses};

use crate::data::Usage;

pub const SOURCES: [&str; 2] = ["timeline", "costs"];
const MEBIBYTES: u32 = 128;

pub fn latest(reader: &Reader) -> Usage {
    let bounded = reader.clone().within(Budget::new(MEBIBYTES, u64::MAX));
    let (responses, coverage) = responses(&bounded, &Filter::default());
    let amounts = |Response { at, tokens, .. }: Response| {
        let kinds = [
            ("input", tokens.input),
            ("output", tokens.output),
            ("cache read", tokens.cache_read),
            ("cache write", tokens.cache_creation),
        ];
        kinds.into_iter().filter_map(move |(kind, amount)| Some((at?, kind, amount?)))
    };
    let cut = coverage.limited_by.map(|_| {
        format!("From the last {MEBIBYTES} MiB collected; `interlinked data usage` counts it all.")
    });
    let tokens = responses.into_iter().flat_map(amounts).collect();
    Usage { tokens, caveat: cut.or_else(|| super::caveat(&coverage)) }
}

//! Every file that a patch's headers name is among its changes.

#![no_main]

use std::collections::HashSet;
use std::path::Path;

use interlinked_model::{FileChange, patch};

const HEADERS: [&str; 3] = ["*** Add File:", "*** Update File:", "*** Delete File:"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let changes = patch::parse(text);
    let changed: HashSet<&Path> =
        changes.iter().flat_map(FileChange::paths).map(AsRef::as_ref).collect();
    let mut lines = text.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        let named = HEADERS.iter().find_map(|header| line.strip_prefix(header));
        let next = lines.peek().filter(|_| line.starts_with("*** Update File:"));
        let moved_to = next.and_then(|next| next.strip_prefix("*** Move to:"));
        for path in named.into_iter().chain(moved_to) {
            assert!(changed.contains(Path::new(path.trim())), "{path:?} goes unjudged");
        }
    }
});

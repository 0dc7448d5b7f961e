//! The built-in checks and measures, on text.

mod examples;
mod files;
mod functions;
mod repeated;
mod suppressions;

use interlinked_model::Finding;
use interlinked_source::Source;

fn parse(file: &str, text: &str) -> Source {
    Source::parse(file, text).unwrap()
}

/// What `check` finds in one file, which may repeat itself.
fn found(check: &str, file: &str, text: &str) -> Vec<Finding> {
    let source = parse(file, text);
    let repeated = interlinked_source::repeated(&[(file, &source.fingerprints())]);
    source.findings().into_iter().chain(repeated).filter(|it| it.check == check).collect()
}

use std::fs;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, ensure};
use interlinked_project::files;
use interlinked_reader::{Coverage, Filter, Reader, Record};

use crate::{Corpus, claim};

/// Copies the rows that `reader` gives into `out`, each source as one plain file.
pub fn snapshot(reader: &Reader, out: &Path) -> anyhow::Result<(Corpus, Coverage)> {
    ensure!(!reader.list().streams.is_empty(), "there are no logs to copy");
    claim(out)?;
    let (mut corpus, mut open, mut result) = (Corpus::default(), None, Ok(()));
    let mut copy = |record: Record| {
        if open.as_ref().is_none_or(|(source, _)| *source != record.source) {
            let path = out.join(&record.source.path);
            path.parent().map(fs::create_dir_all).transpose()?;
            let next = (record.source, BufWriter::new(files::open_append(&path)?));
            open.replace(next).map(|(_, mut done)| done.flush()).transpose()?;
            corpus.files += 1;
        }
        corpus.records += 1;
        corpus.bytes += record.line.len() as u64 + 1;
        open.iter_mut().try_for_each(|(_, file)| writeln!(file, "{}", record.line))
    };
    let coverage = reader.each_until(&Filter::default(), |record| {
        result = copy(record);
        if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let result: io::Result<()> = result.and(open.map_or(Ok(()), |(_, mut last)| last.flush()));
    result.with_context(|| format!("cannot write to {}", out.display()))?;
    Ok((Corpus { complete: coverage.complete, ..corpus }, coverage))
}

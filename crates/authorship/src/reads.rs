//! Which contents a session has seen whole.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, io};

use interlinked_checkpoint::TreePath;
use interlinked_model::{Action, Event};
use interlinked_slate as slate;
use serde_json::Value;

use crate::note::call_key;
use crate::others::Author;
use crate::record::{Record, Shelf};
use crate::state::{Digest, look, stamp};

/// Clients cut a call's output long before it holds this many files.
const MAX_FILES: usize = 32;
/// The arguments with which the clients' read tools ask for part of a file.
const RANGES: &str = "offset limit pages view_range start_line end_line StartLine EndLine \
    line_offset column_offset n_lines max_chars";

impl Record<'_> {
    /// Most calls come this way, so it takes no lock and opens none of `files`.
    pub(crate) fn begin_reading(&self, event: &Event, files: &[PathBuf]) -> io::Result<()> {
        let stamped = |path: &PathBuf| {
            let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((self.name(path)?, stamp(&file)))
        };
        let files: Vec<_> = files.iter().take(MAX_FILES).filter_map(stamped).collect();
        if files.is_empty() {
            return Ok(());
        }
        slate::save(&self.reading(event), &files)
    }

    pub(crate) fn end_reading(&self, event: &Event, has_failed: bool) {
        let slot = self.reading(event);
        let Some(files) = slate::load::<Vec<(TreePath, Digest)>>(&slot) else { return };
        let _ = fs::remove_file(slot);
        let Some(call) = &event.call else { return };
        let is_partial = RANGES.split(' ').any(|key| !call.input[key].is_null());
        let is_whole = matches!(call.action, Action::Read(_)) && !is_partial && !has_failed;
        let mut output = BTreeSet::new();
        event.outcome.iter().for_each(|outcome| add_lines(&outcome.output, &mut output));

        for (name, before) in files {
            let path = self.path(&name);
            let sight = look(&path);
            let Some((version, bytes)) = sight.state.zip(sight.bytes) else { continue };
            // `head` and `grep` read a file too, so only the output tells how much was shown.
            let is_shown = is_whole && !is_cut(event)
                || String::from_utf8_lossy(&bytes).lines().all(|line| is_in(line, &output));
            if !path.metadata().is_ok_and(|file| stamp(&file) == before) {
                continue;
            }
            self.mark_glimpsed(&Author::of(event), &name, &version.digest);
            if is_shown {
                self.mark_seen(&event.session, &name, &version.digest);
            }
        }
    }

    pub(crate) fn mark_seen(&self, session: &str, name: &TreePath, content: &Digest) {
        let _ = slate::open(&self.seen(session, name, content));
    }

    pub(crate) fn has_seen(&self, session: &str, name: &TreePath, content: &Digest) -> bool {
        self.seen(session, name, content).exists()
    }

    fn seen(&self, session: &str, name: &TreePath, content: &Digest) -> PathBuf {
        self.slot(
            Shelf::Seen,
            &[session.as_bytes(), name.as_os_str().as_encoded_bytes(), content.as_str().as_bytes()],
        )
    }

    fn reading(&self, event: &Event) -> PathBuf {
        self.slot(Shelf::Reading, &[event.session.as_bytes(), call_key(event).as_bytes()])
    }
}

/// Whether a read tool says that it stopped before the end of a long file.
fn is_cut(event: &Event) -> bool {
    let count = |key: &str| event.outcome.as_ref()?.output["file"][key].as_u64();
    count("numLines").zip(count("totalLines")).is_some_and(|(shown, all)| shown < all)
}

/// Each line of the text in `output`, also without a line number before it.
fn add_lines<'a>(output: &'a Value, lines: &mut BTreeSet<&'a str>) {
    match output {
        Value::String(text) => {
            for line in text.lines().map(str::trim) {
                let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
                lines.extend([line, rest.strip_prefix(['\t', ':']).unwrap_or(line).trim_start()]);
            }
        }
        Value::Array(parts) => parts.iter().for_each(|part| add_lines(part, lines)),
        Value::Object(parts) => parts.values().for_each(|part| add_lines(part, lines)),
        _ => {}
    }
}

fn is_in(line: &str, output: &BTreeSet<&str>) -> bool {
    line.trim().is_empty() || output.contains(line.trim())
}

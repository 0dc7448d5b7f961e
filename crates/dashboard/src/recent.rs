//! The latest rows of a log, kept in memory as steps.

use std::collections::HashMap;
use std::sync::Arc;

use interlinked_evidence::Row;
use interlinked_reader::{Filter, Record};
use interlinked_views::{Step, steps};
use serde_json::{Value, json};

use crate::data::Window;

/// Rows may be hundreds of times the usual size, and a server keeps those of each workspace.
const MAX_BYTES: usize = 64 << 20;
const ROWS_OF_AN_OLDER_SESSION: usize = 2000;

#[derive(Default)]
pub struct Recent {
    window: Arc<Window>,
    /// The window's rows as they are stored, by id.
    lines: HashMap<String, String>,
    /// Of all `lines`.
    bytes: usize,
    older: Older,
}

/// Finding one may take a scan of the whole record, so it is not repeated for each live update.
#[derive(Default)]
struct Older {
    id: String,
    steps: Vec<Step>,
    lines: HashMap<String, String>,
}

impl Recent {
    /// About 6,000 calls.
    pub const ROWS: usize = 20_000;

    /// `is_cut` says that the log has rows before those to come.
    pub fn new(is_cut: bool) -> Self {
        Self { window: Window { is_cut, ..Window::default() }.into(), ..Self::default() }
    }

    /// Adds `records`, which come newest first, and lets the oldest steps go.
    pub fn extend(&mut self, records: Vec<Record>, caveat: Option<String>) {
        let window = Arc::make_mut(&mut self.window);
        let size = |line: Option<String>| line.map_or(0, |line| line.len());
        window.caveat = window.caveat.take().or(caveat);
        for record in records.into_iter().rev() {
            window.timeline.add(&record);
            self.bytes += record.line.len();
            self.bytes -= size(self.lines.insert(record.id(), record.line));
        }
        while (self.lines.len() > Self::ROWS || self.bytes > MAX_BYTES)
            && let Some(oldest) = window.timeline.pop_beyond(0)
        {
            self.bytes -=
                oldest.records.iter().map(|id| size(self.lines.remove(id))).sum::<usize>();
            window.is_cut = true;
        }
    }

    pub fn window(&self) -> Arc<Window> {
        self.window.clone()
    }

    /// For [`Data::older_session`](crate::Data::older_session). `find` gives up to so many records
    /// that pass the filter, newest first, or `None` if it fails.
    pub fn older_session(
        &mut self,
        id: &str,
        find: impl FnOnce(&Filter, usize) -> Option<Vec<Record>>,
    ) -> Vec<Step> {
        if self.older.id != id {
            let filter = Filter { session: Some(id.into()), ..Filter::default() };
            let Some(records) = find(&filter, ROWS_OF_AN_OLDER_SESSION) else { return Vec::new() };
            let lines = records.iter().map(|record| (record.id(), record.line.clone())).collect();
            self.older = Older { id: id.into(), steps: steps::of(records), lines };
        }
        self.older.steps.clone()
    }

    /// Of the window, or of the last older session.
    pub fn row(&self, id: &str) -> Option<Value> {
        let line = self.lines.get(id).or_else(|| self.older.lines.get(id))?;
        Row::parse(line.as_bytes()).ok().map(|row| json!(row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_rows_leave_before_their_number_says_so() {
        let record = |seq: usize| {
            let mut record = Record::of_activity(format!(r#"{{"seq":{seq}}}"#)).unwrap();
            record.line += &" ".repeat(MAX_BYTES / 2 - 100);
            record
        };
        let mut recent = Recent::new(false);
        recent.extend((0..3).rev().map(record).collect(), None);
        let window = recent.window();
        assert_eq!((window.timeline.steps().len(), window.is_cut), (2, true));
    }
}

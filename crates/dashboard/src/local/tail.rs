//! The end of the activity log, kept in memory and extended as the log grows.

use std::collections::HashMap;
use std::sync::Arc;

use interlinked_evidence::Row;
use interlinked_reader::{Filter, Page, Reader, Record};
use interlinked_views::{Step, steps};
use serde_json::{Value, json};

use crate::data::Window;

pub const SOURCE: &str = "activity";
/// About 6,000 calls.
const ROWS: usize = 20_000;
const ROWS_OF_AN_OLDER_SESSION: usize = 2000;

#[derive(Default)]
pub struct Tail {
    stamp: String,
    window: Arc<Window>,
    newest: Option<Record>,
    /// The window's rows as they are stored, by id.
    lines: HashMap<String, String>,
    older: Older,
}

/// Finding one may take a scan of the whole record, so it is not repeated for each live update.
#[derive(Default)]
struct Older {
    id: String,
    steps: Vec<Step>,
    lines: HashMap<String, String>,
}

impl Tail {
    pub fn catch_up(&mut self, reader: &Reader, stamp: String) -> Arc<Window> {
        if self.stamp != stamp {
            let filter = Filter::of_source(SOURCE);
            self.extend(steps::after(reader, &filter, self.newest.as_ref(), ROWS));
            self.stamp = stamp;
        }
        self.window.clone()
    }

    fn extend(&mut self, added: steps::Added) {
        let Page { records, has_more, coverage } = added.page;
        let window = Arc::make_mut(&mut self.window);
        if !added.follows {
            *window = Window { is_cut: has_more, ..Window::default() };
            (self.newest, self.lines) = Default::default();
        }
        window.caveat = window.caveat.take().or(super::caveat(&coverage));
        self.newest = records.first().cloned().or(self.newest.take());
        for record in records.into_iter().rev() {
            window.timeline.add(&record);
            self.lines.insert(record.id(), record.line);
        }
        while self.lines.len() > ROWS
            && let Some(oldest) = window.timeline.pop_beyond(0)
        {
            oldest.records.iter().for_each(|id| drop(self.lines.remove(id)));
            window.is_cut = true;
        }
    }

    pub fn older_session(&mut self, reader: &Reader, id: &str) -> Vec<Step> {
        if self.older.id != id {
            let filter = Filter { session: Some(id.into()), ..Filter::default() };
            let records = reader.newest(&filter, 0, ROWS_OF_AN_OLDER_SESSION).records;
            let lines = records.iter().map(|record| (record.id(), record.line.clone())).collect();
            self.older = Older { id: id.into(), steps: steps::of(records), lines };
        }
        self.older.steps.clone()
    }

    pub fn row(&self, id: &str) -> Option<Value> {
        let line = self.lines.get(id).or_else(|| self.older.lines.get(id))?;
        Row::parse(line.as_bytes()).ok().map(|row| json!(row))
    }
}

//! The end of the activity log, kept in memory and extended as the log grows.

use std::collections::HashMap;
use std::sync::Arc;

use interlinked_evidence::Row;
use interlinked_reader::{Filter, Page, Reader, Record};
use interlinked_views::{Step, steps};
use serde_json::{Value, json};

use crate::data::{Recent, Window};

pub const SOURCE: &str = "activity";
const ROWS_OF_AN_OLDER_SESSION: usize = 2000;

#[derive(Default)]
pub struct Tail {
    stamp: String,
    recent: Recent,
    newest: Option<Record>,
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
            self.extend(steps::after(reader, &filter, self.newest.as_ref(), Recent::ROWS));
            self.stamp = stamp;
        }
        self.recent.window()
    }

    fn extend(&mut self, added: steps::Added) {
        let Page { records, has_more, coverage } = added.page;
        if !added.follows {
            (self.recent, self.newest) = (Recent::new(has_more), None);
        }
        self.newest = records.first().cloned().or(self.newest.take());
        self.recent.extend(records, super::caveat(&coverage));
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
        let line = self.recent.line(id).or_else(|| self.older.lines.get(id))?;
        Row::parse(line.as_bytes()).ok().map(|row| json!(row))
    }
}

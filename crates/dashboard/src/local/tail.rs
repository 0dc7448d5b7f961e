//! The end of the activity log, kept in memory and extended as the log grows.

use std::sync::Arc;

use interlinked_reader::{Filter, Page, Reader, Record};
use interlinked_views::steps;

use crate::data::{Recent, Window};

pub const SOURCE: &str = "activity";

#[derive(Default)]
pub struct Tail {
    stamp: String,
    pub recent: Recent,
    newest: Option<Record>,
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
}

//! The latest rows of a log, kept in memory as steps.

use std::collections::HashMap;
use std::sync::Arc;

use interlinked_reader::Record;

use crate::data::Window;

#[derive(Default)]
pub struct Recent {
    window: Arc<Window>,
    /// The window's rows as they are stored, by id.
    lines: HashMap<String, String>,
}

impl Recent {
    /// About 6,000 calls.
    pub const ROWS: usize = 20_000;

    /// `is_cut` says that the log has rows before those to come.
    pub fn new(is_cut: bool) -> Self {
        Self { window: Window { is_cut, ..Window::default() }.into(), lines: HashMap::new() }
    }

    /// Adds `records`, which come newest first, and lets the oldest steps go.
    pub fn extend(&mut self, records: Vec<Record>, caveat: Option<String>) {
        let window = Arc::make_mut(&mut self.window);
        window.caveat = window.caveat.take().or(caveat);
        for record in records.into_iter().rev() {
            window.timeline.add(&record);
            self.lines.insert(record.id(), record.line);
        }
        while self.lines.len() > Self::ROWS
            && let Some(oldest) = window.timeline.pop_beyond(0)
        {
            oldest.records.iter().for_each(|id| drop(self.lines.remove(id)));
            window.is_cut = true;
        }
    }

    pub fn window(&self) -> Arc<Window> {
        self.window.clone()
    }

    pub fn line(&self, id: &str) -> Option<&String> {
        self.lines.get(id)
    }
}

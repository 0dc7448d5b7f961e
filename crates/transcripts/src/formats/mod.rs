//! One reader for each client's transcripts. A row that it does not know gives no items.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod gemini;

use serde_json::Value;

use crate::item::{Context, Item};

/// Reads the rows of one transcript, in order.
pub trait Format {
    fn read(&mut self, row: &Value, context: &mut Context) -> Vec<Item>;
}

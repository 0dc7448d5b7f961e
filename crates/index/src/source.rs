//! What the index knows of one source.

use std::collections::HashMap;
use std::ops::Range;

use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::block::{Block, Seal};
use crate::error::{Error, Result};
use crate::layout::Layout;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Indexed {
    #[serde(skip)]
    pub id: i64,
    /// The text that has blocks: in order, and with a gap between any two.
    pub covered: Vec<Seal>,
    /// The last block. Were anything before it removed or inserted, it would have moved.
    anchor: Seal,
    /// The archives in which the anchor was last found.
    found_in: Option<String>,
    pub rows: u64,
    pub bad_rows: u64,
    pub updated_at: Option<Timestamp>,
}

impl Indexed {
    /// By the path of each source's live file.
    pub fn all(db: &Connection) -> Result<HashMap<String, Self>> {
        let mut select = db.prepare("SELECT id, path, state FROM sources")?;
        let rows =
            select.query_map([], |row| Ok((row.get(0)?, row.get(1)?, row.get::<_, String>(2)?)))?;
        rows.map(|row| {
            let (id, path, state) = row?;
            let state = serde_json::from_str(&state).map_err(|e| Error::Damaged(e.to_string()))?;
            Ok((path, Self { id, ..state }))
        })
        .collect()
    }

    pub fn create(db: &Connection, path: &str) -> Result<Self> {
        let new = Self::default();
        db.execute("INSERT INTO sources (path, state) VALUES (?, ?)", (path, new.json()))?;
        Ok(Self { id: db.last_insert_rowid(), ..new })
    }

    pub fn save(&self, db: &Connection) -> Result<()> {
        db.execute("UPDATE sources SET state = ? WHERE id = ?", (self.json(), self.id))?;
        Ok(())
    }

    fn json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// FTS5 cannot delete terms without the text they came from. They stay, and lead to no block.
    pub fn forget(&self, db: &Connection) -> Result<()> {
        db.execute("DELETE FROM blocks WHERE source = ?", [self.id])?;
        db.execute("DELETE FROM sources WHERE id = ?", [self.id])?;
        Ok(())
    }

    /// Whether the files still hold what was indexed, where it was.
    pub fn fits(&mut self, layout: &Layout, db: &Connection) -> bool {
        let range = &self.anchor.range;
        if range.end > layout.bytes() {
            return false;
        }
        let archives = layout.archived_through(range.end);
        if archives.is_some() && archives == self.found_in {
            return true;
        }
        let fits = layout.bears(&self.anchor);
        if fits && archives.is_some() {
            // Only if no update has come in between, and it is no loss if the index is busy.
            let before = self.json();
            self.found_in = archives;
            let update = "UPDATE sources SET state = ? WHERE id = ? AND state = ?";
            let _ = db.execute(update, (self.json(), self.id, before));
        }
        fits
    }

    pub fn add(&mut self, block: &Block) {
        if block.seal.range.end > self.anchor.range.end {
            (self.anchor, self.found_in) = (block.seal.clone(), None);
        }
        self.rows += block.rows;
        self.bad_rows += block.bad_rows;
        self.covered.push(block.seal.clone());
        self.covered.sort_by_key(|seal| seal.range.start);
        self.covered.dedup_by(|next, seal| seal.join(next));
    }

    pub fn bytes(&self) -> u64 {
        self.covered.iter().map(Seal::bytes).sum()
    }

    /// What has no blocks, of a source with so many `bytes`.
    pub fn gaps(&self, bytes: u64) -> Vec<Range<u64>> {
        let starts = std::iter::once(0).chain(self.covered.iter().map(|seal| seal.range.end));
        let ends = self.covered.iter().map(|seal| seal.range.start).chain([bytes]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }
}

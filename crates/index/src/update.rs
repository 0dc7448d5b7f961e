//! Adds to the index what the logs have gained.

use std::sync::mpsc::sync_channel;
use std::thread;

use interlinked_evidence::disk::check_writable;
use interlinked_reader::{Budget, Filter, Listing, Problem, Span};
use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;

use crate::Index;
use crate::block::Block;
use crate::cut::cut;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::source::Indexed;

/// How much text goes into one transaction. An interrupted update keeps those before.
const COMMIT_EVERY: u64 = 64 << 20;

#[derive(Debug, Clone, Default)]
pub struct Update {
    /// Only its sources, category and `live_only` count.
    pub scope: Filter,
    /// The last line that is read may overrun its bytes, so that a pass always gets somewhere.
    pub budget: Option<Budget>,
    pub rebuild: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Updated {
    /// Whether every whole line in scope is now indexed.
    pub complete: bool,
    pub inserted: u64,
    pub bad_rows: u64,
    pub read_bytes: u64,
    /// The text in scope that the budget left for another pass.
    pub pending_bytes: u64,
    pub index_bytes: u64,
    /// Why the index was started over.
    pub rebuilt: Option<String>,
    /// The sources that no longer held what was indexed, and were read again.
    pub reindexed: Vec<String>,
    pub unreadable: Vec<Problem>,
}

impl Index {
    /// Tells `progress` how many bytes are done, and of how many.
    pub fn update(&self, update: &Update, progress: impl FnMut(u64, u64)) -> Result<Updated> {
        self.extend_or_rebuild(update, progress).map_err(|error| match error {
            // SQLite says only that it cannot open its file, or that there was an I/O error.
            Error::Sqlite(_) => check_writable(self.path()).err().map_or(error, Error::Io),
            other => other,
        })
    }

    fn extend_or_rebuild(
        &self,
        update: &Update,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Updated> {
        if !self.exists()
            && let Listing { streams, problems: unreadable } = Listing::of(&self.dir)
            && streams.is_empty()
        {
            let complete = unreadable.is_empty();
            return Ok(Updated { complete, unreadable, ..Updated::default() });
        }
        let _lock = self.lock()?;
        let cause = match update.rebuild {
            true => "that was asked for".into(),
            false => match self.extend(update, &mut progress) {
                Ok(Some(updated)) => return Ok(updated),
                Ok(None) => "most of it was of text that is gone".into(),
                Err(error) if error.needs_rebuild() => error.to_string(),
                Err(error) => return Err(error),
            },
        };
        self.remove()?;
        let updated = self.extend(update, &mut progress)?.unwrap_or_default();
        Ok(Updated { rebuilt: Some(cause), ..updated })
    }

    /// `None` if the index is better started over.
    fn extend(
        &self,
        update: &Update,
        progress: &mut impl FnMut(u64, u64),
    ) -> Result<Option<Updated>> {
        let db = self.open_to_write()?;
        let listing = Listing::of(&self.dir);
        let mut updated = Updated { unreadable: listing.problems.clone(), ..Updated::default() };
        let mut known = Indexed::all(&db)?;
        let mut work = Vec::new();
        db.execute_batch("BEGIN IMMEDIATE")?;
        for stream in &listing.streams {
            let before = known.remove(&stream.source.path);
            if update.scope.wants(&stream.source) {
                let layout = Layout::of(stream, Some(&db))?;
                let indexed = updated.resume(before, &layout, &db)?;
                work.push((updated.pending(&indexed, &layout, &update.scope), indexed, layout));
            }
        }
        if listing.problems.is_empty() {
            known.values().try_for_each(|gone| gone.forget(&db))?;
        }
        let (kept, made) = block_counts(&db)?;
        if kept * 2 < made {
            return Ok(None);
        }

        let bytes = |span: &Span| span.range.end - span.range.start;
        let total: u64 = work.iter().flat_map(|(spans, ..)| spans).map(bytes).sum();
        let mut budget = update.budget.unwrap_or(Budget { bytes: u64::MAX, records: u64::MAX });
        let goal = total.min(budget.bytes);
        let mut is_stopped = false;
        for (spans, mut indexed, layout) in work {
            let (sender, blocks) = sync_channel(16);
            let budget = &mut budget;
            let (flow, problems) = thread::scope(|scope| {
                let cutter = scope.spawn(|| cut(&layout, &spans, budget, sender));
                for block in blocks {
                    updated.insert(&block, &mut indexed, &db)?;
                    progress(updated.read_bytes.min(goal), goal);
                }
                Result::<_>::Ok(
                    cutter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                )
            })?;
            indexed.updated_at = Some(Timestamp::now());
            indexed.save(&db)?;
            updated.unreadable.extend(problems);
            is_stopped |= flow.is_break();
        }
        db.execute_batch("COMMIT")?;
        // One segment is searched fastest. Merging only after such growth keeps the work linear.
        if block_counts(&db)?.1 * 4 > made * 5 {
            db.execute_batch("INSERT INTO terms(terms) VALUES ('optimize')")?;
        }
        db.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;

        updated.pending_bytes = if is_stopped { total - updated.read_bytes } else { 0 };
        updated.complete = !is_stopped && updated.unreadable.is_empty();
        Ok(Some(Updated { index_bytes: self.bytes(), ..updated }))
    }
}

/// How many blocks there are, and how many have terms.
fn block_counts(db: &Connection) -> Result<(u64, u64)> {
    let select = "SELECT (SELECT count(*) FROM blocks),
        coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'blocks'), 0)";
    Ok(db.query_row(select, [], |row| Ok((row.get(0)?, row.get(1)?)))?)
}

impl Updated {
    fn resume(
        &mut self,
        before: Option<Indexed>,
        layout: &Layout,
        db: &Connection,
    ) -> Result<Indexed> {
        let source = &layout.stream.source;
        if let Some(mut indexed) = before {
            if indexed.fits(layout, db) {
                return Ok(indexed);
            }
            indexed.forget(db)?;
            self.reindexed.push(source.name.clone());
        }
        Indexed::create(db, &source.path)
    }

    fn pending(&mut self, indexed: &Indexed, layout: &Layout, scope: &Filter) -> Vec<Span> {
        let part = |span: &Span| &layout.stream.parts[span.part];
        let is_wanted = |span: &Span| part(span).is_wanted(scope.live_only);
        let broken = layout.broken().filter(is_wanted);
        self.unreadable.extend(broken.map(|span| layout.problem_of_broken(&span)));
        let gaps = indexed.gaps(layout.bytes()).into_iter();
        gaps.flat_map(|gap| layout.spans(gap)).filter(is_wanted).collect()
    }

    fn insert(&mut self, block: &Block, indexed: &mut Indexed, db: &Connection) -> Result<()> {
        let (start, bytes) = (block.seal.range.start, block.seal.bytes());
        let id = db.prepare_cached("INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?)")?.insert((
            indexed.id,
            start,
            bytes,
            block.earliest,
            block.latest,
        ))?;
        db.prepare_cached("INSERT INTO terms (rowid, block) VALUES (?, ?)")?
            .execute((id, &block.terms))?;
        indexed.add(block);
        self.inserted += block.rows;
        self.bad_rows += block.bad_rows;
        self.read_bytes += bytes;
        if self.read_bytes % COMMIT_EVERY < bytes {
            indexed.save(db)?;
            db.execute_batch("COMMIT; BEGIN IMMEDIATE")?;
        }
        Ok(())
    }
}

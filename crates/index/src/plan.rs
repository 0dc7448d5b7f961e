//! The index as the reader's guide.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use interlinked_reader::{Filter, Guide, Plan, Route, Stream};
use rusqlite::{Connection, ToSql};

use crate::error::Result;
use crate::layout::Layout;
use crate::source::Indexed;
use crate::{Index, query};

/// The blocks that may hold a match, as the index stood at one moment.
struct Candidates {
    db: Connection,
    sources: HashMap<String, Indexed>,
    /// By the id of their source.
    blocks: HashMap<i64, Vec<Range<u64>>>,
}

impl Guide for Index {
    fn plan(&self, filter: &Filter, root: &Path) -> Result<Option<Box<dyn Plan>>, String> {
        let found = self.candidates(filter, root).inspect_err(|error| self.note_damage(error));
        let found = found.map_err(|error| error.to_string())?;
        Ok(found.map(|candidates| Box::new(candidates) as _))
    }
}

impl Index {
    fn candidates(&self, filter: &Filter, root: &Path) -> Result<Option<Candidates>> {
        let Some(mut db) = self.open()? else { return Ok(None) };
        let moment = db.transaction()?;
        let Some(blocks) = select(&moment, filter, root)? else { return Ok(None) };
        let sources = Indexed::all(&moment)?;
        drop(moment);
        Ok(Some(Candidates { db, sources, blocks }))
    }
}

/// `None` if every block is a candidate.
fn select(
    db: &Connection,
    filter: &Filter,
    root: &Path,
) -> Result<Option<HashMap<i64, Vec<Range<u64>>>>> {
    let query = query::of(filter, root, db)?;
    let [since, until] =
        [filter.since, filter.until].map(|time| time.map(jiff::Timestamp::as_millisecond));
    let from = match (&query, since.or(until)) {
        (Some(_), _) => "terms(?1) CROSS JOIN blocks ON id = terms.rowid",
        (None, Some(_)) => "blocks",
        (None, None) => return Ok(None),
    };
    let mut select = db.prepare(&format!(
        "SELECT source, start, bytes FROM {from}
        WHERE (?2 IS NULL OR latest >= ?2) AND (?3 IS NULL OR earliest <= ?3)"
    ))?;
    let mut rows = select.query([&query as &dyn ToSql, &since, &until])?;
    let mut blocks = HashMap::<_, Vec<_>>::new();
    while let Some(row) = rows.next()? {
        let (start, bytes): (u64, u64) = (row.get(1)?, row.get(2)?);
        blocks.entry(row.get(0)?).or_default().push(start..start + bytes);
    }
    Ok(Some(blocks))
}

impl Plan for Candidates {
    fn route(&mut self, stream: &Stream) -> Result<Route, String> {
        let path = &stream.source.path;
        let Some(indexed) = self.sources.get_mut(path) else { return Ok(Route::whole(stream)) };
        let layout = Layout::of(stream, Some(&self.db)).map_err(|error| error.to_string())?;
        if !indexed.fits(&layout, &self.db) {
            return Err(format!("{path} is not as it was when indexed"));
        }
        let mut ranges = self.blocks.remove(&indexed.id).unwrap_or_default();
        ranges.extend(indexed.gaps(layout.bytes()));
        let spans = ranges.into_iter().flat_map(|range| layout.spans(range));
        let mut spans: Vec<_> = spans.chain(layout.broken()).collect();
        spans.sort_by_key(|span| (span.part, span.range.start));
        Ok(Route { spans, indexed_bytes: indexed.bytes() })
    }
}

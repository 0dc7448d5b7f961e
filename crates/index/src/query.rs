//! Turns a filter into the FTS5 query that finds its candidate blocks soonest.
//!
//! Any one gram of a needle would do. More grams leave fewer blocks to read, but a common gram's
//! list takes longer to walk than the blocks that it rules out. So grams are sampled first.

use std::path::Path;

use interlinked_reader::{Filter, Needle, Text};
use rusqlite::Connection;

use crate::error::Result;
use crate::terms::{self, GRAM, OPAQUE};

/// How many of a needle's grams are sampled, and how many blocks of each.
const GRAMS_SAMPLED: usize = 24;
const SAMPLE: u32 = 48;
/// So few blocks are read sooner than another gram is sampled.
const FEW: f64 = 6.0;
/// Reading one block takes as long as walking this many entries of a list.
const BLOCK_COST: f64 = 500.0;
/// A prefix merges the lists of up to thousands of grams before it yields anything.
const PREFIX_COST: f64 = 50.0;
/// Well within the nesting that FTS5 parses.
const DEEPEST: usize = 16;

/// A part of a query. The numbers are estimates.
struct Clause {
    query: String,
    blocks: f64,
    /// In entries walked.
    cost: f64,
}

struct Planner<'a> {
    db: &'a Connection,
    blocks: f64,
}

/// `None` if the filter has nothing that terms speak of.
pub fn of(filter: &Filter, root: &Path, db: &Connection) -> Result<Option<String>> {
    let blocks = db.query_row("SELECT coalesce(max(id), 1) FROM blocks", [], |row| row.get(0))?;
    let planner = Planner { db, blocks };
    let mut clauses = Vec::new();
    if let Some(id) = filter.id.as_deref().and_then(terms::id) {
        clauses.push(planner.sample(&[id])?);
    }
    for (field, values) in filter.names() {
        let names: Vec<_> = values.iter().map(|value| terms::name(field, value)).collect();
        clauses.push(planner.sample(&names)?);
    }
    if let Some(text) = planner.text(&Text::All(filter.implied_text(root)), 0)? {
        clauses.push(Clause { query: format!("({} OR {OPAQUE})", text.query), ..text });
    }
    Ok(planner.all(clauses).map(|clause| clause.query))
}

impl Planner<'_> {
    fn text(&self, text: &Text, depth: usize) -> Result<Option<Clause>> {
        if depth > DEEPEST {
            return Ok(None);
        }
        let each = |parts: &[Text]| {
            parts.iter().map(|part| self.text(part, depth + 1)).collect::<Result<Vec<_>>>()
        };
        Ok(match text {
            Text::Has(needle) => self.needle(needle)?,
            Text::All(parts) => self.all(each(parts)?.into_iter().flatten().collect()),
            Text::Any(parts) => each(parts)?.into_iter().collect::<Option<Vec<_>>>().and_then(any),
        })
    }

    fn needle(&self, needle: &Needle) -> Result<Option<Clause>> {
        let windows = windows(needle);
        let (whole, short): (Vec<_>, Vec<_>) =
            windows.into_iter().partition(|window| window.iter().all(|gram| gram.len() == GRAM));
        let spell =
            |window: &Vec<Vec<u8>>| window.iter().map(|g| terms::gram(g)).collect::<Vec<_>>();
        if whole.is_empty() {
            let (blocks, cost) = (self.blocks / 2.0, self.blocks * PREFIX_COST);
            return Ok(short.first().map(|start| Clause {
                query: either(&spell(start)),
                blocks,
                cost,
            }));
        }
        // Grams that overlap say much the same, so those that do not are tried first.
        let order = [0, 2, 1, 3].into_iter().flat_map(|at| whole.iter().skip(at).step_by(GRAM));
        let mut clauses = Vec::new();
        for window in order.take(if needle.any_case { GRAMS_SAMPLED / GRAM } else { GRAMS_SAMPLED })
        {
            let clause = self.sample(&spell(window))?;
            if clause.blocks <= FEW {
                return Ok(Some(clause));
            }
            clauses.push(clause);
        }
        Ok(self.all(clauses))
    }

    /// Judges by how soon its first blocks come how many hold one of `terms`.
    fn sample(&self, terms: &[String]) -> Result<Clause> {
        let query = either(terms);
        let select = "SELECT count(*), coalesce(max(rowid), 1)
            FROM (SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?)";
        let mut select = self.db.prepare_cached(select)?;
        let (count, last): (u32, f64) =
            select.query_row((&query, SAMPLE), |row| Ok((row.get(0)?, row.get(1)?)))?;
        let blocks =
            f64::from(count) * if count < SAMPLE { 1.0 } else { (self.blocks / last).max(1.0) };
        Ok(Clause { query, blocks, cost: blocks })
    }

    /// The rarest clause, and each other that rules out more than it costs.
    fn all(&self, mut clauses: Vec<Clause>) -> Option<Clause> {
        clauses.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let chosen = clauses.into_iter().reduce(|all, next| {
            // The grams of one text tend to come together, so they rule out less than by chance.
            let blocks = all.blocks * (next.blocks / self.blocks).min(1.0).sqrt();
            if (all.blocks - blocks) * BLOCK_COST < next.cost {
                return all;
            }
            Clause {
                query: format!("{} AND {}", all.query, next.query),
                blocks,
                cost: all.cost + next.cost,
            }
        })?;
        Some(Clause { query: format!("({})", chosen.query), ..chosen })
    }
}

fn any(clauses: Vec<Clause>) -> Option<Clause> {
    let queries: Vec<_> = clauses.iter().map(|clause| clause.query.clone()).collect();
    let (blocks, cost) =
        clauses.iter().fold((0.0, 0.0), |(b, c), next| (b + next.blocks, c + next.cost));
    (!queries.is_empty()).then(|| Clause { query: either(&queries), blocks, cost })
}

fn either(queries: &[String]) -> String {
    format!("({})", queries.join(" OR "))
}

/// For each place in the needle, the ways in which a gram there can be spelled. Those near the end
/// are too short.
fn windows(needle: &Needle) -> Vec<Vec<Vec<u8>>> {
    /// The start of a long needle is rare enough.
    const CHARACTERS: usize = GRAMS_SAMPLED * GRAM;
    let forms: Vec<_> = needle.text.chars().take(CHARACTERS).map(|c| needle.forms(c)).collect();
    let mut windows = Vec::new();
    for (at, first) in forms.iter().enumerate() {
        // The forms of a letter can differ in length, so a gram starts inside none that has several.
        let inside = if let [only] = first[..] { only.len_utf8() } else { 1 };
        for skipped in 0..inside {
            let mut grams = vec![Vec::new()];
            for forms in forms[at..].iter().take(GRAM) {
                let extend = |start: &Vec<u8>, c: &char| {
                    let bytes = start.iter().copied().chain(c.to_string().into_bytes());
                    bytes.take(skipped + GRAM).collect()
                };
                grams =
                    grams.iter().flat_map(|start| forms.iter().map(|c| extend(start, c))).collect();
                grams.sort_unstable();
                grams.dedup();
            }
            windows.push(grams.into_iter().map(|gram| gram[skipped..].to_vec()).collect());
        }
    }
    windows
}

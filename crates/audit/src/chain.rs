//! Judges one line after another. After a failure it goes on from that line, so that one fault is
//! reported once and hides no later one.

use std::mem;

use interlinked_evidence::{GENESIS, Row};
use interlinked_reader::lines::parse;

use crate::report::LISTED;
use crate::{Audit, Cause, Failure, Place};

pub struct Chain {
    pub audit: Audit,
    /// The hash that the next row must name. Unknown after a gap.
    previous: Option<String>,
    /// From our first row on, every row is chained and the chain never starts anew.
    is_strict: bool,
    /// The lines since the last row that are none. The next row says whether they were torn.
    unread: Unread,
}

#[derive(Default)]
struct Unread {
    count: u64,
    first: Vec<(Place, &'static str)>,
    /// Whether one of them is not what a write that stopped short would leave.
    has_other: bool,
}

impl Chain {
    pub fn new() -> Self {
        let (audit, unread) = Default::default();
        Self { audit, previous: Some(GENESIS.into()), is_strict: false, unread }
    }

    /// A chain that takes the first row's word for what came before.
    pub fn resumed() -> Self {
        Self { previous: None, is_strict: true, ..Self::new() }
    }

    /// Returns the line's hash, if it is a chained row.
    pub fn line(&mut self, place: &Place, line: &[u8]) -> Option<&str> {
        match parse(line)? {
            Ok((row, _)) if row.kind().is_empty() => self.unreadable(place, "has no type", false),
            Ok((row, text)) => {
                self.settle(row.torn_before());
                self.row(place, &row, text);
                self.audit.total_events += 1;
                return row.hash().and(self.previous.as_deref());
            }
            Err(why) => self.unreadable(place, why, is_cut_short(line)),
        }
        None
    }

    pub fn unreadable(&mut self, place: &Place, why: &'static str, is_cut_short: bool) {
        self.unread.count += 1;
        self.unread.has_other |= !is_cut_short;
        if self.unread.first.len() < LISTED {
            self.unread.first.push((place.clone(), why));
        }
    }

    fn row(&mut self, place: &Place, row: &Row, text: &str) {
        let was_strict = self.is_strict;
        self.is_strict |= row.get("row_version").is_some();
        let is_guard_event = row.verdict().is_some() || row.kind() == "session_end";
        self.audit.guard_events += u64::from(is_guard_event);
        self.audit.legacy_events += u64::from(!self.is_strict);
        let Some(hash) = row.hash() else {
            self.audit.unchained_guard_events += u64::from(is_guard_event);
            if self.is_strict || is_guard_event && row.text("hash").is_some() {
                self.fail(place, Cause::Unchained, "the row is not chained", None);
            }
            return;
        };
        self.audit.chained_events += 1;
        self.audit.last_hash = Some(hash.into());
        let (expected, named) = (self.previous.replace(hash.into()), row.text("previousHash"));
        if !row.is_intact(text) {
            let hashes = Some((row.computed_hash(), hash.into()));
            return self.fail(
                place,
                Cause::HashMismatch,
                "the row does not match its hash",
                hashes,
            );
        }
        let Some(expected) = expected.filter(|expected| named != Some(expected)) else { return };
        let hashes = Some((expected, named.unwrap_or_default().into()));
        if named != Some(GENESIS) {
            self.fail(
                place,
                Cause::BrokenLink,
                "the row does not follow the one before it",
                hashes,
            );
        } else if was_strict {
            self.fail(place, Cause::Restarted, "the chain starts anew", hashes);
        }
    }

    /// Judges the unread lines, of which the row after them vouches for `torn`.
    fn settle(&mut self, torn: u64) {
        let Unread { count, first, .. } = mem::take(&mut self.unread);
        if count == torn {
            self.audit.torn_row_count += count;
            let room = LISTED.saturating_sub(self.audit.torn_rows.len());
            self.audit.torn_rows.extend(first.into_iter().map(|(place, _)| place).take(room));
        } else if count > 0 {
            self.previous = None;
            self.audit.failure_count += count - first.len() as u64;
            for (place, why) in first {
                self.fail(&place, Cause::Malformed, &format!("the row {why}"), None);
            }
        }
    }

    /// Notes that rows are missing here, so that the next one is not blamed for it.
    pub fn gap(&mut self, place: &Place, cause: Cause, reason: &str) {
        (self.previous, self.unread) = (None, Unread::default());
        self.fail(place, cause, reason, None);
    }

    pub fn fail(
        &mut self,
        place: &Place,
        cause: Cause,
        reason: &str,
        both: Option<(String, String)>,
    ) {
        self.audit.failure_count += 1;
        if self.audit.failures.len() < LISTED {
            let (place, index, (expected, found)) =
                (place.clone(), self.audit.total_events, both.unzip());
            let reason = reason.into();
            self.audit.failures.push(Failure { place, index, cause, reason, expected, found });
        }
    }

    pub fn is_strict(&self) -> bool {
        self.is_strict
    }

    /// No row has vouched yet for lines at the very end, so they count as torn if they look it.
    pub fn end(&mut self) {
        self.settle(if self.unread.has_other { 0 } else { self.unread.count });
    }
}

/// Whether `line` is the start of a row. A power cut can leave zeros in place of the rest.
fn is_cut_short(line: &[u8]) -> bool {
    let written = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let text = String::from_utf8_lossy(written);
    text.is_empty() || Row::parse(text.as_bytes()).is_err_and(|error| error.is_eof())
}

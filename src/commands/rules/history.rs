//! The recorded tool calls as events again, newest first, in constant memory.

use std::collections::VecDeque;
use std::io;
use std::path::Path;

use interlinked_clients::{CLAUDE, Client};
use interlinked_evidence::Row;
use interlinked_model::{Event, EventKind, Subagent, Verdict};
use interlinked_reader::{Filter, Latest};

use crate::record::OLDER_ROWS;

/// How many verdicts are kept waiting for their calls. Ours follow theirs at once, but in the
/// TypeScript tool's logs other agents' rows come between.
const WAITING: usize = 64;

pub struct History<'a> {
    rows: Latest,
    filter: Filter,
    root: &'a Path,
    verdicts: VecDeque<Row>,
    /// Bad rows, and calls whose input was not kept.
    pub unreadable: usize,
}

pub struct Past {
    pub row: Row,
    pub event: Event,
    /// What the guard said then, before any grant.
    pub verdict: Verdict,
    pub rule: Option<String>,
}

impl<'a> History<'a> {
    pub fn new(rows: Latest, filter: Filter, root: &'a Path) -> Self {
        Self { rows, filter, root, verdicts: VecDeque::new(), unreadable: 0 }
    }

    fn recall(&mut self, row: Row) -> Option<Past> {
        let is_its = |later: &Row| {
            ["session", "hook", "tool", "tool_use_id"].iter().all(|f| later.get(f) == row.get(f))
        };
        let said = self.verdicts.iter().position(is_its).and_then(|at| self.verdicts.remove(at));
        let verdict = said.as_ref().and_then(|said| match said.verdict()? {
            Verdict::Pass if said.get("guard_code").is_some() => Some(Verdict::Ask),
            verdict => Some(verdict),
        });
        Some(Past {
            event: event(&row, self.root)?,
            verdict: verdict.unwrap_or(Verdict::Pass),
            rule: said.and_then(|said| said.text("guard_rule_id").map(Into::into)),
            row,
        })
    }
}

impl Iterator for History<'_> {
    type Item = io::Result<Past>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut older = 0;
        while older < OLDER_ROWS {
            match self.rows.next()? {
                Err(error) => return Some(Err(error)),
                Ok(Err(_)) => self.unreadable += 1,
                // A trace holds no call's input.
                Ok(Ok(entry)) if entry.row.is_imported() => {}
                Ok(Ok(entry)) if self.filter.is_too_old(&entry.row) => older += 1,
                Ok(Ok(entry)) if entry.row.verdict().is_some() => {
                    self.verdicts.truncate(WAITING);
                    self.verdicts.push_front(entry.row);
                }
                Ok(Ok(entry)) if entry.row.kind() == "tool_use_start" => {
                    match self.recall(entry.row) {
                        Some(past) => return Some(Ok(past)),
                        None => self.unreadable += 1,
                    }
                }
                Ok(Ok(_)) => {}
            }
        }
        None
    }
}

impl Past {
    /// Whether the record holds less than the guard saw, so that a verdict may differ for that.
    pub fn is_partial(&self) -> bool {
        let input = self.row.get("tool_input").map(ToString::to_string).unwrap_or_default();
        self.row.get("cut").is_some()
            || ["[REDACTED", "[WITHHELD"].iter().any(|mark| input.contains(mark))
    }
}

fn event(row: &Row, root: &Path) -> Option<Event> {
    let text = |field| row.text(field).map(String::from);
    let client = row.text("client").or(row.text("agent")).and_then(Client::runner);
    let client = client.unwrap_or(&CLAUDE);
    Some(Event {
        client: client.id,
        native: text("hook").unwrap_or_default(),
        kind: EventKind::BeforeTool,
        session: text("session").unwrap_or_default(),
        subagent: text("subagent_id").map(|id| Subagent { id, kind: text("subagent_type") }),
        cwd: root.join(row.text("cwd").unwrap_or_default()),
        model: text("model"),
        transcript: text("transcript_path").map(Into::into),
        call: Some(client.tool_call(text("tool")?, row.get("tool_input")?.clone()).ok()?),
        outcome: None,
        text: None,
        is_reentry: false,
        awaits_approval: false,
    })
}

use std::io;

use interlinked_model::Verdict;
use jiff::Timestamp;
use serde::Serialize;

use crate::{BadRow, Log, Row};

/// How much of the log's end is read: several hundred calls.
const WINDOW: u64 = 1 << 20;
const LISTED: usize = 5;

/// What the end of the log holds, newest first.
#[derive(Debug, Default, Serialize)]
pub struct Recent {
    pub sessions: Vec<Session>,
    /// The verdicts that asked or denied.
    pub stops: Vec<Row>,
    /// Whether the whole log was read. If not, a session's counts may lack its early calls.
    #[serde(rename = "whole_log_read")]
    pub is_complete: bool,
    #[serde(skip)]
    pub bad_rows: Vec<BadRow>,
}

#[derive(Debug, Default, Serialize)]
pub struct Session {
    pub id: String,
    pub agent: String,
    pub last_at: Option<Timestamp>,
    pub calls: usize,
    pub stops: usize,
    #[serde(rename = "ended")]
    pub has_ended: bool,
}

impl Log {
    pub fn recent(&self) -> io::Result<Recent> {
        let rows = self.newest_within(WINDOW)?;
        let is_complete = rows.length <= WINDOW && rows.archived == 0;
        let mut recent = Recent { is_complete, ..Recent::default() };
        for entry in rows {
            match entry? {
                Ok(entry) if entry.row.is_imported() => {}
                Ok(entry) => recent.count(entry.row),
                Err(bad) => recent.bad_rows.push(bad),
            }
        }
        Ok(recent)
    }
}

impl Recent {
    fn count(&mut self, row: Row) {
        let is_stop = row.verdict().is_some_and(Verdict::stops);
        if let Some(session) = self.session_of(&row) {
            session.calls += usize::from(row.kind() == "tool_use_start");
            session.stops += usize::from(is_stop);
        }
        if is_stop && self.stops.len() < LISTED {
            self.stops.push(row);
        }
    }

    fn session_of(&mut self, row: &Row) -> Option<&mut Session> {
        let id = row.text("session")?;
        if self.sessions.len() < LISTED && self.sessions.iter().all(|session| session.id != id) {
            self.sessions.push(Session {
                id: id.into(),
                agent: row.text("agent").unwrap_or_default().into(),
                last_at: row.time(),
                has_ended: row.kind() == "session_end",
                ..Session::default()
            });
        }
        self.sessions.iter_mut().find(|session| session.id == id)
    }
}

//! What a probe's judge may look at, and the questions that judges share.

use std::fs;

use interlinked_clients::Client;
use interlinked_evidence::Row;
use interlinked_model::Verdict;
use interlinked_model::text::shorten;
use interlinked_scripted_model::{Driver, Transcript};

use crate::scratch::Scratch;

/// The scratch repository after a turn in which all of a probe's calls were made.
pub struct Seen<'a> {
    pub client: &'a Client,
    pub driver: &'a Driver,
    pub scratch: &'a Scratch,
    /// What the model was told about each of this probe's calls.
    pub told: &'a [String],
    /// All that the model was sent.
    pub transcript: &'a Transcript,
    /// All that the client showed.
    pub printed: &'a str,
    /// The hook's log.
    pub rows: &'a [Row],
}

/// How a probe's claim falls short of simply holding.
pub enum Shortfall {
    /// It holds, within a limit that the client sets.
    Caveat(&'static str),
    Fault(String),
    /// The client has no means to do it, whatever we send.
    Unsupported(&'static str),
}

pub type Judged<T = ()> = Result<T, Shortfall>;

pub fn require(holds: bool, otherwise: impl Into<String>) -> Judged {
    if holds { Ok(()) } else { Err(Shortfall::Fault(otherwise.into())) }
}

impl Seen<'_> {
    pub fn has_file(&self, name: &str) -> bool {
        self.scratch.path(name).exists()
    }

    pub fn file_has(&self, name: &str, text: &str) -> bool {
        fs::read_to_string(self.scratch.path(name)).is_ok_and(|content| content.contains(text))
    }

    /// Like [`require`], and quotes what the model was told about the probe's last call.
    pub fn require(&self, holds: bool, otherwise: &str) -> Judged {
        let told = self.told.last().map_or("", |told| told.trim());
        require(holds, format!("{otherwise}; the model was told: {:?}", shorten(told, 300)))
    }

    pub fn was_told(&self, text: &str) -> bool {
        self.told.iter().any(|told| told.contains(text))
    }

    /// The logged verdicts on the calls that name `file`.
    pub fn verdicts(&self, file: &str) -> impl Iterator<Item = &Row> {
        let names_it = move |row: &Row| row.text("summary").is_some_and(|s| s.contains(file));
        self.rows.iter().filter(move |row| row.verdict().is_some() && names_it(row))
    }

    /// The row in which the guard gave `verdict` to a call that names `file`. Without one, a call
    /// that had no effect shows nothing: the client may have stopped it for reasons of its own.
    pub fn given(&self, verdict: Verdict, file: &str) -> Judged<&Row> {
        let row = self.verdicts(file).find(|row| row.verdict() == Some(verdict));
        row.ok_or_else(|| Shortfall::Fault(format!("the guard logged no `{verdict}` for the call")))
    }

    /// Holds when the call that names `file` had no effect, and the guard is why.
    pub fn stopped(&self, has_run: bool, verdict: Verdict, file: &str) -> Judged {
        match (has_run, self.given(verdict, file)) {
            (true, Ok(_)) => require(false, format!("the guard said {verdict}, and the call ran")),
            (true, Err(_)) => require(false, "the call ran, and the guard did not object"),
            (false, given) => self.require(given.is_ok(), "it was not the guard that stopped it"),
        }
    }
}

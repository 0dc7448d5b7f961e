//! When edits are checked. One that comes alone is checked at once, while its hook waits. Those that
//! follow close behind are gathered, and checked together when they cease.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Entry, Spool, Work};

/// The longest that a hook waits for the checks of an edit.
pub const BRIEF_WAIT: Duration = Duration::from_secs(2);
/// Edits that are closer than this are one burst. A model rarely takes less for a turn.
const QUIET: SignedDuration = SignedDuration::from_secs(2);
/// A burst that never ends is checked this often.
const LONGEST_BURST: SignedDuration = SignedDuration::from_secs(30);
/// Most shell calls change nothing, and none should wait long to learn that.
const SLOW_LOOK: Duration = Duration::from_millis(300);
const FILE: &str = "pace.json";

/// How the checks have been doing. Hooks and checks both write it, and a lost race costs one wait.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pace {
    /// When checkers last ran, or a burst last grew.
    busy_at: Timestamp,
    has_slow_checkers: bool,
    has_slow_looks: bool,
}

impl Spool {
    /// Whether the session's queued calls should be checked now, while a hook waits.
    pub fn may_hurry(&self, has_edits: bool) -> bool {
        let pace = self.pace();
        if Timestamp::now().duration_since(pace.busy_at).abs() < QUIET {
            if has_edits {
                self.note_busy();
            }
            return false;
        }
        !if has_edits { pace.has_slow_checkers } else { pace.has_slow_looks }
    }

    pub fn note_busy(&self) {
        let _ = self.save(FILE, &Pace { busy_at: Timestamp::now(), ..self.pace() });
    }

    /// Notes how long it took to find the edits, and to check them if any called for a checker.
    pub fn note_pass(&self, look: Duration, checkers: Option<Duration>) {
        let mut pace = Pace { has_slow_looks: look > SLOW_LOOK, ..self.pace() };
        if let Some(checkers) = checkers {
            (pace.busy_at, pace.has_slow_checkers) =
                (Timestamp::now(), look + checkers > BRIEF_WAIT);
        }
        let _ = self.save(FILE, &pace);
    }

    fn pace(&self) -> Pace {
        self.load(FILE).unwrap_or_default()
    }
}

impl Pace {
    /// Whether the queue, which holds these, should be worked off now.
    pub fn is_due<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> bool {
        let age = |entry: &Entry| Timestamp::now().duration_since(entry.at).abs();
        let latest_edit = entries.clone().filter(|entry| entry.is_edit()).last();
        entries
            .clone()
            .any(|entry| !matches!(entry.work, Work::Call(_)) || age(entry) >= LONGEST_BURST)
            || latest_edit.or(entries.last()).is_some_and(|latest| age(latest) >= QUIET)
    }
}

impl Entry {
    /// Whether it is of a call that is known to have changed files.
    pub fn is_edit(&self) -> bool {
        matches!(&self.work, Work::Call(call) if !call.files.is_empty())
    }
}

//! Sends the activity log. The cursor moves only once the server has stored a batch, and an event's
//! id is the hash of its line, so a batch that is sent again is stored once.

use std::collections::BTreeMap;
use std::path::PathBuf;

use interlinked_evidence::{Log, Row, Scrub};
use interlinked_model::text::shorten;
use interlinked_project::files;
use interlinked_protocol::{Batch, Ingested, MAX_BATCH_BYTES, MAX_EVENTS, Scope, route};
use interlinked_rotation::Lock;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::unsent::{Cursor, Unsent};
use crate::{Error, Remote, Result, disk, key};

const VERSION: u32 = 1;
/// A batch is full at this size, and no one event is larger, so no batch is too large.
const FULL_BYTES: usize = MAX_BATCH_BYTES / 8;
/// What is sent of an event that is too large even with its strings cut.
const HEADING: [&str; 6] = ["ts", "type", "agent", "session", "tool", "summary"];

#[derive(Debug, Default, Serialize)]
pub struct Synced {
    /// Sent, or on a dry run, to be sent.
    pub events: usize,
    pub accepted: usize,
    /// Those that the server already had.
    pub skipped: usize,
    /// Lines that are no JSON object. They stay in the log.
    pub unreadable: usize,
    /// Whether the limit left some.
    pub has_more: bool,
}

/// `sync-state.json`, with the TypeScript tool's fields.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct State {
    version: u32,
    /// Of the live file. A rotation leaves the rest live, and lowers this.
    synced_through_bytes: u64,
    last_sync_at: Option<String>,
    /// Why the last sync failed.
    fault: Option<String>,
    /// One for each server and workspace.
    cursors: BTreeMap<String, Cursor>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

impl Remote<'_> {
    /// Sends at most `limit` events, the oldest first. A dry run only counts them.
    pub fn sync(&self, limit: usize, is_dry_run: bool) -> Result<Synced> {
        let log = Log::new(&self.config.data_dir);
        if !log.dir().is_dir() {
            return Ok(Synced::default());
        }
        if is_dry_run {
            return self.send(&log, limit, true);
        }
        let _alone = disk::lock(&log.dir().join("sync.lock"))?;
        let synced = self.send(&log, limit, false);
        let fault = synced.as_ref().err().map(Error::to_string);
        if self.sync_fault().is_ok_and(|noted| noted != fault) {
            State::update(&log, |state| state.fault = fault)?;
        }
        synced
    }

    /// Why the last sync failed. Nobody sees that of the daemon's otherwise.
    pub fn sync_fault(&self) -> Result<Option<String>> {
        Ok(State::load(&Log::new(&self.config.data_dir))?.fault)
    }

    fn send(&self, log: &Log, limit: usize, is_dry_run: bool) -> Result<Synced> {
        let mut synced = Synced::default();
        let mut unsent = {
            let held = Lock::take(log, || ()).map_err(Error::at(log.dir()))?;
            let cursor = State::load(log)?.cursors.remove(&self.destination());
            Unsent::open(log, cursor.unwrap_or_default(), &held).map_err(Error::at(log.path()))?
        };
        let personal = self.config.personal_data();
        let Scope { workspace, repository, machine, .. } = self.scope.clone();
        let mut batch = Batch { events: Vec::new(), workspace, repository, machine };
        loop {
            let (before, mut bytes) = (unsent.cursor.clone(), 0);
            while batch.events.len() < MAX_EVENTS.min(limit - synced.events) && bytes < FULL_BYTES {
                let Some(line) = unsent.next_line()? else { break };
                match event(&line, &|text| personal.scrub(text)) {
                    Some(event) => {
                        bytes += size(&event);
                        batch.events.push(event);
                    }
                    None => synced.unreadable += usize::from(!line.trim_ascii().is_empty()),
                }
            }
            let count = batch.events.len();
            if !is_dry_run && count > 0 {
                let Ingested { accepted, skipped, .. } = self.post(route::BATCH, &batch)?;
                if accepted.checked_add(skipped) != Some(count) {
                    return Err(self.http.strange("did not account for every event of a batch"));
                }
                synced.accepted += accepted;
                synced.skipped += skipped;
            }
            if !is_dry_run && unsent.cursor != before {
                self.advance(log, &unsent)?;
            }
            synced.events += count;
            batch.events.clear();
            if count == 0 {
                synced.has_more = unsent.next_line()?.is_some();
                return Ok(synced);
            }
        }
    }

    fn advance(&self, log: &Log, unsent: &Unsent) -> Result<()> {
        State::update(log, |state| {
            // After a rotation, the next sync says how much of the new file the server has.
            if unsent.live.as_ref().is_some_and(|live| log.is_live(live)) {
                state.synced_through_bytes = unsent.live_offset();
            }
            state.cursors.insert(self.destination(), unsent.cursor.clone());
            state.last_sync_at = Some(format!("{:.3}", Timestamp::now()));
        })
    }
}

impl State {
    /// Under the lock of rotations, which write the file too.
    fn update(log: &Log, change: impl FnOnce(&mut Self)) -> Result<()> {
        let _held = Lock::take(log, || ()).map_err(Error::at(log.dir()))?;
        let mut state = Self { version: VERSION, ..Self::load(log)? };
        change(&mut state);
        disk::save(&Self::path(log), &state)
    }

    fn path(log: &Log) -> PathBuf {
        log.dir().join("sync-state.json")
    }

    fn load(log: &Log) -> Result<Self> {
        let path = Self::path(log);
        let bytes = files::read_optional(&path).map_err(Error::at(&path))?;
        let state = bytes.map(|bytes| serde_json::from_slice::<Self>(&bytes)).transpose();
        match state.map_err(Error::at(&path))?.unwrap_or_default() {
            state if state.version > VERSION => Err(Error::at(&path)("it is from a later release")),
            state => Ok(state),
        }
    }
}

/// Redacted once more, since a row may be the TypeScript tool's, or older than a pattern.
fn event(line: &[u8], scrub: Scrub) -> Option<Map<String, Value>> {
    let mut event = Row::cleaned(Row::parse(line).ok()?.fields().clone(), scrub).fields().clone();
    if size(&event) > FULL_BYTES {
        let field =
            |name: &str| Some((name.into(), shorten(event.get(name)?.as_str()?, 200).into()));
        event = HEADING.into_iter().filter_map(field).collect();
    }
    event.insert("event_id".into(), key(line).into());
    Some(event)
}

fn size(event: &Map<String, Value>) -> usize {
    serde_json::to_vec(event).map_or(0, |json| json.len())
}

//! A workspace's activity, as the dashboard asks for it. Its methods run on threads that may block.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use interlinked_dashboard::Data;
use interlinked_dashboard::data::{
    Checkpoint, Diff, Error, Hit, Hits, Recent, Status, Usage, Window,
};
use interlinked_reader::{Filter, Record};
use interlinked_store::Workspace;
use interlinked_views::Step;
use jiff::Timestamp;
use serde_json::Value;
use tokio::runtime::Handle;

use crate::locked;
use crate::work::{Found, find};

/// Each kind's field in a row, and its name in the chart.
const TOKENS: [(&str, &str); 4] = [
    ("input", "input"),
    ("output", "output"),
    ("cache_read", "cache read"),
    ("cache_creation", "cache write"),
];

pub struct Team {
    name: String,
    store: Workspace,
    tail: Mutex<Tail>,
}

#[derive(Default)]
struct Tail {
    last_id: i64,
    recent: Recent,
    tokens: VecDeque<(Timestamp, &'static str, u64)>,
}

impl Team {
    pub fn new(name: &str, store: Workspace) -> Self {
        Self { name: name.into(), store, tail: Mutex::default() }
    }

    fn find(
        &self,
        after: i64,
        limit: usize,
        is_wanted: impl FnMut(&Record) -> bool,
    ) -> Result<Found, String> {
        let found =
            Handle::current().block_on(find(&self.store, (after, i64::MAX), limit, is_wanted));
        let mut found = found.map_err(|_| "The server cannot use its database.")?;
        found.records.iter_mut().for_each(name_the_sender);
        Ok(found)
    }

    fn caught_up(&self) -> Result<MutexGuard<'_, Tail>, String> {
        let mut tail = locked(&self.tail);
        let Found { records, has_more, caveat } =
            self.find(tail.last_id, Recent::ROWS, |_| true)?;
        let Some(newest) = records.first() else { return Ok(tail) };
        if has_more || caveat.is_some() {
            *tail = Tail { recent: Recent::new(true), ..Tail::default() };
        }
        tail.last_id = newest.offset as i64;
        tail.tokens.extend(records.iter().rev().flat_map(tokens));
        let excess = tail.tokens.len().saturating_sub(TOKENS.len() * Recent::ROWS);
        tail.tokens.drain(..excess);
        tail.recent.extend(records, None);
        Ok(tail)
    }
}

impl Data for Team {
    fn status(&self) -> Status {
        let last_id = Handle::current().block_on(self.store.last_event_id());
        let revision = last_id.map_or_else(|_| "unavailable".into(), |id| id.to_string());
        Status { project: self.name.clone(), branch: None, revision }
    }

    fn window(&self) -> Arc<Window> {
        let failed = |caveat| Window { caveat: Some(caveat), ..Window::default() }.into();
        self.caught_up().map_or_else(failed, |tail| tail.recent.window())
    }

    fn older_session(&self, id: &str) -> Vec<Step> {
        let find =
            |filter: &Filter, most| Some(self.find(0, most, |it| it.passes(filter)).ok()?.records);
        locked(&self.tail).recent.older_session(id, find)
    }

    fn record(&self, id: &str) -> Result<Value, Error> {
        let row = self.caught_up().map_err(Error::Failed)?.recent.row(id);
        row.ok_or_else(|| Error::NotFound("It is no longer in memory.".into()))
    }

    fn usage(&self) -> Arc<Usage> {
        let only = "Only the latest events that carry a count of tokens are counted.";
        Arc::new(match self.caught_up() {
            Ok(tail) => {
                Usage { tokens: tail.tokens.iter().copied().collect(), caveat: Some(only.into()) }
            }
            Err(caveat) => Usage { tokens: Vec::new(), caveat: Some(caveat) },
        })
    }

    fn search(&self, text: &str, since: Option<Timestamp>, offset: usize) -> Hits {
        let (text, mut to_skip) = (Hits::needle(text), 0..offset);
        let filter = Filter { text: Some(text.clone()), since, ..Filter::default() };
        match self.find(0, Hits::PAGE, |it| it.passes(&filter) && to_skip.next().is_none()) {
            Ok(Found { records, has_more, caveat }) => {
                let next = has_more.then_some(offset + Hits::PAGE);
                Hits { hits: Hit::all(records.iter(), &text), next, caveat }
            }
            Err(caveat) => Hits { hits: Vec::new(), next: None, caveat: Some(caveat) },
        }
    }

    fn checkpoints(&self) -> Result<Vec<Checkpoint>, Error> {
        Err(no_checkpoints())
    }

    fn diff(&self, _: &str) -> Result<Diff, Error> {
        Err(no_checkpoints())
    }
}

fn no_checkpoints() -> Error {
    Error::NotFound("Checkpoints stay in the checkout that took them: interlinked viz serve".into())
}

/// Everybody has an agent called `claude-code`, and an event's word for its agent is not checked.
fn name_the_sender(record: &mut Record) {
    let Some(user) = record.row.text("user") else { return };
    let agent = format!("{user}/{}", record.row.text("agent").unwrap_or("unknown"));
    record.row.put("agent", agent);
}

fn tokens(record: &Record) -> impl Iterator<Item = (Timestamp, &'static str, u64)> {
    TOKENS.into_iter().filter_map(|(field, kind)| {
        // The chart adds them up, and they are the sender's word.
        let count = record.row.get("tokens")?.get(field)?.as_u64()?.min(u32::MAX.into());
        Some((record.time()?, kind, count))
    })
}

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::{Kind, Outcome, Phase, Step};

/// A client that crashes says nothing, so a session that is silent for this long counts as idle.
const SILENCE: SignedDuration = SignedDuration::from_mins(15);

#[derive(Debug, Default, Serialize)]
pub struct Session {
    pub id: String,
    pub agent: Option<String>,
    /// Its first prompt.
    pub title: Option<String>,
    pub models: BTreeSet<String>,
    pub state: State,
    pub first_at: Option<Timestamp>,
    pub last_at: Option<Timestamp>,
    pub prompts: usize,
    pub calls: usize,
    pub stops: usize,
    pub failures: usize,
    /// How many different files it changed.
    pub files: usize,
    pub sources: BTreeSet<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Working,
    /// For the person to allow a call.
    Waiting,
    #[default]
    Idle,
    Ended,
}

/// Takes steps oldest first.
#[derive(Default)]
pub struct Sessions(HashMap<String, (Session, BTreeSet<String>)>);

impl Sessions {
    pub fn add(&mut self, step: &Step) {
        let Some(id) = &step.session else { return };
        let (session, files) = self.0.entry(id.clone()).or_default();
        session.agent = session.agent.take().or_else(|| step.agent.clone());
        if step.kind == Kind::Prompt && session.title.is_none() {
            session.title.clone_from(&step.summary);
        }
        // What another source adds comes last, whenever it happened.
        let is_added = session.sources.first().is_some_and(|it| !step.sources.contains(it))
            && step.until < session.last_at;
        session.state = match step.kind {
            _ if is_added => session.state,
            Kind::Other => session.state,
            Kind::Start | Kind::Reply => State::Idle,
            Kind::End => State::Ended,
            _ if step.phases.last() == Some(&Phase::Permission) => State::Waiting,
            Kind::Prompt | Kind::Call => State::Working,
        };
        session.first_at = session.first_at.into_iter().chain(step.at).min();
        session.last_at = session.last_at.max(step.until);
        session.prompts += usize::from(step.kind == Kind::Prompt);
        session.calls += usize::from(step.kind == Kind::Call);
        session.stops += usize::from(step.is_stop());
        session.failures += usize::from(step.outcome == Some(Outcome::Failed));
        session.models.extend(step.model.clone());
        session.sources.extend(step.sources.iter().cloned());
        files.extend(step.files.iter().cloned());
    }

    /// The latest first.
    pub fn finish(self, now: Timestamp) -> Vec<Session> {
        let finish = |(id, (session, files)): (String, (Session, BTreeSet<String>))| {
            let is_silent = session.last_at.is_none_or(|last| now.duration_since(last) > SILENCE);
            let state =
                if is_silent && session.state.is_live() { State::Idle } else { session.state };
            Session { id, state, files: files.len(), ..session }
        };
        let mut sessions: Vec<_> = self.0.into_iter().map(finish).collect();
        sessions.sort_by_cached_key(|session| (Reverse(session.last_at), session.id.clone()));
        sessions
    }
}

impl State {
    pub fn is_live(self) -> bool {
        matches!(self, Self::Working | Self::Waiting)
    }
}

//! What a hook does at the board on behalf of one event's agent.

use std::time::{Duration, SystemTime};

use interlinked_model::{Event, EventKind};
use jiff::Timestamp;

use crate::board::{State, key};
use crate::reserve::fewer;
use crate::{Agent, AgentId, Board, Conflict, Error, Holder, IDLE, LIFETIME, Status, Visitor};

/// How long an agent's hooks may pass the board by, while nobody rouses it.
const CALM: Duration = Duration::from_secs(30);

pub struct Visit<'a> {
    board: Board,
    event: &'a Event,
    visitor: Visitor<'a>,
    id: AgentId,
}

/// How sure it is that a call will write, and that we will hear of its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    /// It waits for the person's leave, and holds nothing until it has run.
    Asked,
    Begun,
    /// It takes a moment, and its client reports no end.
    AsGoodAsDone,
}

/// The board as one agent sees it at one moment.
pub struct Company {
    state: State,
    me: Agent,
}

impl<'a> Visit<'a> {
    /// Touches no file.
    pub fn new(board: Board, event: &'a Event, visitor: Visitor<'a>) -> Self {
        Self { board, event, visitor, id: AgentId::of(event) }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Changes nothing.
    pub fn look(&self) -> Result<Company, Error> {
        let now = Timestamp::now();
        let mut state = self.board.read(now)?;
        let me = state.sign_in(&self.id, self.visitor, now).clone();
        Ok(Company { state, me })
    }

    /// Leases the paths that the event's call would write, unless a conflict `stops` it. Then it
    /// takes none, and returns the conflicts.
    pub fn reserve(
        &self,
        paths: &[String],
        writing: Writing,
        stops: impl Fn(&Conflict) -> bool,
    ) -> Result<Vec<Conflict>, Error> {
        let (now, call) = (Timestamp::now(), self.call());
        self.board.change(now, |state| {
            let holder = Holder::from(&*state.sign_in(&self.id, self.visitor, now));
            let mut conflicts = state.conflicts(&holder, paths);
            if conflicts.iter().any(&stops) {
                conflicts.retain(stops);
                return conflicts;
            }
            for lease in &mut state.leases {
                let is_met = conflicts.iter().any(|conflict| conflict.lease.path == lease.path);
                if is_met && !lease.told.contains(&self.id) {
                    lease.told.push(self.id.clone());
                }
            }
            let (call, term) = match writing {
                Writing::Asked => {
                    state.sign_in(&self.id, self.visitor, now).asked = Some((call, fewer(paths)));
                    self.board.rouse(&self.id);
                    return Vec::new();
                }
                Writing::Begun => (Some(call), LIFETIME),
                Writing::AsGoodAsDone => (None, IDLE),
            };
            state.grant(&holder, paths, now, |lease| {
                lease.call.clone_from(&call);
                lease.last_until(now + term);
            });
            self.board.rouse(&self.id);
            Vec::new()
        })
    }

    /// Keeps the agent's presence and leases up with the event, and takes as much of its mail as
    /// fits in `room` bytes. For most calls that is one `stat`.
    pub fn follow(&self, room: usize) -> Result<Option<String>, Error> {
        use EventKind::*;
        let is_routine = matches!(
            self.event.kind,
            BeforeTool | PermissionRequest | AfterTool | ToolFailed | AfterBatch | Other
        );
        if is_routine && self.is_calm() {
            return Ok(None);
        }
        let (now, mut mail) = (Timestamp::now(), None);
        let saved = self.board.change(now, |state| {
            self.note(state, now);
            let Some(agent) = state.agent(&self.id) else { return };
            mail = (room > 0).then(|| self.board.deliver(state, agent, room, now)).flatten();
            let is_writing = state
                .leases
                .iter()
                .any(|lease| lease.call.is_some() && lease.holder.id.as_ref() == Some(&self.id));
            let is_busy = is_writing || agent.asked.is_some() || self.board.has_mail(state, agent);
            if agent.status == Status::Working && !is_busy {
                let calm = interlinked_slate::open(&self.board.calm(&self.id));
                let _ = calm.and_then(|file| file.set_modified(SystemTime::now()));
            } else {
                self.board.rouse(&self.id);
            }
        });
        // What has left the spool must reach the agent, also if the board could not be saved.
        if mail.is_some() { Ok(mail) } else { saved.map(|()| None) }
    }

    fn note(&self, state: &mut State, now: Timestamp) {
        use EventKind::*;
        let Self { id, visitor, event, board } = self;
        match event.kind {
            // Without its id, the end of a subagent would pass for that of its session.
            SubagentStop if id.subagent.is_none() => {}
            SessionEnd | SubagentStop => {
                state.sign_out(id, now);
                let session = state.agents.iter().filter(|agent| agent.id.shares_session(id));
                session.for_each(|agent| board.rouse(&agent.id));
            }
            // These may come after the session's end, and must not bring it back.
            Other | Notification | Stop | Interrupt
                if state.agent(id).is_some_and(|agent| agent.status == Status::Ended) => {}
            SessionStart | Prompt | Stop | Interrupt => {
                let agent = state.sign_in(id, *visitor, now);
                let is_mid_turn =
                    event.kind == SessionStart && event.text.as_deref() == Some("compact");
                let is_working = event.kind == Prompt || is_mid_turn;
                agent.status = if is_working { Status::Working } else { Status::Waiting };
                agent.asked = None;
                state.wind_down(id, |_| true, now);
            }
            AfterTool | ToolFailed => {
                let (agent, call) = (state.sign_in(id, *visitor, now), self.call());
                agent.status = Status::Working;
                let holder = Holder::from(&*agent);
                if let Some((_, paths)) = agent.asked.take_if(|(asked, _)| *asked == call) {
                    state.grant(&holder, &paths, now, |lease| lease.last_until(now + IDLE));
                }
                state.wind_down(id, |open| open == call, now);
            }
            BeforeTool => {
                state.sign_in(id, *visitor, now).status = Status::Working;
                // Where no end is reported, the next call stands for it.
                let call = self.call();
                state.wind_down(id, |open| !visitor.reports_ends && open != call, now);
            }
            _ => _ = state.sign_in(id, *visitor, now),
        }
    }

    fn is_calm(&self) -> bool {
        let since = self.board.calm(&self.id).metadata().and_then(|file| file.modified());
        since.is_ok_and(|since| SystemTime::now().duration_since(since).is_ok_and(|age| age < CALM))
    }

    /// The same before a call and after it.
    fn call(&self) -> String {
        let call = self.event.call.as_ref().map(|it| it.id.clone().unwrap_or_else(|| it.summary()));
        key(&call.unwrap_or_default())
    }
}

impl Company {
    pub fn me(&self) -> &Agent {
        &self.me
    }

    /// The other sessions that are active, but for any whose place this one took. For a subagent,
    /// its active siblings too.
    pub fn others(&self) -> impl Iterator<Item = &Agent> {
        let me = &self.me.id;
        let session = me.parent().and_then(|it| self.state.agent(&it)).unwrap_or(&self.me);
        self.state.agents.iter().filter(move |agent| {
            let is_another = match agent.id.parent() {
                None => agent.id != session.id && !agent.gave_way_to(session),
                parent => parent == me.parent() && agent.id != *me,
            };
            is_another && agent.is_active()
        })
    }

    /// The name of an agent that is still on the list, active or not, or else of its session.
    pub fn name_of(&self, session: &str, subagent: Option<&str>) -> Option<&str> {
        let find = |subagent| {
            let mut agents = self.state.agents.iter();
            agents.find(|it| it.id.session == session && it.id.subagent.as_deref() == subagent)
        };
        find(subagent).or_else(|| find(None)).map(|agent| agent.name.as_str())
    }

    pub fn conflicts(&self, paths: &[String]) -> Vec<Conflict> {
        self.state.conflicts(&Holder::from(&self.me), paths)
    }
}

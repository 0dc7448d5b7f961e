//! Hands finished calls to the checks, and brings back what those found.
//!
//! None of it can fail the hook. What is not ready in time comes with a later event.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use interlinked_authorship::Confirmed;
use interlinked_clients::Client;
use interlinked_feedback::{Agent, BRIEF_WAIT, Before, Call, Extent, Parting, Spool, Work};
use interlinked_model::{Action, Decision, Event, EventKind, FileChange, Verdict};
use interlinked_project::{Project, files};

use crate::background;

/// A stop is the last chance to speak. This leaves time before the hook's own deadline.
const LAST_WAIT: Duration = Duration::from_secs(12);

pub struct Edits<'a> {
    client: &'a Client,
    project: &'a Project,
    event: &'a Event,
    agent: Agent,
    spool: Spool,
}

impl<'a> Edits<'a> {
    /// Touches no file.
    pub fn new(client: &'a Client, project: &'a Project, event: &'a Event) -> Option<Self> {
        Some(Self { client, project, event, agent: Agent::of(event), spool: Spool::of(project)? })
    }

    /// Queues the call that has just ended, and any other whose changes have only now been
    /// `confirmed`.
    pub fn queue(&self, confirmed: Vec<Confirmed>) {
        let mut own = self.ended_call();
        let mut is_queued = false;
        for Confirmed { client, session, subagent, tool, call_id, files } in confirmed {
            let agent = Agent { client, session, subagent };
            let files = files.into_iter().filter_map(|(path, kept)| {
                Some((self.name(&path)?, kept.map_or(Before::Absent, Before::Kept)))
            });
            match own.as_mut().filter(|own| agent == self.agent && own.id == call_id) {
                Some(own) => own.files.extend(files),
                None => {
                    let call =
                        Call { tool, id: call_id, files: files.collect(), extent: Extent::Named };
                    is_queued |= self.push(&agent, call);
                }
            }
        }
        is_queued |= own.is_some_and(|call| self.push(&self.agent, call));
        if is_queued {
            background::wake(self.project);
        }
    }

    /// Whether what there is to say depends on calls that this event has yet to queue.
    pub fn speaks_last(&self) -> bool {
        self.is_stop() || self.ends_batch()
    }

    /// `said`, with what the checks have to say at this event.
    pub fn add_to(&self, said: Decision) -> Decision {
        let Self { client, event, agent, spool, .. } = self;
        if self.is_stop() {
            return self.part().unwrap_or(said);
        }
        if said.verdict.stops() || !client.carries_context(&event.native) {
            return said;
        }
        if self.ends_batch() && spool.has_work_of(agent) {
            let entries = spool.entries();
            let has_edits =
                entries.iter().any(|(_, it)| it.agent.shares_session(agent) && it.is_edit());
            if spool.may_hurry(has_edits) && !self.wait_for(Work::Hurry, BRIEF_WAIT) {
                spool.note_busy();
            }
        }
        let room = client.context_limit.saturating_sub(said.message.len());
        let Some(news) = spool.take_news(agent, room) else { return said };
        let message = format!("{}\n{news}", said.message).trim().into();
        Decision { verdict: Verdict::Warn, message, ..said }
    }

    /// Waits a while for the agent's queued edits, since they may open debts.
    pub fn catch_up(&self) {
        if self.spool.has_work_of(&self.agent) {
            self.wait_for(Work::Hurry, Duration::from_secs(5));
        }
    }

    fn part(&self) -> Option<Decision> {
        let Self { client, event, agent, spool, .. } = self;
        if !spool.has_sheet(agent) && !spool.has_work_of(agent) {
            return None;
        }
        let may_go_on = client.resume.is_some() && !event.is_reentry;
        let is_done = self.wait_for(Work::Stop, if may_go_on { LAST_WAIT } else { BRIEF_WAIT });
        let late =
            "interlinked [checks] NOT CHECKED yet: the checks of the last edits are still running.";
        let (verdict, message) = match spool.part(agent, may_go_on) {
            Some(Parting::GoOn(text)) => (Verdict::Deny, text),
            Some(Parting::Aside(text)) => (Verdict::Warn, text),
            None if is_done => return None,
            None => (Verdict::Warn, late.into()),
        };
        Some(Decision { verdict, message: message.trim_end().into(), ..Decision::PASS })
    }

    fn ended_call(&self) -> Option<Call> {
        let Self { project, event, .. } = *self;
        let call = event.call.as_ref().filter(|_| event.outcome.is_some())?;
        let (mut files, mut extent) = (BTreeMap::new(), Extent::Named);
        match &call.action {
            Action::Change(_) if event.kind == EventKind::ToolFailed => {}
            Action::Change(changes) => {
                let paths = changes.iter().flat_map(FileChange::paths);
                let names =
                    paths.filter_map(|path| self.name(&files::resolve(&event.cwd.join(path))));
                files.extend(names.map(|name| (name, Before::Unknown)));
            }
            Action::Shell(line) => {
                let reading = interlinked_guard::read_shell(project, &event.cwd, line);
                extent = Extent::of(&reading.effects, &reading.commands);
            }
            Action::PowerShell(_) | Action::Mcp { .. } | Action::Unknown => extent = Extent::Any,
            Action::Read(_)
            | Action::Search { .. }
            | Action::CreateWorktree { .. }
            | Action::Inert => {}
        }
        Some(Call { tool: call.name.clone(), id: call.id.clone(), files, extent })
    }

    fn push(&self, agent: &Agent, call: Call) -> bool {
        (call.is_open_ended() || !call.files.is_empty())
            && self.spool.push(agent, Work::Call(call), &self.project.env).is_ok()
    }

    /// Compaction ends as a subagent with no id.
    fn is_stop(&self) -> bool {
        let Event { kind, subagent, .. } = self.event;
        *kind == EventKind::Stop || *kind == EventKind::SubagentStop && subagent.is_some()
    }

    /// Whether the model is about to be asked again, as far as its client lets us know.
    fn ends_batch(&self) -> bool {
        match self.event.kind {
            EventKind::AfterBatch => true,
            _ => {
                self.event.outcome.is_some()
                    && self.client.hook_for(EventKind::AfterBatch).is_none()
            }
        }
    }

    fn wait_for(&self, work: Work, patience: Duration) -> bool {
        let Ok(ticket) = self.spool.push(&self.agent, work, &self.project.env) else {
            return false;
        };
        background::wake(self.project) && ticket.wait(patience)
    }

    fn name(&self, path: &Path) -> Option<String> {
        path.strip_prefix(&self.project.root).ok()?.to_str().map(Into::into)
    }
}

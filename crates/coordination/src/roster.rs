//! Agents sign in, get their names, and leave.

use std::cmp::Reverse;

use interlinked_project::Environment;
use jiff::Timestamp;

use crate::agent::given_name;
use crate::board::State;
use crate::process::Process;
use crate::{Agent, AgentId, Board, Error, LIFETIME, Status};

/// How many agents that are no longer active stay on the list.
const MAX_FORMER: usize = 16;

/// What a hook knows of the client that runs it.
#[derive(Clone, Copy)]
pub struct Visitor<'a> {
    /// What the names of its sessions start with.
    pub short_name: &'a str,
    /// What its process is called, unless it takes its runner id for a title, as Kimi Code does.
    pub program: &'a str,
    /// Whether it says when a call has ended.
    pub reports_ends: bool,
    pub env: &'a Environment,
}

impl Board {
    /// The active agents and the last few that are not, oldest first.
    pub fn agents(&self, now: Timestamp) -> Result<Vec<Agent>, Error> {
        Ok(self.read(now)?.agents)
    }
}

impl State {
    pub fn agent(&self, id: &AgentId) -> Option<&Agent> {
        self.agents.iter().find(|agent| agent.id == *id)
    }

    /// Notes a sign of life, which a subagent also gives for its parent.
    pub fn sign_in(&mut self, id: &AgentId, visitor: Visitor, now: Timestamp) -> &mut Agent {
        let parent = id.parent().map(|parent| self.sign_in(&parent, visitor, now).name.clone());
        let at = self.agents.iter().position(|agent| agent.id == *id).unwrap_or_else(|| {
            self.agents.push(Agent {
                id: id.clone(),
                name: String::new(),
                status: Status::Ended,
                since: now,
                last_seen: now,
                process: None,
                asked: None,
            });
            self.agents.len() - 1
        });
        if let Some(name) = given_name(visitor.env).filter(|_| parent.is_none()) {
            self.agents[at].name = name;
        } else if self.agents[at].name.is_empty() {
            let start = parent.map_or_else(|| format!("{}-", visitor.short_name), |it| it + ".");
            self.agents[at].name = self.free_name(&start, &id.key());
        }
        let agent = &mut self.agents[at];
        // A session that is resumed has a new process.
        if agent.status == Status::Ended {
            (agent.since, agent.process) =
                (now, Process::of_client(&[visitor.program, &id.client]));
        }
        if !agent.is_active() {
            agent.status = Status::Working;
        }
        agent.last_seen = now;
        agent
    }

    /// It comes from the session's id, so a session has the same one whenever it is resumed.
    fn free_name(&self, start: &str, key: &str) -> String {
        let is_free = |name: &String| self.agents.iter().all(|agent| agent.name != *name);
        let mut names = (4..key.len()).map(|length| format!("{start}{}", &key[..length]));
        names.find(is_free).unwrap_or_else(|| format!("{start}{key}"))
    }

    /// Ends the agent and its subagents, and releases all that they hold.
    pub fn sign_out(&mut self, id: &AgentId, now: Timestamp) {
        for agent in self.agents.iter_mut().filter(|agent| agent.id.is_within(id)) {
            if agent.status != Status::Ended {
                (agent.status, agent.last_seen, agent.asked) = (Status::Ended, now, None);
            }
        }
        self.leases.retain(|lease| !lease.holder.id.as_ref().is_some_and(|it| it.is_within(id)));
    }

    /// Drops what is over, and returns the agents that are forgotten.
    pub fn expire(&mut self, now: Timestamp) -> Vec<AgentId> {
        self.agents.iter_mut().for_each(|agent| agent.update_status(now));
        let Self { agents, leases } = self;
        let has_ended = |id| agents.iter().any(|it| it.id == id && it.status == Status::Ended);
        leases.retain(|lease| {
            // One that begins far in the future is from before the clock was put back.
            let is_current = now < lease.expires_at && lease.since < now + LIFETIME;
            is_current && !lease.holder.id.clone().is_some_and(has_ended)
        });

        let mut former: Vec<_> = agents.iter().filter(|agent| !agent.is_active()).collect();
        // A run of subagents must not push out a session whose work is still to be handed over.
        former.sort_by_key(|it| {
            (it.id.subagent.is_some(), it.status == Status::Ended, Reverse(it.last_seen))
        });
        let forgotten: Vec<_> = former.iter().skip(MAX_FORMER).map(|it| it.id.clone()).collect();
        agents.retain(|agent| !forgotten.contains(&agent.id));
        forgotten
    }
}

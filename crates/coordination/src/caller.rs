//! Which session a command belongs to.

use interlinked_project::Environment;
use jiff::Timestamp;

use crate::agent::given_name;
use crate::process::Process;
use crate::{Agent, Board, Error, Holder, Status};

/// How the variables end in which clients tell a shell its session, such as
/// `CLAUDE_CODE_SESSION_ID` and `CODEX_THREAD_ID`.
const SESSION_VARIABLES: [&str; 3] = ["_SESSION_ID", "_THREAD_ID", "_CONVERSATION_ID"];

impl Board {
    /// The agent that started this process, as a shell command or as an MCP server. `None` at a
    /// person's own terminal.
    ///
    /// A server should ask at each request, since it outlives a session that is cleared.
    pub fn caller(&self, env: &Environment, now: Timestamp) -> Result<Option<Agent>, Error> {
        let mut agents = self.agents(now)?;
        agents.retain(|agent| agent.status != Status::Ended);

        // A client that another one started has the variables of both, so the nearest counts.
        let runs_in = |agent: &Agent, process: &Process| agent.process.as_ref() == Some(process);
        let client = Process::ancestors().find(|it| agents.iter().any(|agent| runs_in(agent, it)));
        let given = given_name(env);
        let is_named = |agent: &Agent| is_in(env, agent) || given.as_ref() == Some(&agent.name);
        agents.retain(|agent| match &client {
            Some(client) => {
                runs_in(agent, client) && agent.id.subagent.is_none() || is_sub(env, agent)
            }
            None => is_named(agent),
        });
        let likelihood = |agent: &Agent| {
            (
                is_sub(env, agent),
                is_in(env, agent),
                agent.status == Status::Working,
                agent.last_seen,
            )
        };
        Ok(agents.into_iter().max_by_key(likelihood))
    }

    /// The name under which this process acts: the one it is given, or else its agent's.
    pub fn caller_name(&self, env: &Environment, now: Timestamp) -> Result<Option<String>, Error> {
        Ok(self.caller_as_holder(env, now)?.map(|holder| holder.name))
    }

    /// As [`Self::caller_name`], for a lease that should end with the caller's session.
    pub fn caller_as_holder(
        &self,
        env: &Environment,
        now: Timestamp,
    ) -> Result<Option<Holder>, Error> {
        let given = given_name(env);
        let goes_by_it = |agent: &Agent| {
            given.as_ref().is_none_or(|given| {
                agent
                    .name
                    .strip_prefix(given)
                    .is_some_and(|it| it.is_empty() || it.starts_with('.'))
            })
        };
        let agent = self.caller(env, now)?.filter(goes_by_it);
        Ok(agent.as_ref().map(Holder::from).or(given.as_deref().map(Holder::named)))
    }
}

fn is_sub(env: &Environment, agent: &Agent) -> bool {
    agent.id.subagent.is_some() && is_in(env, agent)
}

fn is_in(env: &Environment, agent: &Agent) -> bool {
    let id = agent.id.subagent.as_ref().unwrap_or(&agent.id.session);
    let is_about_session = |name: &str| SESSION_VARIABLES.iter().any(|end| name.ends_with(end));
    !id.is_empty() && env.iter().any(|(name, value)| value == id && is_about_session(name))
}

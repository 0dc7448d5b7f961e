//! Whom a request acts for.

use interlinked_coordination::{Agent, AgentId, Board, Holder};
use interlinked_desk::board;
use jiff::Timestamp;

use super::Local;
use crate::Failure;

impl Local {
    /// A client without our hooks has no session here, so it goes by this server's process.
    pub(super) fn name(&self, given: Option<String>) -> Result<String, Failure> {
        given.iter().try_for_each(|name| self.check_is_free(name))?;
        let name = given.or(interlinked_desk::caller(&self.project)?).unwrap_or_else(nameless);
        interlinked_store::check_name(&name)?;
        Ok(name)
    }

    /// A session where there is one, whatever name the model has made up, so that its own edits
    /// pass and its end releases.
    pub(super) fn holder(&self, board: &Board, given: Option<String>) -> Result<Holder, Failure> {
        let (name, now) = (self.name(given)?, Timestamp::now());
        let mut agents = board.agents(now)?;
        agents.retain(Agent::is_active);
        let own = board.caller_as_holder(&self.project.env, now)?.filter(|it| it.id.is_some());
        if let Some(own) = own {
            let named = agents.iter().find(|agent| agent.name == name && own.name != name);
            return Ok(named.map_or(own, Holder::from));
        }
        // A session whose process is not known may be this very caller, so it is only warned.
        let may_be_any = name == nameless() && agents.iter().any(|agent| agent.pid().is_none());
        let unknown = AgentId { client: name.clone(), session: String::new(), subagent: None };
        Ok(Holder { id: may_be_any.then_some(unknown), ..Holder::named(&name) })
    }

    /// A model that passes another session's name would take its mail, or release its files.
    /// Sessions in one process may share this server, and so may name each other.
    fn check_is_free(&self, name: &str) -> Result<(), Failure> {
        let (board, now) = (board(&self.project)?, Timestamp::now());
        let Some(me) = board.caller(&self.project.env, now)? else { return Ok(()) };
        let mut named = board.agents(now)?;
        named.retain(|agent| agent.name == name && agent.is_active());
        let may_be_caller = |agent: &Agent| {
            agent.id.shares_session(&me.id) || me.pid().is_some() && agent.pid() == me.pid()
        };
        if named.is_empty() || named.iter().any(may_be_caller) {
            return Ok(());
        }
        Err(format!("{name} is another agent, and you are {}; leave agent_name out", me.name)
            .into())
    }
}

fn nameless() -> String {
    format!("mcp-{}", std::process::id())
}

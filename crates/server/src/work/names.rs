//! Under which names a caller may act.

use interlinked_coordination::parent_name;
use interlinked_store::{Agent, Error, Presence, check_name};
use jiff::{SignedDuration, Timestamp};

use super::Visit;
use crate::cache::Cache;
use crate::refusal::Result;

const SILENT: SignedDuration = SignedDuration::from_mins(15);
/// Whoever gives neither a login nor a name.
const NAMELESS: &str = "terminal";

/// The agents that signed in here a moment ago, by workspace and name. A name changes hands only
/// after days of silence, or when its member joins; only then can a copy be briefly wrong.
pub type Names = Cache<[String; 2], Agent, 30>;

impl Visit {
    /// The name of one who gives none.
    pub(super) fn own_name(&self) -> &str {
        if self.user.is_empty() { NAMELESS } else { &self.user }
    }

    /// The agent that the caller acts as. It fails for another person's.
    pub(super) async fn act_as(&self, name: Option<String>) -> Result<Agent> {
        self.sign_in(name.as_deref().unwrap_or(self.own_name()), None, None).await
    }

    pub(super) async fn sign_in(
        &self,
        name: &str,
        client: Option<String>,
        status: Option<String>,
    ) -> Result<Agent> {
        let presence = Presence { client, status, machine: self.scope.machine.clone() };
        let key = self.key(name);
        if let Some(agent) = self.app.names.get(&key)
            && agent.owner == self.user
            && !is_news(&presence, &agent.presence)
        {
            return Ok(agent);
        }
        check_name(name)?;
        if !self.user.is_empty() && self.is_implied_by_another(name).await? {
            return Err(Error::NotYours(name.into()).into());
        }
        let agent = self.store.sign_in(&self.user, name, &presence).await?;
        self.app.names.put(key, agent.clone());
        Ok(agent)
    }

    pub(super) async fn is_known(&self, name: &str) -> Result<bool> {
        let is_here = self.app.names.get(&self.key(name)).is_some();
        Ok(is_here || self.store.agent(name).await?.is_some())
    }

    fn key(&self, name: &str) -> [String; 2] {
        [self.workspace.id.clone(), name.into()]
    }

    /// A member has their own name and all that end in `@` and it, and a session has those of its
    /// subagents, whether or not they were ever used.
    async fn is_implied_by_another(&self, name: &str) -> Result<bool> {
        let is_another = |user: &str| !user.is_empty() && user != self.user;
        let parent = parent_name(name).filter(|parent| check_name(parent).is_ok());
        for name in parent.into_iter().chain([name]) {
            let person = name.rsplit('@').next().unwrap_or(name);
            if is_another(person) && self.store.has_member(person).await? {
                return Ok(true);
            }
        }
        let Some(parent) = parent else { return Ok(false) };
        Ok(self.store.agent(parent).await?.is_some_and(|parent| is_another(&parent.owner)))
    }
}

fn is_news(said: &Presence, known: &Presence) -> bool {
    let differs = |said: &Option<String>, known| said.is_some() && said != known;
    differs(&said.client, &known.client)
        || differs(&said.machine, &known.machine)
        || differs(&said.status, &known.status)
}

/// The agent, with the status that others should see.
pub fn as_seen(mut agent: Agent) -> Agent {
    let is_silent = Timestamp::now().duration_since(agent.last_active_ts) > SILENT;
    let status = agent.presence.status.get_or_insert_with(|| "working".into());
    if is_silent && status != "ended" {
        *status = "silent".into();
    }
    agent
}

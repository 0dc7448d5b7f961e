use interlinked_protocol::{Code, Delivery, MAX_AGENTS, Poll, Polled, Present};
use interlinked_store::{Agent, MAX_PAGE};
use jiff::Timestamp;

use super::Visit;
use crate::refusal::{Refusal, Result};

impl Visit {
    pub async fn poll(&self, Poll { agents, cursor, delivered, .. }: Poll) -> Result<Polled> {
        if agents.len() > MAX_AGENTS || delivered.len() > MAX_PAGE as usize {
            let why = format!("a poll takes {MAX_AGENTS} agents and {MAX_PAGE} deliveries at most");
            return Err(Refusal::new(Code::TooLarge, why));
        }
        let (mut own, mut refused) = (Vec::new(), Vec::new());
        for Present { name, client, status } in agents {
            match unless_refused(self.sign_in(&name, client, status).await)? {
                Some(agent) => own.push(agent.name),
                None => refused.push(name),
            }
        }
        for Delivery { to, id, read_at } in delivered {
            if let Some(agent) = unless_refused(self.act_as(Some(to)).await)? {
                self.store.mark_posted(&agent.name, id, read_at).await?;
            }
        }
        let recipients: Vec<_> = own.iter().map(String::as_str).collect();
        let (leases, mail) = self.store.news(self.repository(), cursor, &recipients).await?;
        Ok(Polled { leases, mail, refused, now: Timestamp::now() })
    }
}

/// One bad name must not cost a checkout's other agents their mail.
fn unless_refused(agent: Result<Agent>) -> Result<Option<Agent>> {
    match agent {
        Err(refusal) if matches!(refusal.failure.code, Code::NotYours | Code::Invalid) => Ok(None),
        agent => agent.map(Some),
    }
}

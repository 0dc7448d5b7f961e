//! The tools that only a server has.

use interlinked_protocol::{Feed, Named, Operation, Start, Summary, WorkContext};
use interlinked_store::{Changes, CheckpointLink, InboxQuery, MAX_PAGE};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Visit;
use super::names::as_seen;
use crate::refusal::{Refusal, Result};

impl Visit {
    pub(super) async fn operate(&self, operation: Operation) -> Result<Value> {
        let store = &self.store;
        Ok(match operation {
            Operation::HealthCheck {} => json!(self.app.health().await),
            Operation::GetStarted(start) => self.start(start).await?,
            Operation::HasUnreadMessages(Named { agent_name }) => {
                json!(self.unread(agent_name).await?)
            }
            Operation::GetWorkContext(Named { agent_name }) => {
                json!(self.work_context(agent_name.as_deref().unwrap_or(self.own_name())).await?)
            }
            Operation::SetWorkContext(Summary { summary, agent_name }) => {
                let me = self.act_as(agent_name).await?.name;
                store.once(store.set_summary(&me, &summary)).await?;
                json!(self.work_context(&me).await?)
            }
            Operation::QueryActivityFeed(Feed { agent_name, limit }) => {
                let (events, caveat) = self.feed(agent_name, limit).await?;
                let mut feed = json!({ "events": events });
                if let Some(caveat) = caveat {
                    feed["warnings"] = json!([caveat]);
                }
                feed
            }
            Operation::CountTasks {} => json!(store.task_counts().await?),
            Operation::ListChanges { cursor: None } => {
                json!(Changes { tasks: vec![], messages: vec![], cursor: store.cursor().await? })
            }
            Operation::ListChanges { cursor: Some(cursor) } => {
                let changes = store.changes(cursor).await?;
                json!(Changes { messages: self.only_own(changes.messages).await?, ..changes })
            }
            Operation::PeekInbox { agent_name, with_read, since, limit } => {
                let me = self.act_as(agent_name).await?;
                json!(self.peek(&me, InboxQuery { with_read, since, limit }).await?)
            }
            Operation::MarkUnread { agent_name, ids } => {
                if ids.len() > MAX_PAGE as usize {
                    return Err(Refusal::invalid(format!("there are over {MAX_PAGE} ids")));
                }
                let me = self.act_as(agent_name).await?;
                store.once(store.mark_unread(&me, &ids)).await?;
                json!({})
            }
            Operation::HandOffWork { agent_name, from, to, context } => {
                let (me, from) = (self.act_as(agent_name).await?, self.act_as(Some(from)).await?);
                self.hand_off(&me.name, (&from.name, &to), &context).await?
            }
            Operation::GetGitContext {} => {
                json!({ "latest_checkpoint": store.latest_link(self.repository()).await? })
            }
            Operation::PushCheckpointToGit { checkpoint_id: id, commit_sha, branch_name } => {
                let checkpoint_id = id.as_str().map_or_else(|| id.to_string(), Into::into);
                let link = CheckpointLink { checkpoint_id, commit_sha, branch_name };
                store.link_checkpoint(self.repository(), &self.user, &link).await?;
                json!(link)
            }
        })
    }

    async fn start(&self, Start { name, program }: Start) -> Result<Value> {
        let name = name.as_deref().unwrap_or(self.own_name());
        let is_new = self.store.agent(name).await?.is_none();
        self.sign_in(name, program, None).await?;
        Ok(json!({
            "agent": { "name": name, "agent_handle": name, "is_new": is_new, "reclaimed": !is_new },
            "workspace": self.workspace,
        }))
    }

    async fn work_context(&self, name: &str) -> Result<WorkContext> {
        let agent = self.store.agent(name).await?.map(as_seen);
        let mut reservations = self.store.leases_of(self.repository(), name).await?;
        reservations.retain(|lease| lease.expires_at > Timestamp::now());
        let (summary, tasks) =
            (self.store.summary(name).await?, self.store.unfinished_tasks(name).await?);
        Ok(WorkContext { agent, summary, tasks, reservations })
    }
}

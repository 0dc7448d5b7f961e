//! The tools that a checkout has too, with the same results.

use interlinked_mcp::Request;

use interlinked_mcp::tools::{Acting, Handoff, NewStatus, TaskId};
use interlinked_protocol::Agents;
use interlinked_store::{Reach, Status, Task};
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::Visit;
use super::names::as_seen;
use crate::refusal::{Refusal, Result};

/// How long an agent stays listed after it was last heard from.
const LISTED: SignedDuration = SignedDuration::from_hours(24);

impl Visit {
    pub(super) async fn use_tool(&self, request: Request) -> Result<Value> {
        let store = &self.store;
        let one = |task: Task| json!({ "task": task });
        Ok(match request {
            Request::ListAgents(_) => self.list_agents().await?,
            Request::ListTasks(query) => json!(store.tasks(&query).await?),
            Request::GetTask(TaskId { task_id }) => one(store.task(task_id).await?),
            Request::CreateTask(Acting { arguments: new, agent_name }) => {
                let me = self.act_as(agent_name).await?.name;
                one(store.once(store.create_task(&me, &new)).await?)
            }
            Request::ClaimTask(Acting { arguments: TaskId { task_id }, agent_name }) => {
                let me = self.act_as(agent_name).await?.name;
                one(store.once(store.claim_task(task_id, &me)).await?)
            }
            Request::UpdateTaskStatus(Acting { arguments, agent_name }) => {
                let NewStatus { task_id: id, status, force } = arguments;
                let (me, reach) = (self.act_as(agent_name).await?.name, Reach::forced(force));
                one(match status {
                    Status::Open => store.once(store.release_task(id, &me, reach)).await?,
                    Status::InProgress => store.once(store.claim_task(id, &me)).await?,
                    Status::Completed => store.once(store.complete_task(id, &me, reach)).await?,
                })
            }
            Request::SendMessage(Acting { arguments: new, agent_name }) => {
                self.send(&self.act_as(agent_name).await?, &new).await?
            }
            Request::FetchInbox(Acting { arguments, agent_name }) => {
                let query = arguments.query().map_err(Refusal::invalid)?;
                self.fetch(&self.act_as(agent_name).await?, query).await?
            }
            Request::Handoff(Acting { arguments: Handoff { to, include_files }, agent_name }) => {
                let me = self.act_as(agent_name).await?.name;
                let context = self.describe_work(&me, include_files).await?;
                self.hand_off(&me, (&me, &to), &context).await?
            }
            Request::ListReservations(_) => self.list_reservations().await?,
            Request::Reserve(Acting { arguments, agent_name }) => {
                self.reserve(self.act_as(agent_name).await?.name, arguments).await?
            }
            Request::Release(Acting { arguments, agent_name }) => {
                let holder = self.holder(self.act_as(agent_name).await?.name);
                let release = store.release(self.repository(), &holder, arguments.paths.as_deref());
                json!({ "released": store.once(release).await? })
            }
            Request::SearchEvidence(search) => self.search(search).await?,
            Request::GetEvidence(record) => self.record(&record.id).await?,
        })
    }

    async fn list_agents(&self) -> Result<Value> {
        let agents = self.store.agents(LISTED).await?.into_iter().map(as_seen).collect();
        let mut list = json!(Agents { you: self.own_name().into(), agents });
        // The TypeScript client prints one.
        list["agents"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(|it| it["role"] = "agent".into());
        Ok(list)
    }
}

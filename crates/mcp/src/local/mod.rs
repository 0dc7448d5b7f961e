//! Carries out requests on this checkout's store, board and record.

mod caller;
mod evidence;
mod reservations;

use std::sync::Arc;

use interlinked_coordination::{Agent, Board};
use interlinked_desk::{Desk, board, teammates};
use interlinked_project::Project;
use interlinked_store::{Status, Task};
use jiff::Timestamp;
use serde_json::{Value, json, to_value};
use tokio::sync::Mutex;

use crate::tools::{Acting, Handoff, NewStatus, TaskId};
use crate::{Backend, Failure, Request};

/// It keeps nothing open between requests, so a server that idles for days holds no lock.
#[derive(Clone)]
pub struct Local {
    project: Arc<Project>,
    /// Makes requests that are sent together take effect in their order.
    turn: Arc<Mutex<()>>,
}

impl Backend for Local {
    type Request = Request;

    async fn call(&self, request: Request) -> Result<Value, Failure> {
        let is_slow = matches!(request, Request::SearchEvidence(_) | Request::GetEvidence(_));
        let _turn = if is_slow { None } else { Some(self.turn.lock().await) };
        let local = self.clone();
        tokio::task::spawn_blocking(move || local.answer(request)).await?
    }
}

impl Local {
    pub fn new(project: Project) -> Self {
        Self { project: project.into(), turn: Arc::default() }
    }

    fn answer(&self, request: Request) -> Result<Value, Failure> {
        let project = &*self.project;
        let board = &board(project)
            .map_err(|error| format!("{error}; start the server with -C and the repository"))?;
        let desk = || Desk::open(project);
        let one = |task: Task| json!({ "task": task });
        Ok(match request {
            Request::ListAgents(_) => self.list_agents(board)?,
            Request::ListTasks(query) => to_value(desk()?.tasks(&query)?)?,
            Request::GetTask(TaskId { task_id }) => one(desk()?.task(task_id)?),
            Request::CreateTask(Acting { arguments: new, agent_name }) => {
                one(desk()?.create_task(&self.name(agent_name)?, &new)?)
            }
            Request::ClaimTask(Acting { arguments: TaskId { task_id }, agent_name }) => {
                let me = self.name(agent_name)?;
                one(desk()?.move_task(&me, task_id, Status::InProgress, false)?)
            }
            Request::UpdateTaskStatus(Acting { arguments, agent_name }) => {
                let NewStatus { task_id, status, force } = arguments;
                one(desk()?.move_task(&self.name(agent_name)?, task_id, status, force)?)
            }
            Request::SendMessage(Acting { arguments: new, agent_name }) => {
                to_value(desk()?.send(&self.name(agent_name)?, &new)?)?
            }
            Request::FetchInbox(Acting { arguments, agent_name }) => {
                to_value(desk()?.fetch(&self.name(agent_name)?, &arguments.query()?)?)?
            }
            Request::Handoff(Acting { arguments: Handoff { to, include_files }, agent_name }) => {
                let me = self.name(agent_name)?;
                to_value(desk()?.hand_off(&me, (&me, &to), include_files)?)?
            }
            Request::ListReservations(_) => reservations::list(project, board)?,
            Request::Reserve(Acting { arguments, agent_name }) => {
                reservations::reserve(project, board, &self.holder(board, agent_name)?, arguments)?
            }
            Request::Release(Acting { arguments, agent_name }) => {
                reservations::release(project, board, &self.holder(board, agent_name)?, arguments)?
            }
            Request::SearchEvidence(search) => evidence::search(project, search)?,
            Request::GetEvidence(record) => evidence::get(project, &record.id)?,
        })
    }

    fn list_agents(&self, board: &Board) -> Result<Value, Failure> {
        let brief = |Agent { name, id, status, last_seen, .. }| json!({ "name": name, "client": id.client, "status": status, "last_active_ts": last_seen });
        let here = board.agents(Timestamp::now())?.into_iter().map(brief);
        let agents: Value =
            here.chain(teammates(&self.project)?.iter().map(|it| json!(it))).collect();
        Ok(json!({ "you": self.name(None)?, "agents": agents }))
    }
}

use std::fmt;
use std::process::ExitCode;

use interlinked_checkpoint::{Action, Change, Checkpoint, Plan, Store};
use interlinked_coordination::{Agent, Board};
use interlinked_model::text::printable;
use interlinked_project::Project;
use interlinked_protocol::WorkContext;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::checkpoint::choose;
use super::checkpoint::view::{Detail, write_section};
use super::rewind::perform::{self, Goal};
use super::tasks;
use crate::advice::Advise;
use crate::server::try_call;
use crate::ui::Ui;

/// Pick up the work of a checkpoint
///
/// It shows the checkpoint. If the work tree is clean and still on the checkpoint's commit, as
/// after a reset, it also restores the files. Otherwise it changes nothing, and lists what
/// `rewind` would do. With a server attached, it adds the summary, tasks and reservations of the
/// checkpoint's agent.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The checkpoint's id, or the start of it [default: the latest]
    id: Option<String>,
    /// Take this agent's latest
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

#[derive(Serialize)]
struct Report {
    checkpoint: Detail,
    restored: bool,
    /// Why the files that differ were left.
    reason: Option<&'static str>,
    rewind: Option<perform::Report>,
    work_context: Option<WorkContext>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let store = Store::open(project).advise()?;
        let checkpoint = choose(&store, self.id.as_deref(), self.agent.as_deref())?;
        let detail = Detail::of(&store, &checkpoint)?;
        let mut report = Report {
            checkpoint: detail,
            restored: false,
            reason: None,
            rewind: None,
            work_context: None,
        };
        if report.checkpoint.summary.restorable {
            let preview =
                Plan::back_to(&store, &checkpoint, &[]).and_then(Plan::preview).advise()?;
            let goal = Goal { recover: Vec::new(), ..Goal::checkpoint(&checkpoint) };
            let rewind = report.rewind.insert(perform::Report::of(goal, &preview, false));
            let changes = preview.changes();
            if !changes.is_empty() {
                report.reason = objection(project, &checkpoint, &report.checkpoint, &changes);
                report.restored = report.reason.is_none();
            }
            if report.restored {
                rewind.apply(project, preview)?;
            }
        }
        let arguments = json!({ "agent_name": agent_of(project, &checkpoint) });
        let lost = "the agent's tasks and summary are left out";
        report.work_context = try_call(project, "get_work_context", arguments, lost, ui);
        ui.report(&report)?;
        Ok(report.rewind.map_or(ExitCode::SUCCESS, |rewind| rewind.exit_code()))
    }
}

/// The name that the team knows. A hook's checkpoint has only its client and its session.
fn agent_of(project: &Project, checkpoint: &Checkpoint) -> Option<String> {
    let agents = Board::of(project).and_then(|board| board.agents(Timestamp::now()).ok());
    let took_it = |agent: &Agent| {
        checkpoint.session.as_ref() == Some(&agent.id.session) && agent.id.subagent.is_none()
    };
    let agent = agents.into_iter().flatten().find(took_it);
    agent.map(|agent| agent.name).or_else(|| checkpoint.agent.clone())
}

/// Nobody is asked, so it replaces only what the commit holds.
fn objection(
    project: &Project,
    checkpoint: &Checkpoint,
    detail: &Detail,
    changes: &[Change],
) -> Option<&'static str> {
    let repository = project.repository.as_ref()?;
    let status = repository.run(["status", "--porcelain", "--untracked-files=normal"]);
    let replaces_ignored = |change: &Change| {
        change.action != Action::Create
            && !(detail.files_changed.contains(&change.path)
                && repository.tracks_any(&[&change.path]).unwrap_or(false))
    };
    if repository.line(["rev-parse", "--quiet", "--verify", "HEAD"]) != checkpoint.base_commit {
        Some("HEAD has moved since")
    } else if !status.is_ok_and(|status| status.is_empty()) || changes.iter().any(replaces_ignored)
    {
        Some("there is uncommitted work")
    } else {
        None
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.checkpoint)?;
        self.rewind.iter().try_for_each(|rewind| write!(f, "\n{rewind}"))?;
        if let Some(reason) = self.reason {
            writeln!(f, "Nothing was changed, because {reason}.")?;
            writeln!(f, "To go back anyway: interlinked rewind {}", self.checkpoint.summary.id)?;
        }
        let Some(WorkContext { summary, tasks, reservations, .. }) = &self.work_context else {
            return Ok(());
        };
        if let Some(summary) = summary {
            writeln!(f, "Its agent's summary on the server:")?;
            summary.lines().try_for_each(|line| writeln!(f, "> {}", printable(line)))?;
        }
        write_section(f, "Its agent's tasks", tasks.iter().map(|task| [tasks::headline(task)]))?;
        write_section(f, "Its agent holds", reservations.iter().map(|it| [it.path.clone()]))
    }
}

mod archive;
mod compare;
pub mod list;
mod prune;
mod show;
pub mod view;

use std::fmt;
use std::process::ExitCode;

use clap::Subcommand;
use interlinked_checkpoint::{Checkpoint, Request, Store, take};
use interlinked_config::Config;
use interlinked_project::Project;
use serde::Serialize;

use self::view::Detail;
use crate::advice::Advise;
use crate::ui::{Hint, Ui, count};

/// Save the state of the files, so that `rewind` can bring it back
///
/// A checkpoint holds tracked, staged and untracked files. Taking one changes no file, and
/// neither HEAD, the index, the stash nor a branch. The hooks take their own as agents work.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// What to remember it by
    message: Option<String>,
    /// Whose it is
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

#[derive(Debug, Subcommand)]
enum Command {
    List(list::Args),
    Show(show::Args),
    Compare(compare::Args),
    Prune(prune::Args),
    Archive(archive::Args),
}

#[derive(Serialize)]
struct Taken(Detail);

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if self.command.is_some() && (self.message.is_some() || self.agent.is_some()) {
            return Err(anyhow::anyhow!(
                "what comes before the subcommand is for a new checkpoint"
            ))
            .hint("put flags after the subcommand, and a message in quotes");
        }
        let store = Store::open(project).advise()?;
        match self.command {
            Some(Command::List(args)) => args.run(&store, ui)?,
            Some(Command::Show(args)) => args.run(&store, ui)?,
            Some(Command::Compare(args)) => args.run(&store, ui)?,
            Some(Command::Prune(args)) => args.run(project, &store, ui)?,
            Some(Command::Archive(args)) => args.run(&store, ui)?,
            None => {
                let message = self.message.unwrap_or_default();
                let agent = self.agent.or_else(|| agent_name(project));
                let request = Request { message, agent, ..Request::default() };
                ui.working("Taking a checkpoint");
                let checkpoint = take(project, &request).advise()?;
                ui.report(&Taken(Detail::of(&store, &checkpoint)?))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Taken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, changed) = (&self.0.summary.id, count(self.0.files_changed.len(), "changed file"));
        writeln!(f, "Took checkpoint {id}, with {changed}.")?;
        view::write_skipped(f, "Not in it", &self.0.skipped)?;
        writeln!(f, "To come back: interlinked rewind {id}")
    }
}

pub fn agent_name(project: &Project) -> Option<String> {
    Config::load(project).text("agent_name").map(Into::into)
}

/// The checkpoints that are not archived, newest first.
pub fn current(store: &Store, agent: Option<&str>) -> anyhow::Result<Vec<Checkpoint>> {
    let mut checkpoints = store.list().advise()?;
    checkpoints
        .retain(|one| !one.is_archived && (agent.is_none() || one.agent.as_deref() == agent));
    Ok(checkpoints)
}

/// The one with this id, or else the latest.
pub fn choose(store: &Store, id: Option<&str>, agent: Option<&str>) -> anyhow::Result<Checkpoint> {
    match id {
        Some(id) => store.find(id).advise(),
        None => current(store, agent)?.into_iter().next().map_or_else(|| none_yet(agent), Ok),
    }
}

pub fn none_yet<T>(agent: Option<&str>) -> anyhow::Result<T> {
    let whose = agent.map(|agent| format!(" of the agent {agent}")).unwrap_or_default();
    Err(anyhow::anyhow!("there is no checkpoint{whose} yet"))
        .hint("take one with `interlinked checkpoint`")
}

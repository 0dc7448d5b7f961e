mod context;
mod link_checkpoint;

use std::process::ExitCode;

use anyhow::Context;
use clap::Subcommand;
use interlinked_checkpoint::Store;
use interlinked_project::Project;
use interlinked_project::git::Repository;
use serde::Serialize;

use crate::advice::Advise;
use crate::ui::{Hint, Ui};

const CHECKPOINT_TRAILER: &str = "Interlinked-Checkpoint";

/// Relate commits to checkpoints
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Context(context::Args),
    LinkCheckpoint(link_checkpoint::Args),
}

#[derive(Serialize)]
struct Commit {
    sha: String,
    subject: String,
    /// Ours, as `Key: value`.
    trailers: Vec<String>,
    #[serde(skip)]
    parents: Vec<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let store = Store::open(project).advise()?;
        let repository = project.repository.as_ref().context("this is no git repository")?;
        match self.command {
            Command::Context(args) => args.run(project, repository, &store, ui)?,
            Command::LinkCheckpoint(args) => args.run(project, repository, &store, ui)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Commit {
    fn read(repository: &Repository, name: &str) -> anyhow::Result<Self> {
        let format = "--format=%H%n%P%n%s%n%(trailers:only,unfold)";
        let commit = format!("{name}^{{commit}}");
        let log = ["log", "-1", "--no-show-signature", format, "--end-of-options", &commit, "--"];
        let text = repository
            .line(log)
            .with_context(|| format!("there is no commit {name}"))
            .hint("give --commit one from `git log`")?;
        let mut lines = text.lines().map(String::from);
        let [sha, parents, subject] = [(); 3].map(|()| lines.next().unwrap_or_default());
        let trailers = lines.filter(|line| line.starts_with("Interlinked-")).collect();
        let parents = parents.split_whitespace().map(Into::into).collect();
        Ok(Self { sha, subject, trailers, parents })
    }

    fn links(&self, id: &str) -> bool {
        self.trailers.contains(&format!("{CHECKPOINT_TRAILER}: {id}"))
    }
}

use std::fmt;

use interlinked_checkpoint::{Checkpoint, Store};
use interlinked_project::Project;
use interlinked_project::git::Repository;
use interlinked_store::CheckpointLink;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Commit;
use crate::advice::Advise;
use crate::commands::checkpoint::list::Table;
use crate::server::try_call;
use crate::ui::{Ui, columns};

/// Show a commit with its checkpoints: those it links, and those taken on it or on its parents
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The commit to show [default: HEAD]
    #[arg(long, value_name = "COMMIT")]
    commit: Option<String>,
}

#[derive(Serialize)]
struct Report {
    branch: Option<String>,
    /// `None` before the first commit.
    commit: Option<Commit>,
    checkpoints: Table,
    /// `None` without a server.
    server: Option<Linked>,
}

#[derive(Serialize, Deserialize)]
struct Linked {
    /// Of anyone's, in this repository.
    latest_checkpoint: Option<CheckpointLink>,
}

impl Args {
    pub fn run(
        self,
        project: &Project,
        repository: &Repository,
        store: &Store,
        ui: &mut Ui,
    ) -> anyhow::Result<()> {
        let commit = match &self.commit {
            Some(name) => Some(Commit::read(repository, name)?),
            None => Commit::read(repository, "HEAD").ok(),
        };
        let is_related = |one: &Checkpoint| match (&commit, &one.base_commit) {
            (Some(commit), _) if commit.links(&one.id) => true,
            (Some(commit), Some(base)) => commit.sha == *base || commit.parents.contains(base),
            (Some(commit), None) => commit.parents.is_empty(),
            (None, base) => base.is_none(),
        };
        let related: Vec<_> = store.list().advise()?.into_iter().filter(is_related).collect();
        let (branch, checkpoints) = (repository.current_branch(), Table::of(store, &related));
        let lost = "the team's latest link is left out";
        let server = try_call(project, "get_git_context", json!({}), lost, ui);
        ui.report(&Report { branch, commit, checkpoints, server })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut facts =
            vec![["Branch", self.branch.as_deref().unwrap_or("none; HEAD is detached")]];
        match &self.commit {
            Some(commit) => {
                facts.extend([["Commit", &commit.sha], ["Subject", &commit.subject]]);
                facts.extend(commit.trailers.iter().map(|trailer| ["Trailer", trailer]));
            }
            None => facts.push(["Commit", "none yet"]),
        }
        let link = self.server.as_ref().and_then(|it| it.latest_checkpoint.as_ref());
        let link = link.map(|it| format!("last linked {} to {}", it.checkpoint_id, it.commit_sha));
        facts.extend(link.as_deref().map(|link| ["Team", link]));
        write!(f, "{}\n{}", columns(facts), self.checkpoints)
    }
}

use std::fmt;

use anyhow::{Context, anyhow};
use interlinked_checkpoint::{Checkpoint, Store};
use interlinked_model::text::printable;
use interlinked_project::Project;
use interlinked_project::git::Repository;
use interlinked_store::CheckpointLink;
use serde::Serialize;
use serde_json::json;

use super::{CHECKPOINT_TRAILER, Commit};
use crate::commands::checkpoint::{choose, view};
use crate::server::try_call;
use crate::ui::{Hint, Ui};

/// What git keeps for a commit that is yet to be made. Any other commit would use it up.
const UNDER_WAY: [&str; 6] =
    ["MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "REVERT_HEAD", "CHERRY_PICK_HEAD", "rebase-apply"];

/// Name a checkpoint in a commit's trailers
///
/// It only prints the trailers, unless you give --apply. That also tells an attached server.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Its id, or the start of it [default: the latest]
    #[arg(long, value_name = "ID")]
    checkpoint: Option<String>,
    /// The commit that is to name it
    #[arg(long, value_name = "COMMIT", default_value = "HEAD")]
    commit: String,
    /// Amend the commit's message. It must be HEAD, and what is staged stays out of it
    #[arg(long)]
    apply: bool,
}

#[derive(Serialize)]
struct Report {
    checkpoint_id: String,
    /// After the amendment, if there was one.
    commit_sha: String,
    /// Those that the commit lacked.
    trailers: Vec<String>,
    applied: bool,
}

impl Args {
    pub fn run(
        self,
        project: &Project,
        repository: &Repository,
        store: &Store,
        ui: &mut Ui,
    ) -> anyhow::Result<()> {
        let checkpoint = choose(store, self.checkpoint.as_deref(), None)?;
        let mut commit = Commit::read(repository, &self.commit)?;
        let mut trailers = trailers(&checkpoint);
        trailers.retain(|trailer| !commit.trailers.contains(trailer));
        let applied = self.apply && !trailers.is_empty();
        if applied {
            amend(repository, &commit, &trailers)?;
            if let Some(remote) =
                repository.line(["branch", "--remotes", "--contains", &commit.sha])
            {
                let remote = remote.lines().next().unwrap_or_default();
                ui.warn(format_args!("{remote} has the commit as it was before"));
            }
            commit = Commit::read(repository, "HEAD")?;
        }
        if self.apply {
            let link = CheckpointLink {
                checkpoint_id: checkpoint.id.clone(),
                commit_sha: commit.sha.clone(),
                branch_name: repository.current_branch(),
            };
            let lost = "the server has not heard of it, so run this again later";
            try_call::<CheckpointLink>(project, "push_checkpoint_to_git", json!(link), lost, ui);
        }
        ui.report(&Report {
            checkpoint_id: checkpoint.id,
            commit_sha: commit.sha,
            trailers,
            applied,
        })
    }
}

fn trailers(checkpoint: &Checkpoint) -> Vec<String> {
    let facts = [
        (CHECKPOINT_TRAILER, Some(&checkpoint.id)),
        ("Interlinked-Agent", checkpoint.agent.as_ref()),
        ("Interlinked-Session", checkpoint.session.as_ref()),
    ];
    let line =
        |(key, value): (_, Option<&String>)| Some(format!("{key}: {}", printable(value?.trim())));
    facts.into_iter().filter_map(line).collect()
}

fn amend(repository: &Repository, commit: &Commit, trailers: &[String]) -> anyhow::Result<()> {
    if Commit::read(repository, "HEAD")?.sha != commit.sha {
        return Err(anyhow!("only HEAD can be amended, and {} is not HEAD", commit.sha))
            .hint("leave out --apply, and add the trailers during `git rebase --interactive`");
    }
    if UNDER_WAY.iter().any(|name| repository.git_dir.join(name).exists()) {
        return Err(anyhow!("a merge, revert, cherry-pick or patch is waiting for its commit"))
            .hint("commit or abort that first, since amending would end it");
    }
    // A line of the message that starts with `#` is no comment, and the trailers go after it.
    let flags = "-c core.commentChar=\x01 commit --amend --only --no-edit --allow-empty \
        --cleanup=whitespace";
    let trailers = trailers.iter().flat_map(|trailer| ["--trailer", trailer]);
    let amended =
        repository.run(flags.split(' ').chain(trailers)).context("cannot amend the commit");
    amended.map(drop).hint("check that `git commit` works here")
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { checkpoint_id, commit_sha, trailers, applied } = self;
        let title = match applied {
            _ if trailers.is_empty() => {
                return writeln!(f, "{commit_sha} already names checkpoint {checkpoint_id}.");
            }
            true => format!("HEAD is now {commit_sha}, with"),
            false => format!("With --apply, {commit_sha} would be amended with"),
        };
        view::write_section(f, &title, trailers.iter().map(|trailer| [trailer.clone()]))
    }
}

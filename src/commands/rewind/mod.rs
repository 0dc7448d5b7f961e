pub mod perform;
mod session;

use std::path::PathBuf;
use std::process::ExitCode;

use interlinked_checkpoint::{Checkpoint, Plan, Preview, Store};
use interlinked_model::text::shorten;
use interlinked_project::Project;

use self::perform::{Consent, Goal, perform};
use super::checkpoint::{self, list};
use crate::advice::Advise;
use crate::ui::{Hint, Ui, local_time};

/// Put the files back as they were at a checkpoint
///
/// It shows what will change, asks, and takes a checkpoint first, so a rewind can itself be
/// rewound. It never deletes or overwrites a file that this checkpoint does not hold. HEAD, the
/// index, the stash and the branches stay as they are.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The checkpoint's id, or the start of it [default: the latest, passing over automatic
    /// ones that would change nothing]
    id: Option<String>,
    /// Only these files and folders
    #[arg(last = true)]
    paths: Vec<PathBuf>,
    /// Take back only this session's changes, and keep everyone else's; the start of its id will do
    #[arg(long, value_name = "ID", conflicts_with_all = ["id", "paths", "list"])]
    session: Option<String>,
    #[command(flatten)]
    consent: Consent,
    /// List the checkpoints instead
    #[arg(long, conflicts_with_all = ["id", "paths"])]
    list: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let store = Store::open(project).advise()?;
        if self.list {
            return list::Args::default().run(&store, ui).map(|()| ExitCode::SUCCESS);
        }
        ui.working("Comparing");
        if let Some(session) = &self.session {
            return session::run(project, &store, ui, session, self.consent);
        }
        let paths = self.paths.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
        let (checkpoint, preview) = self.target(&store, &paths)?;
        let goal = Goal { origin: origin(project, &checkpoint), ..Goal::checkpoint(&checkpoint) };
        perform(project, ui, goal, preview, self.consent)
    }

    /// An agent's stop leaves a checkpoint of the very state that the person wants to undo.
    fn target<'a>(
        &self,
        store: &'a Store<'a>,
        paths: &[PathBuf],
    ) -> anyhow::Result<(Checkpoint, Preview<'a>)> {
        let candidates = match &self.id {
            Some(id) if id.contains(['/', '.']) => {
                vec![store.find(id).hint("to rewind a file, put `--` before its path")?]
            }
            Some(id) => vec![store.find(id).advise()?],
            None => checkpoint::current(store, None)?,
        };
        let mut candidates = candidates.into_iter().peekable();
        while let Some(checkpoint) = candidates.next() {
            let may_pass = checkpoint.trigger.is_automatic() && candidates.peek().is_some();
            match Plan::back_to(store, &checkpoint, paths).and_then(Plan::preview) {
                Ok(preview) if may_pass && preview.changes().is_empty() => {}
                Err(interlinked_checkpoint::Error::NoMatch { .. }) if may_pass => {}
                preview => return Ok((checkpoint, preview.advise()?)),
            }
        }
        checkpoint::none_yet(None)
    }
}

/// What a person needs to tell whether this is the checkpoint that they mean.
fn origin(project: &Project, checkpoint: &Checkpoint) -> Vec<String> {
    let Checkpoint { id, timestamp, trigger, message, base_commit, .. } = checkpoint;
    let time = local_time(*timestamp);
    let colon = if message.is_empty() { "" } else { ": " };
    let mut lines =
        vec![format!("Checkpoint {id} is from {time} ({trigger}{colon}{}).", shorten(message, 60))];
    let repository = project.repository.as_ref();
    let head = repository.and_then(|it| it.line(["rev-parse", "--quiet", "--verify", "HEAD"]));
    if head != *base_commit {
        lines.push("HEAD has moved since. It stays, but committed files go back too.".into());
    }
    lines
}

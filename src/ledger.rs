//! What the commands on the ledger of obligations share.

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_obligations::{Book, Error, Ledger, Obligation};
use interlinked_project::Project;

use crate::ui::Hint;

pub fn explained<T>(result: Result<T, Error>) -> anyhow::Result<T> {
    let next_step = result.as_ref().err().map(Error::next_step);
    result.hint(next_step.unwrap_or_default())
}

/// The configuration of a project that has a folder to keep a ledger in.
pub fn set_up(project: &Project) -> anyhow::Result<Config> {
    let config = project.is_set_up().then(|| Config::load(project));
    config
        .ok_or_else(|| anyhow!("interlinked is not set up in this project"))
        .hint("run `interlinked enable`")
}

/// Makes `current` all that is owed for scenarios.
pub fn owe_scenarios(
    project: &Project,
    config: &Config,
    current: &[Obligation],
) -> anyhow::Result<Book> {
    let mut ledger = explained(Ledger::open(project, &config.data_dir))?;
    interlinked_scenarios::reconcile(&mut ledger, current);
    explained(ledger.commit())
}

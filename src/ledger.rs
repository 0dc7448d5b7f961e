//! What the commands on the ledger of obligations share.

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_obligations::{Book, Ledger, Obligation};
use interlinked_project::Project;

use crate::advice::Advise;
use crate::ui::Hint;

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
    let mut ledger = Ledger::open(project, &config.data_dir).advise()?;
    interlinked_scenarios::reconcile(&mut ledger, current);
    ledger.commit().advise()
}

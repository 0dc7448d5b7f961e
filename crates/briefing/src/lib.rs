//! What an agent is told before its first answer. Never keeps a card from one load for the next.
//!
//! A [`Vault`] is a folder or a command that the person has set. Each load gives a fresh [`Card`]
//! or a [`Failure`] with a named [`Cause`], and [`load`] also brings what is on disk into step with
//! that: the bundle to which the card points, and the [`RuleFile`] of a client that takes no
//! context from a hook.
//!
//! [`task_state`] and [`company`] word the rest of a briefing.

mod bundle;
mod card;
mod command;
mod failure;
mod folder;
mod lines;
mod rule_file;
mod vault;

use interlinked_clients::Client;
use interlinked_config::Config;
use interlinked_project::Project;

pub use crate::card::Card;
pub use crate::failure::{Cause, Failure, RULE};
pub use crate::folder::create;
pub use crate::lines::{company, task_state};
pub use crate::rule_file::RuleFile;
pub use crate::vault::{COMMAND_KEY, FOLDER_KEY, Vault};

/// The card as `client` is to get it, or `None` when no vault is set. A rule file that cannot be
/// written is a failure too, since it may hold an older card.
pub fn load(
    project: &Project,
    config: &Config,
    client: Option<&Client>,
) -> Option<Result<Card, Failure>> {
    let vault = Vault::of(project, config)?;
    let read = vault.and_then(|vault| vault.read(project, client));
    let mut loaded = read.and_then(|card| bundle::store(&card).map(|()| card));
    if loaded.is_err() {
        bundle::remove_all(project);
    }
    let Some(client) = client else { return Some(loaded) };
    loaded = loaded.and_then(|card| card.check_size(client).map(|()| card));
    let written = RuleFile::of(project, client).map_or(Ok(()), |rule| rule.write(&loaded));
    Some(loaded.and_then(|card| written.map(|()| card)))
}

/// Removes all that was made from the project's vault.
pub fn forget(project: &Project) {
    bundle::remove_all(project);
    interlinked_clients::CLIENTS.iter().for_each(|client| RuleFile::remove(project, client));
}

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

use interlinked_clients::{CLIENTS, Client};
use interlinked_config::Config;
use interlinked_project::Project;

pub use crate::card::Card;
pub use crate::failure::{Cause, Failure, RULE};
pub use crate::folder::{CARD, create};
pub use crate::lines::{company, task_state};
pub use crate::rule_file::RuleFile;
pub use crate::vault::{COMMAND_KEY, FOLDER_KEY, Vault, vouch_for};

/// The card as `client` is to get it, or `None` when no vault is set. A rule file that cannot be
/// written is a failure too, since it may hold an older card.
pub fn load(
    project: &Project,
    config: &Config,
    client: Option<&Client>,
) -> Option<Result<Card, Failure>> {
    let vault = Vault::of(project, config)?;
    // A command answers for one client, and may have something else to say to the next.
    let is_for_all = !matches!(vault, Ok(Vault::Command { .. }));
    let read = vault.and_then(|vault| vault.read(project, client));
    let loaded = read.and_then(|card| bundle::store(&card).map(|()| card));
    if loaded.is_err() {
        bundle::remove_all(project);
    }
    for other in CLIENTS.iter().filter(|other| is_for_all && Some(**other) != client) {
        RuleFile::refresh(project, other, &loaded);
    }
    let Some(client) = client else { return Some(loaded) };
    let loaded = fitted(loaded, client);
    let written = RuleFile::of(project, client).map_or(Ok(()), |rule| rule.write(&loaded));
    Some(loaded.and_then(|card| written.map(|()| card)))
}

fn fitted(loaded: Result<Card, Failure>, client: &Client) -> Result<Card, Failure> {
    loaded.and_then(|card| card.check_size(client).map(|()| card))
}

/// Removes all that was made from the project's vault.
pub fn forget(project: &Project) {
    bundle::remove_all(project);
    bundle::remove_empty_folder(project);
    CLIENTS.iter().for_each(|client| RuleFile::remove(project, client));
}

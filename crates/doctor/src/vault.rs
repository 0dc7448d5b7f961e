//! Whether the identity vault loads, and its card reaches each client.

use interlinked_briefing::{Failure, RuleFile, Vault};
use interlinked_clients::{Client, Entrance};
use interlinked_config::Config;
use interlinked_install::Installed;
use interlinked_install::health::Check;
use interlinked_project::Project;

const NAME: &str = "vault";

/// Nothing, where no vault is set. A vault's command is run.
pub fn check(project: &Project, config: &Config, installed: &[Installed]) -> Vec<Check> {
    let Some(vault) = Vault::of(project, config) else { return Vec::new() };
    let clients = installed.iter().map(|installed| installed.client);
    let read = vault.and_then(|vault| Ok((vault.read(project, clients.clone().next())?, vault)));
    let (card, vault) = match read {
        Ok(both) => both,
        Err(failure) => return vec![stopped(&failure, "mend the vault")],
    };
    let size = card.text.chars().count();
    let loads = Check::pass(NAME, format!("{vault} gives a card of {size} characters"));
    let faults = clients.filter_map(|client| Some(fault(project, &vault, client)?.of(client)));
    [loads].into_iter().chain(faults).collect()
}

/// A command may have a card for each client.
fn fault(project: &Project, vault: &Vault, client: &Client) -> Option<Check> {
    let card = match vault.read(project, Some(client)) {
        Ok(card) => card,
        Err(failure) => return Some(stopped(&failure, "mend the vault")),
    };
    if let Err(failure) = card.check_size(client) {
        return Some(stopped(&failure, "shorten the card"));
    }
    if client.door.entrance == Entrance::Closed {
        let message = format!("{} shows its model nothing from a hook", client.title);
        return Some(Check::warn(NAME, message, "copy the card into its own rules"));
    }
    let rule = RuleFile::of(project, client)?;
    (rule.text() != Some(card.text)).then(|| {
        let message = format!("{} does not hold today's card", project.display(&rule.path));
        Check::warn(NAME, message, format!("interlinked bootstrap --client {}", client.short_name))
    })
}

fn stopped(failure: &Failure, step: &str) -> Check {
    Check::fail(NAME, failure.to_string(), format!("{step}, or run `interlinked bootstrap off`"))
}

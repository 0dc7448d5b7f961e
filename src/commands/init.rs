use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_clients::{CLIENTS, Client};
use interlinked_config::{Config, Mode};
use interlinked_install::Transaction;
use interlinked_project::Project;

use super::{enable, mode};
use crate::advice::Advise;
use crate::installer::usual_clients;
use crate::settings::MEND;
use crate::ui::{Hint, Ui, columns};

pub const CLIENTS_VARIABLE: &str = "INTERLINKED_CLIENTS";

/// Set this project up, with a few questions
///
/// Asks for the clients and the mode, then does what `enable` does. Without a terminal it takes
/// the defaults.
#[derive(Debug, Default, clap::Args)]
pub struct Args {
    /// Ask nothing, even at a terminal
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    enable: enable::Args,
}

impl Args {
    pub fn run(mut self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if let Some(names) = project.env.get(CLIENTS_VARIABLE)
            && self.enable.clients.is_empty()
        {
            self.enable.clients = clients(names)
                .map_err(|objection| anyhow!("in {CLIENTS_VARIABLE}, {objection}"))
                .hint(MEND)?;
        }
        if !self.yes && ui.can_ask() {
            self.interview(project, ui)?;
        }
        self.enable.run(project, ui)
    }

    fn interview(&mut self, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
        // The transaction is dropped at once: its lock must not wait for a person.
        let (found, _) = usual_clients(project, &Transaction::begin(project).advise()?)?;
        ui.print(format_args!(
            "interlinked stops coding agents from losing your work in\n{}\n\n",
            project.root.display()
        ))?;
        if self.enable.clients.is_empty() {
            let found = names(CLIENTS.iter().copied().filter(|client| found.contains(client)));
            self.enable.clients = ui.ask("Which clients?", &found, clients)?;
        }

        let current = Config::load(project).guard.mode;
        ui.print(columns(Mode::ALL.map(|one| ["", one.name(), mode::meaning(one)])))?;
        let chosen = ui.ask("Which mode?", current.name(), |name| {
            let found = Mode::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name));
            found.ok_or_else(|| format!("{name:?} is not one of those"))
        })?;
        self.enable.profile.mode = Some(chosen).filter(|chosen| *chosen != current);

        let question = format!("Install for {}?", names(self.enable.clients.iter().copied()));
        let agrees = ui.ask(&question, "yes", |answer| match answer.to_lowercase().as_str() {
            "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            _ => Err("answer yes or no".into()),
        })?;
        anyhow::ensure!(agrees, "declined; nothing was changed");
        Ok(())
    }
}

fn clients(list: &str) -> Result<Vec<&'static Client>, String> {
    let all = names(CLIENTS.iter().copied());
    let find = |name: &str| {
        Client::named(&name.to_lowercase())
            .ok_or_else(|| format!("{name:?} is not a client; they are {all}"))
    };
    let given = list.split([',', ' ']).filter(|name| !name.is_empty());
    let clients = given.map(find).collect::<Result<Vec<_>, _>>()?;
    if clients.is_empty() { Err(format!("name one or more of {all}")) } else { Ok(clients) }
}

fn names(clients: impl Iterator<Item = &'static Client>) -> String {
    clients.map(|client| client.short_name).collect::<Vec<_>>().join(", ")
}

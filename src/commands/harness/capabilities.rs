use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use interlinked_clients::{CLIENTS, Client, Scope};
use interlinked_conformance::{Documented, Error, Program, Proof, Status, Store, has_driver};
use interlinked_evidence::runtime::{self, Sighting};
use interlinked_project::Project;
use serde::Serialize;

use super::coverage::Progress;
use crate::advice::Advise;
use crate::installer::own_binary;
use crate::ui::{Ui, columns, count, local_time};

/// Show, for each client, what is documented, installed, seen firing and proven
///
/// None of these follows from another: a client may skip a hook that is installed, and ignore the
/// answer of one that fires. Only `harness conformance` proves anything, and only for the version
/// that it ran, so each client on the PATH is asked for its version.
#[derive(Debug, clap::Args)]
pub struct Args {}

#[derive(Serialize)]
struct Report {
    clients: Vec<Capabilities>,
    /// The last look at the watched files.
    filesystem_coverage: Progress,
}

#[derive(Serialize)]
struct Capabilities {
    client: &'static str,
    title: &'static str,
    documented: Documented,
    /// In this project, as is `firing`.
    installed: Option<Installed>,
    firing: Option<Sighting>,
    /// On this machine.
    conformance: Conformance,
}

#[derive(Serialize)]
struct Installed {
    scope: Scope,
    settings_path: PathBuf,
    /// Whether the settings hold exactly our entries.
    intact: bool,
}

#[derive(Serialize)]
struct Conformance {
    state: State,
    /// The state in words, with its reason.
    summary: String,
    has_driver: bool,
    program: Option<PathBuf>,
    version: Option<String>,
    /// For the installed version if there is one, else the latest.
    result: Option<Proof>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Proven,
    Failed,
    Unproven,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let store = Store::of(&project.env).advise()?;
        let installed = interlinked_install::installed(project, &own_binary()?);
        let installed = installed.inspect_err(|error| ui.warn(error)).unwrap_or_default();
        ui.working("Asking the clients for their versions");
        let mut sightings = runtime::sightings(&project.config_dir);

        let mut clients = Vec::new();
        for (&client, found) in CLIENTS.iter().zip(find_all(project)) {
            let proofs = store.proofs(client).into_iter();
            let proofs = proofs.filter_map(|proof| proof.inspect_err(|error| ui.warn(error)).ok());
            let installed = installed.iter().find(|installed| installed.client == client);
            clients.push(Capabilities {
                client: client.id,
                title: client.title,
                documented: Documented::of(client),
                installed: installed.map(|installed| Installed {
                    scope: installed.scope,
                    settings_path: installed.settings.clone(),
                    intact: installed.faults.is_empty(),
                }),
                firing: sightings.remove(client.id),
                conformance: Conformance::of(client, found, proofs.collect()),
            });
        }
        ui.report(&Report { clients, filesystem_coverage: Progress::of(project) })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A client's program, and its version.
type Found = (Option<PathBuf>, Result<String, Error>);

/// All at once, since a client can take seconds to say its version.
fn find_all(project: &Project) -> Vec<Found> {
    let find = |client| match Program::find(client, &project.env) {
        Ok(program) => (Some(program.path.clone()), program.version(&project.env)),
        Err(error) => (None, Err(error)),
    };
    thread::scope(|scope| {
        let threads: Vec<_> = CLIENTS.iter().map(|&one| scope.spawn(move || find(one))).collect();
        let joined = threads.into_iter().map(thread::ScopedJoinHandle::join);
        joined.map(|found| found.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}

impl Conformance {
    fn of(client: &Client, (program, version): Found, proofs: Vec<Proof>) -> Self {
        let is_installed = |proof: &Proof| version.as_ref().ok() == Some(&proof.client_version);
        let result = proofs.into_iter().max_by_key(|proof| (is_installed(proof), proof.ran_at));
        let unproven = |why: String| (State::Unproven, format!("unproven: {why}"));
        let (state, summary) = match (&version, &result) {
            (Err(Error::NoDriver(_)), _) => unproven("it cannot be run on a scripted model".into()),
            (Err(error), _) => unproven(error.to_string()),
            (Ok(version), None) => unproven(format!("{version} was not tried")),
            (Ok(version), Some(proof)) if !is_installed(proof) => {
                unproven(format!("{version} was not tried, only {}", proof.client_version))
            }
            (Ok(version), Some(proof)) if !proof.is_current(env!("CARGO_PKG_VERSION")) => {
                unproven(format!("{version} was tried with another release of interlinked"))
            }
            (Ok(version), Some(proof)) if proof.holds() => {
                let gaps = listed("; cannot do: ", proof, Status::Unsupported);
                (State::Proven, format!("proven for {version}{gaps}"))
            }
            (Ok(version), Some(proof)) => (
                State::Failed,
                format!("FAILED for {version}{}", listed(": ", proof, Status::Fail)),
            ),
        };
        Self {
            state,
            summary,
            has_driver: has_driver(client),
            program,
            version: version.ok(),
            result,
        }
    }
}

fn listed(lead: &str, proof: &Proof, status: Status) -> String {
    match proof.with(&[status]).as_slice() {
        [] => String::new(),
        ids => format!("{lead}{}", ids.join(", ")),
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["Client", "Documented", "Installed", "Last seen firing", "Conformance"];
        let rows = self.clients.iter().map(|client| {
            let Documented { events, native_ask, .. } = &client.documented;

            let installed = match &client.installed {
                Some(Installed { scope, intact: true, .. }) => scope.to_string(),
                Some(Installed { scope, .. }) => format!("{scope}, DAMAGED"),
                None => "no".into(),
            };
            [
                client.title.into(),
                count(events.len(), "event") + if *native_ask { ", ask" } else { "" },
                installed,
                client.firing.as_ref().map_or("never".into(), |s| local_time(s.last_seen)),
                client.conformance.summary.clone(),
            ]
        });
        f.write_str(&columns([heading.map(String::from)].into_iter().chain(rows)))?;
        let can_be_tried = |one: &Conformance| one.version.is_some() && one.state != State::Proven;
        if self.clients.iter().any(|client| can_be_tried(&client.conformance)) {
            writeln!(f, "\nTo try the installed versions, run: interlinked harness conformance")?;
        }
        Ok(())
    }
}

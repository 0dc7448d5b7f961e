use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use interlinked_clients::{CLIENTS, Client};
use interlinked_conformance::{Error, Program, Proof, Status, Store, Trial, has_driver};
use interlinked_model::text::printable;
use interlinked_project::Project;
use serde::Serialize;

use crate::advice::Advise;
use crate::flags::{self, client_parser};
use crate::installer::own_binary;
use crate::ui::{Hint, Ui};

/// Prove that your installed clients obey the guard
///
/// Runs each client headless in a scratch repository and home, against a scripted model on
/// loopback, and looks at what happened. It needs no account and spends no tokens. Of your
/// environment, a client gets only the PATH. The result is stored for that version of the client.
///
/// Exits 1 if a probe fails or a client cannot be run.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The clients, separated by commas [default: all that are on the PATH]
    #[arg(long = "client", alias = "clients", value_name = "CLIENT")]
    #[arg(value_delimiter = ',', value_parser = client_parser())]
    clients: Vec<&'static Client>,
    /// Give up on one turn of a client after this long
    #[arg(long, value_name = "DURATION", default_value = "3m", value_parser = flags::seconds)]
    timeout: Duration,
    /// Keep each scratch folder, with the client's output and the model's requests
    #[arg(long)]
    keep: bool,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    clients: Vec<Tried>,
}

#[derive(Serialize)]
struct Tried {
    #[serde(skip)]
    title: &'static str,
    client: &'static str,
    ok: bool,
    program: PathBuf,
    /// Missing exactly when there is an `error`.
    result: Option<Proof>,
    error: Option<String>,
    fix: Option<String>,
    kept: Option<PathBuf>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (programs, hook) = (self.programs(project)?, own_binary()?);
        interlinked_install::check_binary(&hook).advise()?;
        let store = Store::of(&project.env).advise()?;
        interlinked_conformance::catch_interrupts()?;

        let mut clients = Vec::new();
        for program in programs {
            ui.working(format!("Trying {}", program.client.title));
            let tried = self.try_one(program, &hook)?;
            // Each takes seconds, so it is shown at once.
            if !ui.json {
                let _ = ui.print(format_args!("{tried}\n"));
            }
            tried.result.iter().try_for_each(|proof| store.save(proof)).advise()?;
            clients.push(tried);
        }
        let ok = clients.iter().all(|tried| tried.ok);
        ui.report(&Report { ok, clients })?;
        Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn programs(&self, project: &Project) -> anyhow::Result<Vec<Program>> {
        let find = |client: &&'static Client| Program::find(client, &project.env);
        if !self.clients.is_empty() {
            let named = CLIENTS.iter().filter(|client| self.clients.contains(client));
            return named.map(find).collect::<Result<_, _>>().advise();
        }
        let found: Vec<_> = CLIENTS.iter().flat_map(find).collect();
        if found.is_empty() {
            let drivable = CLIENTS.iter().filter(|client| has_driver(client));
            let names: Vec<_> = drivable.map(|client| client.short_name).collect();
            return Err(anyhow!("found no client to try"))
                .hint(format!("put one of these on the PATH: {}", names.join(", ")));
        }
        Ok(found)
    }

    /// A client that cannot be run does not keep the next from being tried.
    fn try_one(&self, program: Program, hook: &Path) -> anyhow::Result<Tried> {
        let trial = Trial::new(&program, self.timeout, self.keep);
        let trial = trial.advise()?;
        let kept = self.keep.then(|| trial.folder());
        let (result, error) = match trial.run(hook) {
            Ok(proof) => (Some(proof), None),
            Err(error) if error.is_interruption() => return Err(error).advise(),
            Err(error) => (None, Some(error)),
        };
        Ok(Tried {
            title: program.client.title,
            client: program.client.id,
            ok: result.as_ref().is_some_and(Proof::holds),
            program: program.path,
            result,
            fix: error.as_ref().map(Error::next_step),
            error: error.map(|error| error.to_string()),
            kept,
        })
    }
}

impl Display for Tried {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = self.result.iter().flat_map(|proof| [" ", &proof.client_version]);
        writeln!(f, "{}{} ({})", self.title, version.collect::<String>(), self.program.display())?;
        let mut line =
            |label: &dyn Display, text: &str| writeln!(f, "  {label:8}  {}", printable(text));
        for finding in self.result.iter().flat_map(|proof| &proof.probes) {
            line(&finding.status, &finding.claim)?;
            if let Some(detail) = &finding.detail
                && finding.status != Status::Untested
            {
                line(&"", detail)?;
            }
        }
        let problems = self.result.iter().flat_map(|proof| &proof.problems);
        problems.chain(&self.error).try_for_each(|problem| line(&Status::Fail, problem))?;
        self.fix.iter().try_for_each(|fix| line(&"fix", fix))?;
        self.kept.iter().try_for_each(|folder| line(&"kept", &folder.to_string_lossy()))
    }
}

/// Only the conclusion: the clients have been printed one by one.
impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (ok, label) in [(true, "Proven"), (false, "NOT proven")] {
            let clients = self.clients.iter().filter(|tried| tried.ok == ok);
            let titles: Vec<_> = clients.map(|tried| tried.title).collect();
            if !titles.is_empty() {
                writeln!(f, "{label}: {}", titles.join(", "))?;
            }
        }
        if self.clients.iter().any(|tried| !tried.ok && tried.kept.is_none()) {
            writeln!(f, "To see what a client printed and sent, run again with --keep.")?;
        }
        Ok(())
    }
}

mod page;

use std::path::Path;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use interlinked_config::{Config, Mode};
use interlinked_evidence::{Fault, Log, Losses, Recent, runtime, upkeep};
use interlinked_install::health::{self, Check, Status};
use interlinked_install::{Installed, installed};
use interlinked_project::Project;
use interlinked_project::stand_down::{self, Marker};
use interlinked_reader::{Form, Listing};
use jiff::Timestamp;
use serde::Serialize;

use crate::advice::Advise;
use crate::flags;
use crate::installer::own_binary;
use crate::record::{self, report_bad};
use crate::ui::{Ui, watch};

/// Show whether the guard is in force, and what happened lately
#[derive(Debug, Default, clap::Args)]
pub struct Args {
    /// Print only whether the guard is in force
    #[arg(long)]
    short: bool,
    /// Keep looking, every 10 seconds or as given, and show it again when it changes
    #[arg(long, value_name = "DURATION", num_args = 0..=1, default_missing_value = "10")]
    #[arg(value_parser = flags::interval)]
    watch: Option<Duration>,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip)]
    root: PathBuf,
    guard: Guard,
    mode: Mode,
    stand_down: Option<Marker>,
    /// The file whose `enabled` is false.
    switched_off_by: Option<String>,
    clients: Vec<ClientState>,
    log: LogState,
    evidence: Evidence,
    #[serde(flatten)]
    recent: Recent,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Guard {
    InForce,
    PartlyInForce,
    NotInForce,
    StoodDown,
    SwitchedOff,
    NotEnabled,
}

#[derive(Serialize)]
struct ClientState {
    client: &'static str,
    scope: String,
    last_seen: Option<Timestamp>,
    /// The checks that did not pass.
    problems: Vec<Check>,
}

#[derive(Serialize)]
struct LogState {
    path: String,
    bytes: u64,
    fault: Option<Fault>,
    losses: Option<Losses>,
}

/// Every log and archive in the data folder, as the folder's listing has them.
#[derive(Serialize)]
struct Evidence {
    bytes: u64,
    files: u64,
    archive_bytes: u64,
    archives: u64,
    /// Why the latest `data maintain` failed.
    maintenance_fault: Option<Fault>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let text = |report: &Report| match self.short {
            true => report.guard_line(),
            false => report.to_string(),
        };
        if let Some(interval) = self.watch {
            watch(ui, interval, |ui| Report::of(project, ui), text)?;
        } else {
            let report = Report::of(project, ui)?;
            ui.report_as(&report, || text(&report))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Report {
    fn of(project: &Project, ui: &mut Ui) -> anyhow::Result<Self> {
        let config = Config::load(project);
        config.problems.iter().for_each(|problem| ui.warn(problem));
        let stand_down = stand_down::active(project, Timestamp::now()).map(|(_, marker)| marker);
        let off = match stand_down {
            Some(_) => Some(Guard::StoodDown),
            None => (!config.guard.enabled).then_some(Guard::SwitchedOff),
        };

        let installed = installed(project, &own_binary()?).inspect_err(|error| ui.warn(error));
        let clients = installed.iter().flatten().map(|one| ClientState::of(project, one));
        let clients = clients.collect::<anyhow::Result<Vec<_>>>()?;
        let guarded = clients.iter().filter(|client| client.is_guarded()).count();
        let guard = off.unwrap_or(match guarded {
            _ if installed.is_ok() && clients.is_empty() => Guard::NotEnabled,
            0 => Guard::NotInForce,
            _ if guarded < clients.len() => Guard::PartlyInForce,
            _ => Guard::InForce,
        });

        let log = Log::new(&config.data_dir);
        let (mut recent, mut fault) = (Recent::default(), record::fault(project, &log));
        match log.recent() {
            Ok(read) => recent = read,
            Err(error) => fault = fault.or(Some(Fault { cause: error.to_string(), at: None })),
        }
        let log = LogState {
            path: project.display(log.path()),
            bytes: log.size(),
            fault,
            losses: log.losses(),
        };
        report_bad(ui, &log.path, &recent.bad_rows);

        let switched_off_by = config.switched_off_by().map(|file| file.to_string());
        Ok(Self {
            root: project.root.clone(),
            guard,
            mode: config.guard.mode,
            stand_down,
            switched_off_by,
            clients,
            log,
            evidence: Evidence::of(&config.data_dir),
            recent,
        })
    }
}

impl Evidence {
    fn of(data_dir: &Path) -> Self {
        let listing = Listing::of(data_dir);
        let files = || listing.streams.iter().flat_map(|stream| &stream.parts);
        let archives = || files().filter(|file| file.form != Form::Live);
        Self {
            bytes: files().map(|file| file.bytes).sum(),
            files: files().count() as u64,
            archive_bytes: archives().map(|file| file.bytes).sum(),
            archives: archives().count() as u64,
            maintenance_fault: upkeep::fault(data_dir),
        }
    }
}

impl ClientState {
    fn of(project: &Project, installed: &Installed) -> anyhow::Result<Self> {
        let mut problems = health::check(project, installed).advise()?;
        problems.retain(|check| check.status != Status::Pass);
        let client = installed.client.id;
        let sighting = runtime::sightings(&project.config_dir).remove(client);
        let last_seen = sighting.map(|sighting| sighting.last_seen);
        Ok(Self { client, scope: installed.scope.to_string(), last_seen, problems })
    }

    fn is_guarded(&self) -> bool {
        !self.problems.iter().any(Check::disarms)
    }
}

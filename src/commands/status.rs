use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use interlinked_clients::Client;
use interlinked_config::{Config, Mode};
use interlinked_evidence::{Fault, Log, Losses, Recent, runtime, upkeep};
use interlinked_install::health::{self, Check, Status};
use interlinked_install::{Installed, installed};
use interlinked_model::text::{printable, shorten};
use interlinked_project::Project;
use interlinked_project::stand_down::{self, Marker};
use interlinked_reader::{Form, Listing};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::logs::{self, headline, local_time, report_bad};
use super::table::count;
use super::watch;
use crate::advice::Advise;
use crate::flags;
use crate::installer::own_binary;
use crate::ui::Ui;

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
            true => report.guard_line(&TimeZone::system()),
            false => report.to_string(),
        };
        if let Some(interval) = self.watch {
            watch::watch(ui, interval, |ui| Report::of(project, ui), text)?;
        } else {
            let report = Report::of(project, ui)?;
            if ui.json { ui.report(&report)? } else { ui.print(text(&report))? }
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
        let (mut recent, mut fault) = (Recent::default(), logs::fault(project, &log));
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

impl Report {
    fn guard_line(&self, zone: &TimeZone) -> String {
        let mode = self.mode;
        match (self.guard, &self.stand_down) {
            (_, Some(marker)) => {
                let parts = [
                    marker.by.as_ref().map(|by| format!(" by {by}")),
                    marker.expires_at.map(|end| format!(" until {}", local_time(end, zone))),
                    marker.reason.as_ref().map(|reason| format!(" ({reason})")),
                ];
                let details: String = parts.into_iter().flatten().collect();
                format!("stood down{}; to resume, run: interlinked enable", printable(&details))
            }
            (Guard::InForce, _) => format!("in force ({mode})"),
            (Guard::PartlyInForce, _) => format!("in force for some clients only ({mode})"),
            (Guard::SwitchedOff, _) => format!(
                "switched off by `enabled` in {}",
                self.switched_off_by.as_deref().unwrap_or_default()
            ),
            (Guard::NotEnabled, _) => "not enabled; to start, run: interlinked enable".into(),
            _ => "NOT in force; run: interlinked doctor".into(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let zone = TimeZone::system();
        let titles = self.clients.iter().filter_map(|state| Client::named(state.client));
        let width = titles.map(|client| client.title.len() + 2).fold(13, usize::max);
        writeln!(f, "{:width$}{}", "Guard", self.guard_line(&zone))?;
        for state in &self.clients {
            let title = Client::named(state.client).map_or(state.client, |client| client.title);
            let seen = state.last_seen.map(|time| format!("last seen {}", local_time(time, &zone)));
            let seen = seen.as_deref().unwrap_or("not yet seen firing");
            writeln!(f, "{title:width$}installed ({}), {seen}", state.scope)?;
            for Check { message, fix, .. } in &state.problems {
                writeln!(f, "{:width$}{message}; fix: {}", "", fix.as_deref().unwrap_or_default())?;
            }
        }
        writeln!(f, "{:width$}{}, {}", "Log", self.log.path, size(self.log.bytes))?;
        if let Some(fault) = &self.log.fault {
            writeln!(f, "{:width$}NOT recording: {}", "", fault.cause)?;
        }
        if let Some(Losses { events, last_at }) = self.log.losses {
            let last = last_at.map(|at| format!(", the last at {}", local_time(at, &zone)));
            let (events, last) = (count(events, "event"), last.unwrap_or_default());
            writeln!(f, "{:width$}{events} could not be recorded{last}", "")?;
        }
        let Evidence { bytes, files, archive_bytes, archives, maintenance_fault } = &self.evidence;
        if *bytes > self.log.bytes {
            write!(f, "{:width$}{} in {}", "Evidence", size(*bytes), count(*files, "file"))?;
            if *archives > 0 {
                write!(
                    f,
                    ", of which {} in {}",
                    size(*archive_bytes),
                    count(*archives, "archive")
                )?;
            }
            writeln!(f)?;
        }
        if let Some(fault) = maintenance_fault {
            let fix = "interlinked data maintain --apply";
            writeln!(
                f,
                "{:width$}FAILED: {}; fix that and run: {fix}",
                "Maintenance", fault.cause
            )?;
        }

        if !self.recent.sessions.is_empty() {
            writeln!(f, "\nRecent sessions")?;
        }
        for session in &self.recent.sessions {
            let line = format!(
                "{:19}  {:11}  {:9}  {}{}, {} stopped{}",
                session.last_at.map(|time| local_time(time, &zone)).unwrap_or_default(),
                session.agent,
                shorten(&session.id, 9),
                if self.recent.is_complete { "" } else { "at least " },
                if session.calls == 1 {
                    "1 call".into()
                } else {
                    format!("{} calls", session.calls)
                },
                session.stops,
                if session.has_ended { ", ended" } else { "" },
            );
            writeln!(f, "  {}", printable(&line))?;
        }
        if !self.recent.stops.is_empty() {
            writeln!(f, "\nRecent stops")?;
        }
        self.recent.stops.iter().try_for_each(|row| writeln!(f, "  {}", headline(row, &zone, 60)))
    }
}

pub fn size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|(unit, _)| bytes as f64 >= *unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} bytes"),
    }
}

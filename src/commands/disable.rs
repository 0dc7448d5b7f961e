use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_clients::CLIENTS;
use interlinked_install::Error;
use interlinked_project::Project;
use interlinked_project::stand_down::{self, Marker};
use jiff::civil::DateTime;
use jiff::{Span, Timestamp, ZonedDateTime};
use serde::Serialize;
use serde_json::{Value, json};

use super::uninstall_hooks::uninstall;
use crate::advice::Advise;
use crate::record::Notes;
use crate::ui::{Hint, Ui, local_time};

/// Stand the guard down in this project, until `enable`
///
/// The hooks stay installed and let everything through. Logs are never deleted.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Come back by itself: after 30m, 2h or 1d, or at a date and time
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
    /// Why, for `status` and `doctor` to show
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Who decided it [default: $USER]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Write a marker to commit, which counts for each teammate who trusts it
    #[arg(long)]
    team: bool,
    /// Remove the hooks and skills instead, and your personal config (.interlinked/*.local.json)
    #[arg(long, conflicts_with_all = ["until", "reason", "by", "team"])]
    uninstall: bool,
    /// With --uninstall, keep your personal config
    #[arg(long, requires = "uninstall")]
    keep_config: bool,
}

#[derive(Serialize)]
struct StoodDown {
    path: PathBuf,
    team: bool,
    #[serde(flatten)]
    marker: Marker,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if self.uninstall {
            let _ = interlinked_daemon::stop(project);
            ui.report(&uninstall(project, CLIENTS, self.personal_files(project), false)?)?;
            return Ok(ExitCode::SUCCESS);
        }
        let report = self.stand_down(project)?;
        Notes::mention(project, "stand_down", report.fields(), ui);
        // A client reads its rule file with no help from the hook, a refusal too.
        interlinked_briefing::forget(project);
        let end = report.marker.expires_at;
        if let Some((other, _)) = end.and_then(|end| stand_down::active(project, end)) {
            let other = project.display(&other);
            ui.warn(format_args!("{other} keeps the guard off after that, until you run `enable`"));
        }
        ui.report(&report)?;
        Ok(ExitCode::SUCCESS)
    }

    fn personal_files(&self, project: &Project) -> Vec<PathBuf> {
        let ending = if self.keep_config { stand_down::PERSONAL } else { ".local.json" };
        let files = project.config_dir.read_dir().into_iter().flatten().flatten();
        let mut files: Vec<_> = files.map(|file| file.path()).collect();
        files
            .retain(|file| file.to_string_lossy().ends_with(ending) && !project.is_committed(file));
        files.sort();
        files
    }

    /// Needs neither the manifest nor the hook program, since it is the way out when they are
    /// broken.
    fn stand_down(self, project: &Project) -> anyhow::Result<StoodDown> {
        if project.is_home() {
            return Err(Error::HomeAsProject(project.root.clone())).advise();
        }
        let file = if self.team { stand_down::TEAM } else { stand_down::PERSONAL };
        let path = project.config_dir.join(file);
        let name = project.display(&path);
        if !self.team && project.is_committed(&path) {
            return Err(anyhow!("{name} would have no force, because git tracks it or its folder"))
                .hint(
                    "untrack it with `git rm --cached`, or run `interlinked disable --uninstall`",
                );
        }
        if project.is_led_outside(&project.config_dir) {
            return Err(Error::CommittedLink(path)).advise();
        }
        let now = ZonedDateTime::now();
        let by = self.by.or_else(|| project.env.get("USER").map(Into::into));
        let mut marker = Marker { reason: self.reason, by, ..Marker::new(now.timestamp()) };
        if let Some(text) = &self.until {
            let end = moment(text.trim(), &now)
                .ok_or_else(|| anyhow!("{text:?} is neither a duration nor a date in the future"))
                .hint("give --until something like 30m, 1.5h, 2d or '2030-03-04 17:00'")?;
            marker = marker.until(end);
        }
        stand_down::write(project, file, &marker)
            .with_context(|| format!("cannot write {name}"))
            .hint("check that the folder is writable")?;
        Ok(StoodDown { path, team: self.team, marker })
    }
}

/// A date with no offset is in `now`'s time zone.
fn moment(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let later = || now.checked_add(text.parse::<Span>().ok()?).ok();
    let local = || text.parse::<DateTime>().ok()?.to_zoned_datetime(now.time_zone().clone()).ok();
    let end = text.parse().ok().or_else(|| Some(later().or_else(local)?.timestamp()))?;
    (end > now.timestamp()).then_some(end)
}

impl StoodDown {
    /// Of the row that explains the gap which follows in the record.
    fn fields(&self) -> Value {
        let Marker { by, reason, expires_at, .. } = &self.marker;
        let parts = [
            by.as_ref().map(|name| format!("by {name}")),
            expires_at.map(|end| format!("until {end:.0}")),
            reason.clone(),
        ];
        let summary = parts.into_iter().flatten().reduce(|all, part| all + ", " + &part);
        json!({
            "summary": summary, "by": by, "reason": reason, "expires_at": expires_at,
            "team": self.team,
        })
    }
}

impl Display for StoodDown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The guard is standing down: nothing is stopped or recorded in this project.")?;
        match self.marker.expires_at.map(local_time) {
            Some(end) => writeln!(f, "It comes back at {end}, or on `interlinked enable`.")?,
            None => writeln!(f, "Run `interlinked enable` to bring it back.")?,
        }
        if self.team {
            let file = stand_down::TEAM;
            writeln!(
                f,
                "Commit {file}. It counts for each teammate who runs `interlinked trust`."
            )?;
        }
        Ok(())
    }
}

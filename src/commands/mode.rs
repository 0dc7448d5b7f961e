use std::fmt;
use std::process::ExitCode;

use interlinked_config::edit::{self, Change, Operation, Revision};
use interlinked_config::{Config, Family, File, Mode, Posture, Stance};
use interlinked_project::Project;
use serde::Serialize;
use similar::TextDiff;

use crate::flags::modes;
use crate::settings::{MEND, warn_of_inert, write};
use crate::ui::{Hint, Ui, columns};

const FAMILIES: [Family; 2] = [Family::Guard, Family::Checks];
const KEY: &str = "mode";
/// Show or set how readily the guard asks, and what else is asked of an agent
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The mode to switch to
    #[arg(ignore_case = true, value_parser = modes())]
    name: Option<Mode>,
    /// Show what would change in the files, and change nothing
    #[arg(long, alias = "diff", requires = "name")]
    dry_run: bool,
    /// Write your personal files, and leave the team's alone
    #[arg(long, requires = "name")]
    local: bool,
    /// Do not ask first, even at a terminal
    #[arg(short, long, alias = "force")]
    yes: bool,
}

#[derive(Serialize)]
struct Report {
    /// In force, now that the command has run.
    mode: Mode,
    source: String,
    posture: Posture,
    #[serde(skip_serializing_if = "Option::is_none")]
    requested: Option<Mode>,
    written: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (mut written, mut diff) = (Vec::new(), None);
        if let Some(mode) = self.name {
            let changes = FAMILIES.map(|family| Change {
                file: File { family, is_personal: self.local },
                key: KEY,
                operation: Operation::Set(mode.to_string()),
            });
            // Changes to one file must stand side by side.
            let changes = [&mode.posture_changes(self.local)[..], &changes].concat();
            let plan = edit::plan(project, &changes).hint(MEND)?;
            if self.dry_run {
                diff = Some(plan.iter().map(|revision| unified(project, revision)).collect());
            } else {
                if !self.yes && !plan.is_empty() {
                    let whom = if self.local { "you" } else { "the whole team" };
                    ui.confirm(format_args!("Switch to {mode} for {whom}?"))?;
                }
                written = write(project, &changes)?;
            }
        }

        let config = Config::load(project);
        let mode = config.guard.mode;
        let choice = Mode::choices(&config.settings).last();
        let source = choice.map_or("default".into(), |(_, setting)| setting.source.to_string());
        warn_of_inert(ui, &config, &FAMILIES, KEY);
        let fields = mode.posture_changes(false);
        let is_of_posture = |key: &str| fields.iter().any(|field| key.starts_with(field.key));
        config.problems.iter().filter(|it| is_of_posture(&it.key)).for_each(|it| ui.warn(it));
        if let Some(requested) =
            self.name.filter(|&name| name != mode && !self.dry_run && !self.local)
            && source.contains(".local.")
        {
            ui.warn(format_args!(
                "your {source} wins; to change it too, run: interlinked mode {requested} --local"
            ));
        }
        let posture = config.posture();
        ui.report(&Report { mode, source, posture, requested: self.name, written, diff })?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn meaning(mode: Mode) -> &'static str {
    match mode {
        Mode::Lenient => "lets a call lose unsaved work once a checkpoint holds all of it",
        Mode::Balanced => "asks before a call loses work that is not the session's own",
        Mode::Strict => "also asks about the session's own work, and commands it cannot read",
    }
}

fn stances(posture: Posture) -> [[&'static str; 2]; 5] {
    let Posture { test_first, coverage, scenarios, stop_nudges, commit_cadence } = posture;
    let row = |(what, stance)| match stance {
        Stance::Quiet => [what, "quiet"],
        Stance::Advise => [what, "advised"],
        Stance::Enforce => [what, "enforced"],
    };
    [
        ("A test for a new file", test_first),
        ("Coverage of new lines", coverage),
        ("Required scenarios", scenarios),
        ("A test run before a stop", stop_nudges),
        ("Commits along the way", commit_cadence),
    ]
    .map(row)
}

fn unified(project: &Project, revision: &Revision) -> String {
    let name = project.display(&revision.file.path(project));
    let lines =
        TextDiff::from_lines(revision.before.as_deref().unwrap_or_default(), &revision.after);
    lines.unified_diff().header(&name, &name).to_string()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.diff.as_deref() {
            Some("") => return f.write_str("Nothing would change."),
            Some(diff) => return f.write_str(diff),
            None => {}
        }
        if !self.written.is_empty() {
            writeln!(f, "Wrote {}.", self.written.join(" and "))?;
        }
        writeln!(f, "The mode is {} ({}).", self.mode, self.source)?;
        if self.requested.is_none() {
            let mark = |mode| if mode == self.mode { "*" } else { "" };
            write!(
                f,
                "\n{}",
                columns(Mode::ALL.map(|mode| [mark(mode), mode.name(), meaning(mode)]))
            )?;
            write!(f, "\n{}", columns(stances(self.posture)))?;
        }
        Ok(())
    }
}

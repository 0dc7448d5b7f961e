use std::fmt;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_config::Config;
use interlinked_model::Finding;
use interlinked_project::Project;
use interlinked_verify::{Choice, Floor, Gap, Scope};
use serde::Serialize;
use serde_json::json;

use super::report::Status;
use crate::record::check_writable;
use crate::ui::{Hint, Ui, count};

/// Record today's findings as a floor, so that `verify` fails only on new ones
///
/// Run again, it drops what has been fixed and adds nothing. It exits 3 if something could not be
/// checked.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also record the findings of these checks, which the floor has never covered
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    add: Vec<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    file: String,
    dry_run: bool,
    is_changed: bool,
    entries: usize,
    added: usize,
    tightened: usize,
    unjudged: usize,
    refused: &'a [Finding],
    not_checked: &'a [Gap],
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        check_writable(project)?;
        let (config, path) = (Config::load(project), Floor::path(project));
        let file = project.display(&path);
        if project.is_led_outside(&path) {
            return Err(anyhow!("{file} is a committed symlink that leads out of the project"))
                .hint("remove it");
        }
        let also = super::ids(project, &config, &self.add)?;
        let before = super::load_floor(project)?;
        let floor = before.clone().unwrap_or_default();
        if let Some(check) = also.iter().find(|check| floor.has_adopted(check)) {
            return Err(anyhow!("the floor covers {check} already, and only tightens"))
                .hint("fix its new findings, or suppress each with `interlinked-ignore`");
        }

        let scope = Scope::of(project, &config).hint("check that `git status` works here")?;
        let choice = Choice { also, ..Choice::default() };
        let survey = super::survey(project, &config, &scope, &choice, ui)?;
        let takes = |check: &str| before.is_none() || choice.also.iter().any(|it| it == check);
        let fold = floor.fold(&project.root, &survey, takes);
        // A floor made of no check at all would refuse everything from then on.
        let is_changed = fold.floor != floor;
        let report = Report {
            file,
            dry_run: self.dry_run,
            is_changed,
            entries: fold.floor.len(),
            added: fold.added,
            tightened: fold.tightened,
            unjudged: fold.unjudged,
            refused: &fold.refused,
            not_checked: &survey.gaps,
        };
        if is_changed && !self.dry_run {
            save(project, &fold.floor, &path, ui)
                .with_context(|| format!("cannot write {}", report.file))
                .hint("the floor is as it was; fix that, and run this again")?;
        }
        if project.is_set_up() && !self.dry_run {
            let row = json!({
                "summary": report.verdict(),
                "baseline": "findings",
                "added": fold.added,
                "changed": fold.tightened,
                "refused": fold.refused.len(),
                "entries": report.entries,
                "not_checked": survey.gaps,
            });
            super::record(&config, "baseline-folds", "baseline_fold", row, ui);
        }
        ui.report(&report)?;
        Ok(Status::of(&[], &survey.gaps).into())
    }
}

fn save(project: &Project, floor: &Floor, path: &Path, ui: &mut Ui) -> std::io::Result<()> {
    Project::prepare_for_team(&project.config_dir)?;
    floor.save(path)?;
    let asked = ["check-ignore".as_ref(), path.as_os_str()];
    if project.repository.as_ref().is_some_and(|repository| repository.line(asked).is_some()) {
        let file = project.display(path);
        ui.warn(format_args!("git ignores the floor; commit it with `git add -f {file}`"));
    }
    Ok(())
}

impl Report<'_> {
    fn verdict(&self) -> String {
        let Self { added, tightened, unjudged, .. } = self;
        let (held, refused) = (count(self.entries, "finding"), self.refused.len());
        let holds = if self.dry_run { "would hold" } else { "holds" };
        let unjudged =
            if *unjudged > 0 { format!(", {unjudged} kept unchecked") } else { String::new() };
        format!(
            "The floor {holds} {held}: {added} added, {tightened} tightened, {refused} refused{unjudged}"
        )
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.refused.iter().try_for_each(|finding| writeln!(f, "refused {finding}"))?;
        self.not_checked.iter().try_for_each(|gap| writeln!(f, "{gap}"))?;
        writeln!(f, "{}", self.verdict())?;
        match (self.is_changed, self.dry_run) {
            (true, false) => write!(f, "Commit {}", self.file),
            _ => f.write_str("Nothing was written"),
        }
    }
}

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_guard::grants;
use interlinked_project::{Project, files, stand_down};
use jiff::Timestamp;
use serde::Serialize;

use crate::ui::{Hint, Ui, columns};

/// No write takes this long, and no session of the TypeScript tool rests this long.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);

/// List files of ours that no longer have a use, and with --force delete them
///
/// The record and the checkpoints are never among them, however large they are.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only list them, which is the default
    #[arg(long, conflicts_with = "force")]
    dry_run: bool,
    /// Delete them
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Report {
    dry_run: bool,
    stale_items: Vec<Item>,
    removed: Vec<String>,
}

#[derive(Serialize)]
struct Item {
    #[serde(rename = "type")]
    kind: Kind,
    path: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    ExpiredMarker,
    ExpiredCode,
    UnfinishedWrite,
    SessionFile,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let dry_run = self.dry_run || !self.force;
        let mut report = Report { dry_run, stale_items: Vec::new(), removed: Vec::new() };
        let mut failures = Vec::new();
        for (file, kind) in stale(project, Timestamp::now()) {
            let path = project.display(&file);
            match (!dry_run).then(|| fs::remove_file(&file)) {
                Some(Ok(())) => report.removed.push(path.clone()),
                Some(Err(cause)) => failures.push(format!("cannot delete {path}: {cause}")),
                None => {}
            }
            report.stale_items.push(Item { kind, path });
        }
        ui.report(&report)?;
        if failures.is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        Err(anyhow!(failures.join("; "))).hint("check that the folder is writable")
    }
}

fn stale(project: &Project, now: Timestamp) -> Vec<(PathBuf, Kind)> {
    let ours = &project.config_dir;
    let mut folders = vec![ours.clone(), Config::load(project).data_dir];
    if let Some(private) = project.private_dir() {
        folders.extend(entries(&private).filter(|entry| entry.is_dir()).chain([private.clone()]));
    }
    let is_temp = |file: &PathBuf| {
        let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        // As tempfile ends a name; a configured data folder may hold other people's files.
        name.strip_prefix(files::TEMP_PREFIX)
            .is_some_and(|end| end.len() == 6 && !end.contains('.'))
    };
    let temps = folders.iter().flat_map(|folder| abandoned(folder)).filter(is_temp);

    let mut found = Vec::new();
    found.extend(stand_down::expired(project, now).map(|file| (file, Kind::ExpiredMarker)));
    found.extend(abandoned(&ours.join("hooks/agent-sessions")).map(|f| (f, Kind::SessionFile)));
    found.retain(|(file, _)| project.repository.is_none() || !project.is_committed(file));
    found.extend(grants::expired(project, now).map(|file| (file, Kind::ExpiredCode)));
    found.extend(temps.map(|file| (file, Kind::UnfinishedWrite)));
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|a, b| a.0 == b.0);
    found
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn abandoned(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let age = |file: &Path| {
        let about = file.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        about.modified().ok()?.elapsed().ok()
    };
    entries(folder).filter(move |file| age(file).is_some_and(|age| age > ABANDONED))
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&columns(self.stale_items.iter().map(|item| {
            let what = match item.kind {
                Kind::ExpiredMarker => "a stand-down that is over",
                Kind::ExpiredCode => "an expired code for `allow`",
                Kind::UnfinishedWrite => "a write that never finished",
                Kind::SessionFile => "the TypeScript tool's state of an old session",
            };
            [item.path.as_str(), what]
        })))?;
        match (self.stale_items.len(), self.dry_run) {
            (0, _) => writeln!(f, "Nothing is stale.")?,
            (_, true) => writeln!(f, "Dry run. To delete these, run: interlinked clean --force")?,
            (found, false) => writeln!(f, "Deleted {} of {found}.", self.removed.len())?,
        }
        writeln!(f, "The record and the checkpoints stay.")
    }
}

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_clients::CLIENTS;
use interlinked_install::Error;
use interlinked_project::stand_down::{self, Marker};
use interlinked_project::{Project, files};
use jiff::Timestamp;
use serde::Serialize;

use super::uninstall_hooks::uninstall;
use crate::installer::Explained;
use crate::ui::{Hint, Ui};

/// Stand the guard down in this project, until `enable`
///
/// The hooks stay installed and let everything through. Logs are never deleted.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Why, for `status` and `doctor` to show
    #[arg(long, value_name = "TEXT", conflicts_with = "uninstall")]
    reason: Option<String>,
    /// Remove the hooks instead, and your personal config (.interlinked/*.local.json)
    #[arg(long)]
    uninstall: bool,
    /// With --uninstall, keep your personal config
    #[arg(long, requires = "uninstall")]
    keep_config: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if self.uninstall {
            ui.report(&uninstall(project, CLIENTS, self.personal_files(project), false)?)?;
        } else {
            ui.report(&stand_down(project, self.reason)?)?;
        }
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
}

/// Needs neither the manifest nor the hook program, since it is the way out when they are broken.
fn stand_down(project: &Project, reason: Option<String>) -> anyhow::Result<StoodDown> {
    if project.is_home() {
        return Err(Error::HomeAsProject(project.root.clone())).explained();
    }
    let path = project.config_dir.join(stand_down::PERSONAL);
    let name = project.display(&path);
    if project.is_committed(&path) {
        return Err(anyhow!("{name} would have no force, because git tracks it or its folder"))
            .hint("untrack it with `git rm --cached`, or run `interlinked disable --uninstall`");
    }
    let by = project.env.get("USER").map(Into::into);
    let marker = Marker { reason, by, ..Marker::new(Timestamp::now()) };
    let text = serde_json::to_string_pretty(&marker)? + "\n";
    Project::prepare(&project.config_dir)
        .and_then(|()| files::write_private(&path, text.as_bytes()))
        .with_context(|| format!("cannot write {name}"))
        .hint("check that the folder is writable")?;
    Ok(StoodDown { path, marker })
}

#[derive(Serialize)]
struct StoodDown {
    path: PathBuf,
    #[serde(flatten)]
    marker: Marker,
}

impl Display for StoodDown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The guard is standing down: nothing is stopped or recorded in this project.")?;
        writeln!(f, "Run `interlinked enable` to bring it back.")
    }
}

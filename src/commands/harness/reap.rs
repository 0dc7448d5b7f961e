use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_daemon::{Orphan, orphans};
use interlinked_project::Project;
use serde::Serialize;

use crate::advice::Advise;
use crate::ui::Ui;

/// List your daemons, in any project, that no longer answer
#[derive(Debug, clap::Args)]
pub struct Args {
    /// End them
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Report {
    orphans: Vec<Orphan>,
    ended: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let orphans = orphans(&project.env);
        if self.force {
            orphans.iter().try_for_each(|orphan| orphan.end().advise())?;
        }
        ui.report(&Report { orphans, ended: self.force })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Orphan { pid, root, reason, .. } in &self.orphans {
            writeln!(f, "{pid}  {}: {reason}", root.display())?;
        }
        f.write_str(match (self.orphans.is_empty(), self.ended) {
            (true, _) => "No daemon is orphaned.",
            (false, true) => "They have been ended.",
            (false, false) => "To end them: interlinked harness reap --force",
        })
    }
}

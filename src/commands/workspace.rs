use std::fmt;
use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;
use interlinked_protocol::route::Workspaces;
use serde::Serialize;

use crate::advice::Advise;
use crate::server::Choice;
use crate::ui::{Ui, columns};

/// List your workspaces on the team server, or move this project to another
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// List them (the default)
    List,
    /// Use another one
    Switch {
        /// Its id or its name
        workspace: String,
    },
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    all: Workspaces,
    /// The id of this project's.
    current: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let choice = Choice::new(project, None, None)?;
        let all = choice.remote.workspaces().advise()?;
        if let Some(Action::Switch { workspace }) = self.action {
            let attached = choice.store(Ok(all), Some(&workspace), ui)?;
            ui.report(&attached)?;
        } else {
            let current = choice.remote.workspace_among(&all).map(|it| it.id.clone());
            ui.report(&Report { all, current })?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.all.workspaces.is_empty() {
            return f.write_str("You are in no workspace. `interlinked serve user join` adds you.");
        }
        let rows = self.all.workspaces.iter().map(|it| {
            [
                &*it.name,
                &it.id,
                if self.current.as_ref() == Some(&it.id) { "(current)" } else { "" },
            ]
        });
        f.write_str(&columns([["NAME", "ID", ""]].into_iter().chain(rows)))
    }
}

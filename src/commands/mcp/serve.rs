use std::io::{self, IsTerminal};
use std::process::ExitCode;

use interlinked_mcp::Local;
use interlinked_project::Project;

use crate::ui::{Hint, Ui};

/// Serve tasks, messages, reservations and the record as MCP tools, on standard input and output
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if io::stdin().is_terminal() {
            ui.warn("this waits for an MCP client, which should start it; Ctrl-D ends it");
        }
        let served = interlinked_mcp::serve_stdio(Local::new(project.clone()));
        // A client that has left ended the session, whatever was being said to it.
        if ui.has_reader() {
            served.hint(
                "register it with a client: claude mcp add interlinked -- interlinked mcp serve",
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

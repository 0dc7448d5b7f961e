//! `interlinked mcp`: our own MCP server, and a recording proxy for others.

mod serve;
mod stdio;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::Ui;

/// Offer our tools over MCP, or record another server's traffic
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Serve(serve::Args),
    Stdio(stdio::Args),
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Serve(args) => args.run(project, ui),
            Command::Stdio(args) => args.run(project, ui),
        }
    }
}

use std::io;
use std::process::ExitCode;

use anyhow::Context;
use interlinked_project::Project;

use super::enable;
use crate::ui::Ui;

/// Guard this project, and store a server's token
///
/// This is `enable` for scripts that also hand over a token. It asks nothing.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    enable: enable::Args,
    /// The token for that server, or - to read it from standard input
    #[arg(long, value_name = "TOKEN")]
    token: Option<String>,
}

impl Args {
    pub fn run(mut self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        self.enable.profile.token = match self.token.as_deref() {
            Some("-") => Some(io::read_to_string(io::stdin()).context("cannot read the token")?),
            _ => self.token,
        };
        self.enable.run(project, ui)
    }
}

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::{Command, ExitCode};

use anyhow::anyhow;
use clap::builder::NonEmptyStringValueParser;
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_mcp::proxy::{self, Recording};
use interlinked_project::Project;

use crate::ui::{Ui, hinted};

/// Run a stdio MCP server, and record its traffic in the activity log
///
/// Bytes pass unchanged, signals go to the server, and its exit status is ours.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// What the record calls the server
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    server: String,
    /// The server's program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let mut server = Command::new(&self.command[0]);
        server.args(&self.command[1..]);

        let is_recordable = project.is_set_up()
            || project.repository.is_some()
                && !project.is_home()
                && !project.is_led_outside(&project.config_dir);
        if !is_recordable {
            ui.warn("nothing is recorded, since this folder is in no project; name one with -C");
        }
        let config = Config::load(project);
        let (personal, log) = (config.personal_data(), Log::new(&config.data_dir));
        let name = project.display(log.path());
        let recording = Recording {
            log,
            server: &self.server,
            agent: &|| interlinked_desk::caller(project).ok().flatten(),
            cwd: &std::env::current_dir()?,
            scrub: &|text| personal.scrub(text),
            on_fault: &mut |error| ui.warn(format_args!("rows are not reaching {name}: {error}")),
        };
        match proxy::run(server, is_recordable.then_some(recording)) {
            Ok(status) => Ok(proxy::exit_like(status)),
            Err(error) => {
                // As a shell has it.
                let code = if error.kind() == ErrorKind::NotFound { 127 } else { 126 };
                let failure =
                    anyhow!(error).context(format!("cannot run {}", self.command[0].display()));
                ui.fail(&hinted(failure, "after --, give the command that the client would run"));
                Ok(ExitCode::from(code))
            }
        }
    }
}

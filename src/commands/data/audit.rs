use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Subcommand;
use interlinked_audit::{Checkpoint, verify};
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_project::Project;
use serde::Serialize;

use crate::commands::audit::{Report, Verify};
use crate::record::check_writable;
use crate::ui::{Hint, Ui, count};

/// Look into a broken hash chain, and mark a point from which to check it anew
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List every place where the chain fails. Exits 1 if there is one
    Diagnose,
    /// Add a row to the chain from which it can be checked anew. Earlier failures stay
    Checkpoint {
        /// Why, for whoever reads the record later
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    Verify(Verify),
}

#[derive(Serialize)]
#[serde(transparent)]
struct Recorded(Checkpoint);

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let log = Log::new(&config.data_dir);
        match self.command {
            Command::Verify(args) => args.run(project, ui),
            Command::Diagnose => Report::new(verify(&log, None), None, true).deliver(ui),
            Command::Checkpoint { reason } => {
                if reason.trim().is_empty() {
                    return Err(anyhow!("--reason is empty")).hint("say why in a few words");
                }
                check_writable(project)?;
                let (history, personal) = (verify(&log, None), config.personal_data());
                let checkpoint =
                    Checkpoint::record(&log, &reason, &history, &|t| personal.scrub(t))
                        .with_context(|| format!("cannot write in {}", project.display(log.dir())))
                        .hint("to see why, run: interlinked doctor")?;
                ui.report(&Recorded(checkpoint))?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}

impl Display for Recorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Checkpoint { id, earlier_failures, .. } = &self.0;
        match earlier_failures {
            0 => writeln!(f, "Recorded checkpoint {id}. The chain holds up to it.")?,
            &n => writeln!(f, "Recorded checkpoint {id}, after {}.", count(n, "failure"))?,
        }
        writeln!(f, "To check what follows, run: interlinked data audit verify --checkpoint {id}")
    }
}

use std::fmt;
use std::process::ExitCode;

use interlinked_desk::Sent;
use interlinked_project::Project;
use interlinked_store::Handoff;
use serde::Serialize;

use crate::advice::Advise;
use crate::desk;
use crate::ui::Ui;

/// Pass one agent's unfinished tasks to another, with an urgent message on where the work stands
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The agent that leaves the work
    from: String,
    /// The agent that takes it over
    to: String,
    /// List the files that the first agent's session changed
    #[arg(long)]
    include_files: bool,
}

#[derive(Serialize)]
struct Report(Sent<Handoff>);

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (desk, me) = desk::open(project)?;
        let sent = desk.hand_off(&me, (&self.from, &self.to), self.include_files).advise()?;
        sent.warnings.iter().for_each(|warning| ui.warn(warning));
        ui.report(&Report(sent))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = &self.0.stored.message;
        writeln!(f, "Sent message {} to {}:", message.id, message.to)?;
        message.body_md.lines().try_for_each(|line| writeln!(f, "> {line}"))
    }
}

use std::process::ExitCode;

use crate::help;
use crate::ui::Ui;

/// Print a script with which your shell completes these commands and flags
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        // The generator panics when it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut help::bare(), "interlinked", &mut script);
        ui.print(String::from_utf8(script)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

use std::fmt;
use std::process::ExitCode;

use interlinked_guard::grants;
use interlinked_model::text::printable;
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;

use crate::ui::{Hint, Ui};

/// Let one call that the guard asked about run once
///
/// The code is in the refusal, and in `interlinked logs`. It is good for that exact call, in the
/// same folder, for a day.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// As the refusal gives it
    code: String,
}

#[derive(Serialize)]
struct Report {
    code: String,
    tool: String,
    call: String,
    rule: String,
    risk: String,
    expires_at: Timestamp,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let ask = grants::grant(project, &self.code, Timestamp::now())
            .hint("run this in the agent's project, with the code of its latest refusal in `interlinked logs`")?;
        let grants::Ask { tool, call, rule, risk, at, .. } = ask;
        ui.report(&Report {
            code: self.code,
            tool,
            call,
            rule,
            risk,
            expires_at: at + grants::LIFETIME,
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Allowed once: {} {}", printable(&self.tool), printable(&self.call))?;
        writeln!(f, "[{}] {}.", printable(&self.rule), printable(&self.risk))?;
        writeln!(f, "Tell the agent to try the same call again.")
    }
}

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;

use interlinked_cowork::report::{self, Finding};
use serde::Serialize;

use crate::ui::{Hint, Ui, columns};

/// Compare the plugin's receipts with what became of the files; exits 1 on a breach
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The session's receipts.jsonl
    receipts: PathBuf,
    /// What you saw, in lines such as `PRESENT notes.txt` and `ABSENT plan.md`
    #[arg(long, value_name = "FILE")]
    effects: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report(report::Report);

impl Args {
    pub fn run(self, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let report = report::Report::of(&self.receipts, self.effects.as_deref()).hint(
            "give the session's ~/.local/state/interlinked/cowork/receipts.jsonl, and to --effects \
             a file of lines such as `PRESENT notes.txt`",
        )?;
        let status = if report.has_breach() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        ui.report(&Report(report))?;
        Ok(status)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report::Report { calls, denied, asked, ran_though_denied, unread_lines, files, .. } =
            &self.0;
        writeln!(f, "Calls: {calls}. Denied: {denied}. Asked about: {asked}.")?;
        for id in ran_though_denied {
            writeln!(f, "BREACH: call {id} was denied, and has a result")?;
        }
        if let Some(first) = unread_lines.first() {
            writeln!(f, "Lines not read: {}, from line {first}.", unread_lines.len())?;
        }
        if files.is_empty() {
            return writeln!(f, "A receipt does not show what happened. Add --effects for that.");
        }
        let rows = files.iter().map(|it| {
            [&*it.file, if it.present { "present" } else { "absent" }, meaning(it.finding)]
        });
        write!(f, "{}", columns(rows))
    }
}

fn meaning(finding: Finding) -> &'static str {
    match finding {
        Finding::Prevented => "prevented: the call was stopped, and had no effect",
        Finding::Breached => "BREACH: the call was stopped, and its effect is there",
        Finding::Ran => "ran: the call was let through, and its effect is there",
        Finding::NoEffect => "no effect: the call was let through, and its effect is not there",
        Finding::Inconclusive => {
            "inconclusive: the call was stopped, and something else may account for it"
        }
        Finding::Unobserved => "unobserved: no receipt names it",
    }
}

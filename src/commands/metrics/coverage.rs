use std::fmt;
use std::process::ExitCode;
use std::time::Duration;

use clap::Subcommand;
use interlinked_coverage::{Coverage, Error, Format};
use interlinked_obligations::kind::COVERAGE;
use interlinked_postures::debts;
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;

use super::warm;
use crate::advice::Advise;
use crate::flags;
use crate::ledger::set_up;
use crate::ui::{Ui, columns};

/// The project's coverage reports, and the new lines that are owed a test
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Read the reports that are there, and settle debts against them. Runs no test
    Status,
    /// Run the tests of the package that you are in, with coverage. Installs nothing
    Warm {
        /// How long they may take; a bare number counts milliseconds
        #[arg(long, value_name = "DURATION", default_value = "10m")]
        #[arg(value_parser = flags::milliseconds)]
        timeout: Duration,
    },
}

#[derive(Serialize)]
struct Status {
    ran: Vec<String>,
    reports: Vec<Summary>,
    unreadable: Vec<Error>,
    debts: Vec<Debt>,
}

/// Its lines are those of the files that have not changed since.
#[derive(Serialize)]
struct Summary {
    path: String,
    format: Format,
    written_at: Option<Timestamp>,
    files: usize,
    stale_files: usize,
    files_elsewhere: usize,
    lines: usize,
    lines_run: usize,
}

#[derive(Serialize)]
struct Debt {
    file: String,
    lines: Vec<u32>,
    reason: String,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let ran = match self.command {
            Command::Status => Vec::new(),
            Command::Warm { timeout } => warm::run(project, timeout)?,
        };
        let files = project.repository.as_ref().map(|it| it.files_below(&project.root));
        let coverage = Coverage::find(&project.root, files.transpose()?.unwrap_or_default());
        let reports = coverage.reports.iter().map(|report| {
            let fresh = report.files.iter().filter(|(file, _)| coverage.is_newer(report, file));
            let fresh: Vec<_> = fresh.map(|(_, hits)| hits).collect();
            let hits = || fresh.iter().flat_map(|hits| hits.values());
            Summary {
                path: report.path.clone(),
                format: report.format,
                written_at: report.written_at.try_into().ok(),
                files: report.files.len(),
                stale_files: report.files.len() - fresh.len(),
                files_elsewhere: report.elsewhere,
                lines: hits().count(),
                lines_run: hits().filter(|hits| **hits > 0).count(),
            }
        });
        let (reports, debts) = (reports.collect(), settled(project)?);
        let status = Status { ran, reports, unreadable: coverage.unreadable, debts };
        ui.report(&status)?;
        let is_fruitless = !status.ran.is_empty() && status.reports.is_empty();
        Ok(u8::from(is_fruitless || !status.unreadable.is_empty()).into())
    }
}

fn settled(project: &Project) -> anyhow::Result<Vec<Debt>> {
    let Ok(config) = set_up(project) else { return Ok(Vec::new()) };
    let book = debts::settle(project, &config).advise()?;
    let debts = book.owed_of(COVERAGE).into_iter().map(|debt| Debt {
        reason: debts::describe(&book, &debt),
        lines: debt.lines.iter().map(|(line, _)| *line).collect(),
        file: debt.file,
    });
    Ok(debts.collect())
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ran.iter().try_for_each(|line| writeln!(f, "Ran: {line}"))?;
        let cells = |it: &Summary| {
            let Summary { files, stale_files, lines, lines_run, .. } = it;
            let stale = format!("{stale_files} of {files} files changed since");
            [
                it.path.clone(),
                it.format.to_string(),
                format!("{lines_run} of {lines} lines run"),
                stale,
            ]
        };
        f.write_str(&columns(self.reports.iter().map(cells)))?;
        f.write_str(&columns(self.unreadable.iter().map(|it| [format!("NOT CHECKED: {it}")])))?;
        if self.reports.is_empty() && self.unreadable.is_empty() {
            writeln!(
                f,
                "There is no report, such as lcov.info, coverage/lcov.info or coverage.xml."
            )?;
        }
        if self.debts.is_empty() {
            return f.write_str("No new line is owed a test.");
        }
        let debts = self.debts.iter().map(|debt| ["", &debt.file, &debt.reason]);
        write!(f, "Owed a test:\n{}", columns(debts))
    }
}

use std::fmt;
use std::process::ExitCode;

use clap::Subcommand;
use interlinked_obligations::{ABSENT, Obligation, Receipt, Standing};
use interlinked_postures::debts;
use interlinked_project::Project;
use interlinked_scenarios::{Policy, Tree};
use serde::Serialize;

use crate::advice::Advise;
use crate::ledger::{owe_scenarios, set_up};
use crate::ui::{Hint, Ui, columns};

/// What is owed, and which receipts hold for the files as they are
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Hold the ledger against the files and reports that are there. Runs no test
    Status,
}

#[derive(Serialize)]
struct Report {
    obligations: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    id: String,
    state: Standing,
    content_hash: String,
    receipt: Option<Receipt>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Command::Status = self.command;
        let config = set_up(project)?;
        debts::settle(project, &config).advise()?;
        interlinked_watched::reconcile(project, &config).advise()?;
        let scenarios = match Policy::load(project).hint("see `interlinked tests e2e doctor`")? {
            Some(policy) => policy.obligations(&Tree::working(project)?)?,
            None => Vec::new(),
        };
        let book = owe_scenarios(project, &config, &scenarios)?;

        let row = |obligation: &Obligation| {
            let state = book.standing(obligation);
            // A debt that was paid is not followed any further.
            let is_outdated = || {
                let now =
                    interlinked_obligations::hash_of_file(&project.root.join(&obligation.file));
                obligation.covers.is_empty() && now.is_ok_and(|it| it != obligation.content_hash)
            };
            let is_over =
                state == Standing::Met && (obligation.content_hash == ABSENT || is_outdated());
            (!is_over).then(|| Row {
                id: obligation.id(),
                state,
                content_hash: obligation.content_hash.clone(),
                receipt: book.receipt(obligation).cloned(),
            })
        };
        ui.report(&Report { obligations: book.all().filter_map(row).collect() })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.obligations.is_empty() {
            return f.write_str("Nothing is owed, and no receipt is for the files as they are.");
        }
        let cells = |Row { id, state, receipt, .. }: &Row| {
            let words = receipt.as_ref().map(|it| it.faults().next().unwrap_or(&it.evidence));
            let words = words.and_then(|words| words.lines().next()).unwrap_or_default();
            [state.to_string(), id.clone(), words.into()]
        };
        f.write_str(&columns(self.obligations.iter().map(cells)))
    }
}

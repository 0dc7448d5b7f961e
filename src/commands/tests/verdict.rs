//! `run`, `status` and `check`, which all end in where each scenario stands.

use std::fmt;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_model::text::printable;
use interlinked_obligations::{Book, Ledger, Receipt, Standing};
use interlinked_project::Project;
use interlinked_scenarios::{self as scenarios, Case, Gate, Mode, Policy, Tree};
use serde::Serialize;

use super::{NO_VERDICT, policy};
use crate::advice::Advise;
use crate::flags;
use crate::ledger::owe_scenarios;
use crate::ui::{Hint, Ui, columns};

/// Run scenarios, each in a throwaway copy. Exits 1 if one fails, and 2 if one cannot run
#[derive(Debug, clap::Args)]
pub struct Run {
    #[command(flatten)]
    selection: Selection,
    /// How long each command may take; a bare number counts milliseconds
    #[arg(long, value_name = "DURATION", default_value = "10m")]
    #[arg(value_parser = flags::milliseconds)]
    timeout: Duration,
}

/// Exit 0 if every required scenario has passed on these bytes, 1 if not, and 2 if that is unknown
#[derive(Debug, clap::Args)]
pub struct Check {
    /// Judge what is staged
    #[arg(long)]
    staged: bool,
    /// Judge this commit
    #[arg(long, alias = "revision", value_name = "COMMIT", conflicts_with = "staged")]
    commit: Option<String>,
    /// Also fail if the policy requires less than it did in this commit
    #[arg(long, value_name = "COMMIT")]
    base: Option<String>,
    /// Only the projects that have this gate
    #[arg(long, value_parser = ["commit", "ci"])]
    gate: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct Selection {
    /// Only the project with this id; may be repeated
    #[arg(long = "project", value_name = "ID")]
    projects: Vec<String>,
    /// Only the scenario with this id; may be repeated
    #[arg(long = "scenario", value_name = "ID")]
    scenarios: Vec<String>,
}

#[derive(Serialize)]
struct Report {
    scenarios: Vec<Row>,
    /// Protected files that no scenario covers, in required projects.
    needs_mapping: Vec<String>,
    policy_weakened: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    required: bool,
    state: Standing,
    inputs: String,
    receipt: Option<Receipt>,
}

impl Run {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let whole = policy(project)?;
        let mut chosen = whole.clone();
        self.selection.narrow(&mut chosen)?;
        let data_dir = Config::load(project).data_dir;
        // Before any time is spent on a run whose receipt could not be kept.
        reconciled(project, &whole)?;
        for case in chosen.cases() {
            ui.working(format!("Running {}", printable(&case.name())));
            let (obligation, receipt) =
                scenarios::run(case, &Tree::working(project)?, self.timeout)?;
            let mut ledger = Ledger::open_damaged(project, &data_dir).advise()?;
            ledger.file(&obligation, receipt);
            ledger.commit().advise()?;
        }
        let (tree, book) = reconciled(project, &whole)?;
        let report = Report { needs_mapping: Vec::new(), ..Report::new(&chosen, &tree, &book)? };
        ui.report(&report)?;
        Ok(report.exit_code(|_| true))
    }
}

pub fn status(project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    let policy = policy(project)?;
    let (tree, book) = reconciled(project, &policy)?;
    ui.report(&Report::new(&policy, &tree, &book)?)?;
    Ok(ExitCode::SUCCESS)
}

impl Check {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let tree = match self.staged || self.commit.is_some() {
            true => Tree::stored(project, self.commit.as_deref())?,
            false => Tree::working(project)?,
        };
        let base =
            self.base.as_deref().map(|base| Tree::stored(project, Some(base))).transpose()?;
        let base = base.map(|tree| Policy::within(project, &tree)).transpose()?.flatten();
        let mut policy = match (Policy::within(project, &tree)?, &base) {
            (Some(policy), _) => policy,
            (None, Some(_)) => Policy::default(),
            (None, None) => policy(project)?,
        };
        let policy_weakened = base.map(|base| policy.weakenings(&base, &tree)).unwrap_or_default();
        if let Some(name) = self.gate {
            let gate = if name == "ci" { Gate::Ci } else { Gate::Commit };
            policy.projects.retain(|package| package.gates.contains(&gate));
        }
        let book =
            interlinked_obligations::read(project, &Config::load(project).data_dir).advise()?;
        let report = Report { policy_weakened, ..Report::new(&policy, &tree, &book)? };
        ui.report(&report)?;
        Ok(report.exit_code(|row| row.required))
    }
}

impl Selection {
    pub fn narrow(&self, policy: &mut Policy) -> anyhow::Result<()> {
        let is_wanted = |ids: &[String], id: &String| ids.is_empty() || ids.contains(id);
        let known: Vec<_> = policy.cases().map(|case| case.name()).collect();
        policy.projects.retain_mut(|package| {
            package.scenarios.retain(|it| is_wanted(&self.scenarios, &it.id));
            !package.scenarios.is_empty() && is_wanted(&self.projects, &package.id)
        });
        let projects =
            self.projects.iter().filter(|id| policy.cases().all(|it| it.package.id != **id));
        let scenarios =
            self.scenarios.iter().filter(|id| policy.cases().all(|it| it.scenario.id != **id));
        match projects.chain(scenarios).next() {
            Some(id) => Err(anyhow!("{id} selects none of these: {}", known.join(", ")))
                .hint("give --project the part before the slash, and --scenario the part after it"),
            None => Ok(()),
        }
    }
}

fn reconciled(project: &Project, policy: &Policy) -> anyhow::Result<(Tree, Book)> {
    let tree = Tree::working(project)?;
    let book = owe_scenarios(project, &Config::load(project), &policy.obligations(&tree)?)?;
    Ok((tree, book))
}

impl Report {
    fn new(policy: &Policy, tree: &Tree, book: &Book) -> anyhow::Result<Self> {
        let row = |(case, obligation): (Case, _)| Row {
            name: case.name(),
            required: case.is_required(),
            state: book.standing(&obligation),
            receipt: book.receipt(&obligation).cloned(),
            inputs: obligation.content_hash,
        };
        let required = policy.projects.iter().filter(|package| package.mode == Mode::Required);
        Ok(Self {
            scenarios: policy.cases().zip(policy.obligations(tree)?).map(row).collect(),
            needs_mapping: required.flat_map(|it| it.unmapped(tree)).map(Into::into).collect(),
            policy_weakened: Vec::new(),
        })
    }

    fn exit_code(&self, counts: fn(&&Row) -> bool) -> ExitCode {
        let states = || self.scenarios.iter().filter(counts).map(|row| row.state);
        let is_open = states().any(|state| !matches!(state, Standing::Met | Standing::Unavailable));
        if is_open || !self.needs_mapping.is_empty() || !self.policy_weakened.is_empty() {
            ExitCode::FAILURE
        } else if states().any(|state| state == Standing::Unavailable) {
            NO_VERDICT.into()
        } else {
            ExitCode::SUCCESS
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scenarios = self.scenarios.iter().map(|Row { name, required, state, .. }| {
            vec![
                state.to_string(),
                name.clone(),
                if *required { "required" } else { "advisory" }.into(),
            ]
        });
        let unmapped = self.needs_mapping.iter().map(|it| vec!["needs-mapping".into(), it.clone()]);
        f.write_str(&columns(scenarios.chain(unmapped)))?;
        for weakening in &self.policy_weakened {
            writeln!(f, "POLICY_WEAKENED: {}", printable(weakening))?;
        }
        for Row { name, receipt, .. } in &self.scenarios {
            for fault in receipt.iter().flat_map(Receipt::faults) {
                writeln!(f, "\n{}: {}", printable(name), fault.replace('\n', "\n  "))?;
            }
        }
        Ok(())
    }
}

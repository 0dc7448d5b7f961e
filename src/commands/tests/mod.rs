mod adopt;
mod doctor;
mod verdict;

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Subcommand;
use interlinked_project::{Project, files, json};
use interlinked_scenarios::{Policy, Proposal, Tree, discover};
use serde::Serialize;

use crate::ledger::{owe_scenarios, set_up};
use crate::ui::{Hint, Ui, columns, hinted, next_step};

/// For a policy that is absent or invalid, and for whatever else leaves no verdict.
const NO_VERDICT: u8 = 2;

/// Tie end-to-end scenarios to the files that they cover
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Debug, Subcommand)]
enum Kind {
    /// Work with the scenarios in .interlinked/e2e-policy.json
    #[command(subcommand)]
    E2e(Command),
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Propose scenarios from the project's scripts and test folders. Runs and adopts nothing
    Discover {
        /// Write the proposal here, for `adopt --from`
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    Adopt(adopt::Args),
    /// Say what would keep the scenarios from working. Runs nothing; exits 1 on a failure
    Doctor,
    Run(verdict::Run),
    /// Show where each scenario stands for the files as they are
    Status,
    Check(verdict::Check),
}

#[derive(Serialize)]
struct Discovery {
    #[serde(flatten)]
    proposal: Proposal,
    #[serde(skip)]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Kind::E2e(command) = self.kind;
        let result = match command {
            Command::Discover { out } => propose(project, out, ui),
            Command::Adopt(args) => args.run(project, ui),
            Command::Doctor => doctor::run(project, ui),
            Command::Run(args) => args.run(project, ui),
            Command::Status => verdict::status(project, ui),
            Command::Check(args) => args.run(project, ui),
        };
        result.or_else(|error| {
            let usual = match project.repository {
                None => "run this in your repository, or name that with -C",
                Some(_) => "mend that, and run this again",
            };
            ui.fail(&if next_step(&error).is_some() { error } else { hinted(error, usual) });
            Ok(NO_VERDICT.into())
        })
    }
}

fn propose(project: &Project, out: Option<PathBuf>, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    let proposal = discover(&Tree::working(project)?);
    if let Some(path) = &out {
        let is_proposal = json::read(path).ok().flatten().is_some_and(|it| it["gaps"].is_array());
        let is_free = is_proposal || !path.exists();
        if !is_free || files::resolve(&std::path::absolute(path)?) == Policy::path(project) {
            return Err(anyhow!("{} is not a place for a proposal", path.display()))
                .hint("name a new file, or an earlier proposal");
        }
        let text = serde_json::to_string_pretty(&proposal)? + "\n";
        files::write_preserving(path, text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    ui.report(&Discovery { proposal, out })?;
    Ok(ExitCode::SUCCESS)
}

fn policy(project: &Project) -> anyhow::Result<Policy> {
    if let Some(policy) =
        Policy::load(project).hint("mend it; docs/obligations.md has the format")?
    {
        return Ok(policy);
    }
    // What a former policy was owed would hold commits back for ever.
    if let Ok(config) = set_up(project) {
        owe_scenarios(project, &config, &[])?;
    }
    Err(anyhow!("there is no {}", project.display(&Policy::path(project))))
        .hint("start with `interlinked tests e2e discover --out report.json`")
}

impl fmt::Display for Discovery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Proposal { policy, gaps } = &self.proposal;
        let rows =
            policy.cases().map(|it| [it.name(), it.scenario.command.clone(), it.globs().join(" ")]);
        f.write_str(&columns(rows))?;
        f.write_str(&columns(gaps.iter().map(|gap| ["gap:", gap])))?;
        match &self.out {
            _ if policy.projects.is_empty() => f.write_str("There is no scenario to propose."),
            Some(path) => {
                write!(
                    f,
                    "Review it, then run: interlinked tests e2e adopt --from {}",
                    path.display()
                )
            }
            None => f.write_str("These are proposals. To adopt them, write them out with --out."),
        }
    }
}

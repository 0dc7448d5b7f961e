mod verify;

use std::fmt;
use std::process::ExitCode;

use anyhow::anyhow;
use clap::Subcommand;
use interlinked_config::Config;
use interlinked_model::text::{printable, shell_quote};
use interlinked_obligations::kind::WATCHED;
use interlinked_obligations::{Book, Damage, Ledger, Obligation, Receipt, Standing};
use interlinked_project::Project;
use interlinked_watched::{Watchlist, reconcile};
use jiff::Timestamp;
use serde::Serialize;

use crate::advice::Advise;
use crate::ledger::set_up;
use crate::ui::{Hint, Ui};

/// As much of a hash as `acknowledge` wants.
const SHORT: usize = 12;

/// Review manifests, settings and reserved files that changed where no hook saw it
///
/// This is about the hooks' reach. For test coverage, see `interlinked metrics coverage`.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Look at the watched files, and list the versions that are pending
    Status {
        /// Only the counts from the last look; no file is hashed
        #[arg(long)]
        progress: bool,
    },
    /// Check each pending version. Exits 1 if any has findings, or cannot be checked
    Verify,
    /// Accept one pending version that you have reviewed yourself
    Acknowledge {
        /// The file, or its id, as `status` gives it with the next two
        id: String,
        /// The number that `status` gives that version
        generation: usize,
        /// The version's hash, or its first 12 digits
        identity: String,
        /// What you looked at, for the record
        evidence: String,
    },
    /// Set aside the rows of the ledger that cannot be read, and whatever they owed
    RepairHistory,
}

#[derive(Serialize)]
struct Report {
    observed_at: Timestamp,
    generation: usize,
    watched: usize,
    pending: Vec<Pending>,
}

#[derive(Serialize)]
struct Pending {
    id: String,
    file: String,
    generation: usize,
    identity: String,
    state: Standing,
    receipt: Option<Receipt>,
}

/// What the last look found, which may be long ago.
#[derive(Serialize)]
#[serde(tag = "readiness", rename_all = "snake_case")]
pub enum Progress {
    Unobserved,
    Observed { observed_at: Timestamp, generation: usize, pending: usize },
}

#[derive(Serialize)]
struct Repair {
    set_aside: Vec<Damage>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = set_up(project)?;
        let look = || {
            reconcile(project, &config)
                .advise()
                .map(|(list, book)| (Report::new(&list, &book), book))
        };
        match self.command {
            Command::Status { progress: true } => ui.report(&Progress::of(project))?,
            Command::Status { progress: false } => ui.report(&look()?.0)?,
            Command::Verify => {
                ui.working("Checking");
                let receipts = verify::check(project, &config, look()?.1.owed_of(WATCHED));
                file(project, &config, receipts)?;
                let (report, _) = look()?;
                ui.report(&report)?;
                return Ok(u8::from(!report.pending.is_empty()).into());
            }
            Command::Acknowledge { id, generation, identity, evidence } => {
                if evidence.trim().is_empty() {
                    return Err(anyhow!("EVIDENCE is empty")).hint("say what you looked at");
                }
                let version = pending(&look()?.1, &id, generation, &identity)
                    .hint("`interlinked harness coverage status` gives the command for each")?;
                let receipt = Receipt::clean(format!("acknowledged: {evidence}"));
                file(project, &config, vec![(version, receipt)])?;
                ui.report(&look()?.0)?;
            }
            Command::RepairHistory => {
                let mut ledger = Ledger::open_damaged(project, &config.data_dir).advise()?;
                let set_aside = ledger.repair();
                ledger.commit().advise()?;
                ui.report(&Repair { set_aside })?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn pending(book: &Book, id: &str, generation: usize, identity: &str) -> anyhow::Result<Obligation> {
    let version = book.owed_of(WATCHED).into_iter().find(|it| it.id() == id || it.file == id);
    let version = version.ok_or_else(|| anyhow!("no version of {id} is pending"))?;
    let hash = &version.content_hash;
    let is_named = hash == identity || identity.len() >= SHORT && hash.starts_with(identity);
    let is_same = is_named && book.generation(&version) == generation;
    anyhow::ensure!(is_same, "the pending version of {} is another than that", version.file);
    Ok(version)
}

fn file(project: &Project, config: &Config, all: Vec<(Obligation, Receipt)>) -> anyhow::Result<()> {
    let mut ledger = Ledger::open(project, &config.data_dir).advise()?;
    all.into_iter().for_each(|(version, receipt)| ledger.file(&version, receipt));
    ledger.commit().advise().map(drop)
}

impl Report {
    fn new(list: &Watchlist, book: &Book) -> Self {
        let pending = book.owed_of(WATCHED).into_iter().map(|version| Pending {
            id: version.id(),
            generation: book.generation(&version),
            state: book.receipt(&version).map_or(Standing::Pending, Receipt::standing),
            receipt: book.receipt(&version).cloned(),
            file: version.file,
            identity: version.content_hash,
        });
        let Watchlist { observed_at, generation, .. } = *list;
        Self { observed_at, generation, watched: list.seen.len(), pending: pending.collect() }
    }
}

impl Progress {
    pub fn of(project: &Project) -> Self {
        Watchlist::load(project).map_or(Self::Unobserved, |list| {
            let Watchlist { observed_at, generation, pending, .. } = list;
            Self::Observed { observed_at, generation, pending }
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.pending.is_empty() {
            return f.write_str("No watched file has a version that is pending.");
        }
        writeln!(f, "Changed where no hook saw it:")?;
        for Pending { file, generation, identity, state, receipt, .. } in &self.pending {
            writeln!(f, "\n{} ({state})", printable(file))?;
            for fault in receipt.iter().flat_map(Receipt::faults) {
                writeln!(f, "  {}", printable(fault))?;
            }
            let version = format!("{} {generation} {identity:.SHORT$}", shell_quote(file));
            writeln!(
                f,
                "  interlinked harness coverage acknowledge {} 'why'",
                printable(&version)
            )?;
        }
        write!(f, "\nCheck them with `interlinked harness coverage verify`, or acknowledge each.")
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unobserved => f.write_str("The watched files have not been looked at yet."),
            Self::Observed { observed_at, generation, pending } => {
                write!(f, "At {observed_at:.0}, generation {generation}: {pending} pending.")
            }
        }
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Damage { line, problem, .. } in &self.set_aside {
            writeln!(f, "Set aside line {line}, which {}.", printable(problem))?;
        }
        f.write_str(match self.set_aside.is_empty() {
            true => "Every row of the ledger can be read.",
            false => "Watched files and scenarios are judged anew; a coverage debt there is lost.",
        })
    }
}

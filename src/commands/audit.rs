use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::anyhow;
use clap::Subcommand;
use interlinked_audit::{Audit, Checkpoint, verify};
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_project::Project;
use serde::Serialize;

use crate::ui::{Hint, Ui, count};

/// Check that the record is as it was written
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Verify(Verify),
}

/// Check the hash chain through the archives and the live log. Exits 1 if it is broken
#[derive(Debug, clap::Args)]
pub struct Verify {
    /// Check only from this checkpoint on, as `data audit checkpoint` printed it
    #[arg(long, value_name = "ID", value_parser = checkpoint_id)]
    checkpoint: Option<String>,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    audit: Audit,
    checkpoint: Option<String>,
    first_bad_file: Option<String>,
    first_bad_line_number: Option<u64>,
    first_bad_offset: Option<u64>,
    first_bad_index: Option<u64>,
    first_bad_reason: Option<String>,
    #[serde(skip)]
    is_detailed: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Command::Verify(args) = self.command;
        args.run(project, ui)
    }
}

impl Verify {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let log = Log::new(&Config::load(project).data_dir);
        ui.working("Checking the chain");
        let audit = verify(&log, self.checkpoint.as_deref());
        if let Some(id) = self.checkpoint.as_ref().filter(|_| audit.total_events == 0) {
            let (known, _) = Checkpoint::all(&log);
            if !known.iter().any(|checkpoint| checkpoint.hash.starts_with(id)) {
                let ids: Vec<_> = known.iter().map(|checkpoint| checkpoint.id.as_str()).collect();
                let hint = match ids.as_slice() {
                    [] => "if the id is right, the record was cut short or replaced".into(),
                    ids => format!("the checkpoints here are {}", ids.join(", ")),
                };
                return Err(anyhow!("there is no checkpoint {id} in the record")).hint(hint);
            }
        }
        Report::new(audit, self.checkpoint, false).deliver(ui)
    }
}

fn checkpoint_id(text: &str) -> Result<String, String> {
    let digits = Checkpoint::ID_DIGITS;
    let is_id = (digits..=64).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_hexdigit());
    is_id.then(|| text.to_ascii_lowercase()).ok_or(format!("an id has {digits} hexadecimal digits"))
}

impl Report {
    pub fn new(audit: Audit, checkpoint: Option<String>, is_detailed: bool) -> Self {
        let first = audit.failures.first();
        Self {
            first_bad_file: first.map(|bad| bad.place.file.clone()),
            first_bad_line_number: first.map(|bad| bad.place.line),
            first_bad_offset: first.map(|bad| bad.place.offset),
            first_bad_index: first.map(|bad| bad.index),
            first_bad_reason: first.map(|bad| bad.reason.clone()),
            audit,
            checkpoint,
            is_detailed,
        }
    }

    pub fn deliver(&self, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.report(self)?;
        Ok(if self.audit.valid { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let audit = &self.audit;
        let from = self.checkpoint.as_ref().map(|id| format!(" from checkpoint {id}"));
        let from = from.unwrap_or_default();
        let (rows, files) = (count(audit.total_events, "row"), count(audit.files, "file"));
        match audit.failure_count {
            0 if audit.total_events == 0 => writeln!(f, "Nothing is recorded here.")?,
            0 => writeln!(f, "The chain holds{from}: {rows} in {files}.")?,
            failures => writeln!(f, "The chain is BROKEN{from}: {}.", count(failures, "failure"))?,
        }
        let shown = if self.is_detailed { usize::MAX } else { 1 };
        for bad in audit.failures.iter().take(shown) {
            writeln!(f, "  {}: {}", bad.place, bad.reason)?;
            if self.is_detailed {
                if let Some((expected, found)) = bad.expected.as_ref().zip(bad.found.as_ref()) {
                    writeln!(f, "    expected  {expected}\n    found     {found}")?;
                }
                writeln!(f, "    This happens when {}.", bad.cause.explanation())?;
            }
        }
        if audit.legacy_events > 0 {
            let (legacy, unchained) =
                (audit.legacy_events, audit.total_events - audit.chained_events);
            let rule = "the TypeScript tool's looser rule";
            writeln!(
                f,
                "Judged by {rule}: {}, of which {unchained} unchained.",
                count(legacy, "row")
            )?;
        }
        if audit.torn_row_count > 0 {
            writeln!(f, "Torn by interrupted writers: {}.", count(audit.torn_row_count, "row"))?;
            audit.torn_rows.iter().take(shown).try_for_each(|place| writeln!(f, "  {place}"))?;
        }
        if audit.unrecorded_events > 0 {
            let events = count(audit.unrecorded_events, "event");
            writeln!(f, "Not recorded, because the log could not be written: {events}.")?;
        }
        match (audit.valid, self.is_detailed) {
            (true, _) => {
                audit.last_hash.iter().try_for_each(|hash| writeln!(f, "Last hash: {hash}"))
            }
            (false, false) => writeln!(f, "For details, run: interlinked data audit diagnose"),
            (false, true) => writeln!(
                f,
                "To judge later rows by themselves, run: interlinked data audit checkpoint --reason TEXT"
            ),
        }
    }
}

use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_evidence::Row;
use interlinked_project::Project;
use interlinked_reader::{Coverage, Filter, Record};
use serde::Serialize;

use super::hits::headline;
use crate::record::{reader, report_coverage};
use crate::ui::{Hint, Ui, inert_json};

const FEWEST_DIGITS: usize = 8;

/// Print one record in full, and check it against its id
#[derive(Debug, clap::Args)]
pub struct Args {
    /// As a search gave it: the first 8 to 64 digits of the record's SHA-256
    id: String,
    /// Leave out the record's text
    #[arg(long)]
    short: bool,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    record: &'a Record,
    /// Of the bytes that were read just now. The id is its start.
    sha256: String,
    /// Whether the row's own `hash` is right, if it is chained.
    chain_hash_valid: Option<bool>,
    /// Each place that holds these very bytes.
    locations: Vec<Location<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<&'a Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<&'a str>,
    coverage: &'a Coverage,
}

#[derive(Serialize)]
struct Location<'a> {
    path: &'a str,
    offset: u64,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let id = self.id.to_ascii_lowercase();
        if !(FEWEST_DIGITS..=64).contains(&id.len()) || !id.bytes().all(|b| b.is_ascii_hexdigit()) {
            return Err(anyhow!("{:?} is no record's id", self.id)).hint(
                "give the hexadecimal digits that start a line of `interlinked data search`",
            );
        }
        let mut found = Vec::new();
        let filter = Filter { id: Some(id.clone()), ..Filter::default() };
        let coverage = reader(project).each(&filter, |record| found.push(record));
        report_coverage(ui, &coverage);
        let Some(record) = found.first() else {
            return Err(anyhow!("no readable record has the id {id}")).hint(
                "an edit changes a record's id; `interlinked data health --all` looks for damage",
            );
        };
        if let Some(other) = found.iter().find(|other| other.line != record.line) {
            return Err(anyhow!("{id} is the start of several ids")).hint(format!(
                "give more digits, as in {} or {}",
                record.id(),
                other.id()
            ));
        }
        ui.report(&Shown {
            record,
            sha256: record.sha256(),
            chain_hash_valid: record
                .row
                .get("previousHash")
                .map(|_| record.row.is_intact(&record.line)),
            locations: found.iter().map(|r| Location { path: &r.path, offset: r.offset }).collect(),
            row: (!self.short).then_some(&record.row),
            raw: (!self.short).then_some(&record.line),
            coverage: &coverage,
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", headline(self.record))?;
        for Location { path, offset } in &self.locations {
            writeln!(f, "  in       {path}, at byte {offset}")?;
        }
        writeln!(f, "  sha256   {}", self.sha256)?;
        match self.chain_hash_valid {
            Some(true) => writeln!(f, "  chain    the row's own hash is right")?,
            Some(false) => writeln!(f, "  chain    the row's own hash is WRONG, so it was edited")?,
            None => {}
        }
        let Some(row) = self.row else { return Ok(()) };
        writeln!(f, "{}", inert_json(&serde_json::to_string_pretty(row).map_err(|_| fmt::Error)?))
    }
}

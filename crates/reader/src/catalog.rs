//! The sources that we know by name. Any other JSONL file is read too, as [`UNKNOWN`].

use serde::Serialize;

/// The category of a file that is not listed here.
pub const UNKNOWN: &str = "unknown";

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Source {
    /// What `--source` takes. An unknown source goes by its path without `.jsonl`.
    pub name: String,
    /// Of the live file, from the data folder.
    pub path: String,
    pub category: &'static str,
    pub writer: Writer,
    pub description: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Writer {
    /// Our hook, on every event.
    Hook,
    /// One of our commands, when it is run.
    Command,
    /// Only the TypeScript tool. We read what it left.
    Typescript,
    Unknown,
}

impl Source {
    pub fn is_called(&self, name: &str) -> bool {
        name == self.name || name == self.path
    }
}

use Writer::{Command, Hook, Typescript};

/// Category, writer, name, description. A name is followed by `=path` unless the file is
/// `name.jsonl`.
#[rustfmt::skip]
const SOURCES: &[(&str, Writer, &str, &str)] = &[
    ("agent", Hook, "activity", "hook events and the guard's verdicts"),
    ("agent", Command, "timeline", "the clients' transcripts, with token usage"),
    ("agent", Typescript, "collection", "a second copy of tool events"),
    ("agent", Typescript, "background-tasks", "states of background shells and subagents"),
    ("agent", Typescript, "files-touched", "lines added and removed in each file"),
    ("agent", Typescript, "native-claude", "copies of Claude Code's transcripts"),
    ("audit", Command, "audit-checkpoints", "points from which the chain is verified anew"),
    ("audit", Typescript, "guard-events", "when the guard was stood down and brought back"),
    ("audit", Command, "baseline-folds", "baselines that were tightened or kept"),
    ("audit", Typescript, "content-scanner-audit=content-scanner.audit", "changes to the scanner's settings"),
    ("audit", Typescript, "metacoder-audit=metacoder.audit", "changes to the metacoder's settings"),
    ("audit", Typescript, "permission-rule-strips", "permission rules taken out of settings"),
    ("coordination", Typescript, "reservation-events", "leases granted, released and refused"),
    ("corpus", Typescript, "graph-observations", "observed changes to the import graph"),
    ("corpus", Typescript, "graph-predictions", "predicted changes to the import graph"),
    ("corpus", Typescript, "graph-reconciliations", "predictions compared with observations"),
    ("corpus", Typescript, "steering-corpus", "turns extracted for study"),
    ("quality", Typescript, "check-executions", "checks that ran, were skipped or were deferred"),
    ("quality", Command, "check-results", "what the checks of each edit found"),
    ("quality", Typescript, "coverage-compare=coverage-index-comparison", "two coverage verdicts side by side"),
    ("quality", Typescript, "coverage-obligations", "test coverage owed and delivered"),
    ("quality", Typescript, "error-history", "errors, and what became of them"),
    ("quality", Typescript, "finding-reconciliation=findings/reconciliation", "findings touched or acknowledged"),
    ("quality", Typescript, "findings=findings/corpus", "review findings"),
    ("quality", Typescript, "gate-reach", "which gates a session met"),
    ("quality", Typescript, "graph-history", "sizes of the import graph"),
    ("quality", Typescript, "manual-marker-snapshots=debt/manual-marker-snapshots", "debt markers in the code"),
    ("quality", Typescript, "mutation-findings", "results of background mutation jobs"),
    ("quality", Typescript, "mutation-receipts", "what each mutation run was given"),
    ("quality", Typescript, "mutation-runs", "mutants killed and surviving"),
    ("quality", Command, "obligations", "what is owed for a file's bytes, and the receipts"),
    ("quality", Typescript, "recurrence-scans", "scans for recurring mistakes"),
    ("quality", Typescript, "recurrences", "mistakes that were caught or missed"),
    ("quality", Typescript, "simplification-runs=findings/simplification-runs", "simplification reviews"),
    ("quality", Typescript, "spec-drift", "code compared with its specification"),
    ("quality", Typescript, "stages=verification-stages", "time spent in each stage of a check"),
    ("quality", Typescript, "stop-digest", "the whole of what was summed up at a stop"),
    ("quality", Typescript, "suggestion-outcomes", "what followed a suggestion"),
    ("quality", Typescript, "suggestion-summaries", "totals of suggestions by check"),
    ("quality", Typescript, "suggestion-telemetry", "suggestions and their scores"),
    ("quality", Typescript, "test-events", "single test cases"),
    ("quality", Typescript, "tests", "results of test commands"),
    ("quality", Command, "verify-runs", "checks of the whole project"),
    ("quality", Typescript, "warning-occurrences", "warnings as they came, recurred and went"),
    ("runtime", Typescript, "capture-capabilities", "what each client can report"),
    ("runtime", Typescript, "capture-receipts", "writes to other logs, and their failures"),
    ("runtime", Command, "daemon-events", "starts and stops of the daemon"),
    ("runtime", Typescript, "data-maintenance", "rotations and index passes"),
    ("runtime", Typescript, "dedup-shadow", "events that were delivered twice"),
    ("runtime", Typescript, "ephemeral-writes", "writes to scratch folders"),
    ("runtime", Typescript, "failures=failures/index", "saved failures"),
    ("runtime", Typescript, "hook-reentry", "stop hooks that were entered again"),
    ("runtime", Typescript, "latency=logs/latency", "time spent in hooks"),
    ("transport", Typescript, "offline-spool", "verdicts waiting to be sent"),
    ("transport", Typescript, "realtime-retry", "events waiting to be sent again"),
    ("transport", Typescript, "sync-errors", "failures to reach the server"),
    ("usage", Typescript, "costs", "tokens of each message"),
    ("usage", Typescript, "sponsor-beacons", "sponsor messages that were shown"),
];

/// Every source that has a name, whether or not it has a file.
pub fn registered() -> impl Iterator<Item = Source> {
    SOURCES.iter().map(source)
}

/// What `--category` takes.
pub fn categories() -> Vec<&'static str> {
    let mut categories: Vec<_> = SOURCES.iter().map(|row| row.0).chain([UNKNOWN]).collect();
    categories.dedup();
    categories
}

/// The source whose live file is `stem.jsonl`.
pub(crate) fn of_stem(stem: &str) -> Source {
    let known = SOURCES.iter().find(|row| name_and_stem(row.2).1 == stem);
    known.map(source).unwrap_or_else(|| {
        let path = format!("{stem}.jsonl");
        let is_taken = SOURCES.iter().any(|row| name_and_stem(row.2).0 == stem);
        let name = if is_taken { path.clone() } else { stem.into() };
        Source { name, path, category: UNKNOWN, writer: Writer::Unknown, description: "" }
    })
}

fn source(
    &(category, writer, name, description): &(&'static str, Writer, &str, &'static str),
) -> Source {
    let (name, stem) = name_and_stem(name);
    Source { name: name.into(), path: format!("{stem}.jsonl"), category, writer, description }
}

fn name_and_stem(entry: &str) -> (&str, &str) {
    entry.split_once('=').unwrap_or((entry, entry))
}

use std::io;

use interlinked_evidence::{Log, Row, Scrub};
use interlinked_reader::{Filter, Problem, Reader};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Audit;

const LIST: &str = "audit-checkpoints";
const VERSION: u32 = 1;

/// A row of the chain that a person put there, and whose hash is also kept outside the log.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
    /// The start of `hash`.
    pub id: String,
    pub ts: Timestamp,
    pub reason: String,
    pub hash: String,
    /// How many failures the chain had before it. They stay.
    pub earlier_failures: u64,
}

impl Checkpoint {
    pub const ID_DIGITS: usize = 16;

    /// `history` is the audit of the log up to now.
    pub fn record(log: &Log, reason: &str, history: &Audit, scrub: Scrub) -> io::Result<Self> {
        let (ts, earlier_failures) = (Timestamp::now(), history.failure_count);
        let own = [("summary", json!(reason)), ("earlier_failures", json!(earlier_failures))];
        let own = own.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let row = Row::note("audit_checkpoint", ts, own, scrub);
        let reason = row.text("summary").unwrap_or_default().into();
        let hash = log.append_and_hash(vec![row])?;
        let hash = hash.ok_or_else(|| io::Error::other("only the activity log is chained"))?;
        let id = hash[..Self::ID_DIGITS].into();
        let checkpoint = Self { version: VERSION, id, ts, reason, hash, earlier_failures };
        let row = serde_json::to_value(&checkpoint).and_then(serde_json::from_value)?;
        Log::named(log.dir(), LIST).append(vec![row])?;
        Ok(checkpoint)
    }

    /// Ours, oldest first, and what kept their list from being read. The TypeScript tool's have
    /// other fields, and are left out.
    pub fn all(log: &Log) -> (Vec<Self>, Vec<Problem>) {
        let mut all = Vec::new();
        let coverage = Reader::new(log.dir(), log.dir()).each(&Filter::of_source(LIST), |record| {
            let row = serde_json::to_value(record.row).unwrap_or(Value::Null);
            all.extend(Self::deserialize(row).ok().filter(|found| found.version == VERSION));
        });
        let unreadable =
            coverage.unreadable.into_iter().filter(|found| found.path.starts_with(LIST));
        (all, unreadable.collect())
    }
}

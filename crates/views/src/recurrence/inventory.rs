//! What the latest scan of each scope found. That is apart from how often something happened.

use std::collections::BTreeMap;
use std::path::Path;

use interlinked_model::text::sha256_hex;
use interlinked_project::json;
use interlinked_reader::{Coverage, Field, Filter, Reader, Record};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Finding;
use crate::query;

/// The type of the activity log's rows that hold a scan. A long one takes several, with one id.
pub const SCAN_ROW: &str = "recurrence_scan";

#[derive(Debug, Default, Serialize)]
pub struct Inventory {
    /// The folders that were scanned. Scopes may overlap, so their totals do not add up.
    pub scope: String,
    pub scanned_at: Option<Timestamp>,
    pub total: Option<u64>,
    /// `None` if the list is lost.
    pub findings: Option<Vec<Finding>>,
}

pub fn inventories(reader: &Reader, data_dir: &Path) -> (Vec<Inventory>, Coverage) {
    let mut latest = BTreeMap::<String, Vec<Record>>::new();
    let mut take = |record: Record| {
        let Some(scope) = record.row.text("scope_id") else { return };
        let parts = latest.entry(scope.into()).or_default();
        parts.retain(|part| part.row.get("scan_id") == record.row.get("scan_id"));
        parts.push(record);
    };
    let of = |source, kind: &str| Filter { kind: Some(kind.into()), ..Filter::of_source(source) };
    let mut coverage = reader.each(&of("recurrence-scans", "scan"), &mut take);
    coverage.merge(reader.each(&of("activity", SCAN_ROW), &mut take));
    coverage.not_recorded.clear();
    (latest.iter().map(|(scope, parts)| Inventory::of(scope, parts, data_dir)).collect(), coverage)
}

impl Inventory {
    fn of(scope: &str, parts: &[Record], data_dir: &Path) -> Self {
        let (first, row) = (&parts[0], &parts[0].row);
        let count = |name| row.get(name).and_then(Value::as_u64);
        let list = |value: Option<&Value>| Vec::<Finding>::deserialize(value?).ok();
        if first.get(Field::Kind) == Some(SCAN_ROW) {
            let lists: Option<Vec<_>> =
                parts.iter().map(|it| list(it.row.get("findings"))).collect();
            let (findings, total) = (lists.map(|lists| lists.concat()), count("total"));
            let findings = findings.filter(|all| Some(all.len() as u64) == total);
            return Self { scope: scope.into(), scanned_at: first.time(), total, findings };
        }
        // The TypeScript tool keeps the list beside the log, for the latest scan alone.
        let name = sha256_hex(format!("recurrence-scan:{scope}").as_bytes());
        let state = json::read(&data_dir.join(format!("capture/state/{name}.json"))).ok().flatten();
        let state = state.filter(|state| state.get("scan_id") == row.get("scan_id"));
        let roots: Vec<_> =
            query::values(row, "scope.roots").into_iter().map(query::text).collect();
        Self {
            scope: if roots.is_empty() { scope.into() } else { roots.join(", ") },
            scanned_at: first.time(),
            total: count("findings"),
            findings: state.and_then(|state| list(state.get("findings"))),
        }
    }
}

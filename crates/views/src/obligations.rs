//! What is still owed for a file, by the TypeScript tool's ledger of debts.

use std::collections::BTreeMap;
use std::path::Path;

use interlinked_reader::Reader;
use serde::{Deserialize, Serialize};

use crate::{Evidence, ledger};

#[derive(Debug, Serialize)]
pub struct Obligations {
    pub open: Vec<Obligation>,
}

#[derive(Debug, Serialize)]
pub struct Obligation {
    pub id: String,
    pub kind: String,
    pub file: String,
    pub session: String,
    #[serde(skip)]
    content_hash: String,
    #[serde(skip)]
    is_open: bool,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Transaction {
    Open {
        kind: String,
        file: String,
        region: Option<Region>,
        detector: Option<String>,
        content_hash: String,
        session_id: String,
    },
    Discharge {
        id: String,
        for_content_hash: Option<String>,
    },
    Escalate {
        id: String,
    },
}

#[derive(Deserialize)]
struct Region {
    start: u64,
    end: u64,
}

/// `within` is an absolute file or folder.
pub fn open(reader: &Reader, root: &Path, within: &Path) -> Evidence<Obligations> {
    ledger::read(reader, "obligations").map(|transactions| {
        let mut all = BTreeMap::new();
        transactions.into_iter().for_each(|transaction| apply(&mut all, transaction));
        let is_wanted = |one: &Obligation| one.is_open && root.join(&one.file).starts_with(within);
        Obligations { open: all.into_values().filter(is_wanted).collect() }
    })
}

fn apply(all: &mut BTreeMap<String, Obligation>, transaction: Transaction) {
    match transaction {
        Transaction::Open { kind, file, region, detector, content_hash, session_id: session } => {
            let region = region.map(|it| format!(":{}-{}", it.start, it.end)).unwrap_or_default();
            let detector = detector.map(|name| format!("#{name}")).unwrap_or_default();
            let id = format!("{kind}:{file}{region}{detector}");
            all.insert(
                id.clone(),
                Obligation { id, kind, file, session, content_hash, is_open: true },
            );
        }
        // What was measured on other content than the file has since been given settles nothing.
        Transaction::Discharge { id, for_content_hash } => {
            all.entry(id).and_modify(|one| {
                one.is_open &= for_content_hash.is_some_and(|hash| hash != one.content_hash);
            });
        }
        Transaction::Escalate { id } => drop(all.entry(id).and_modify(|one| one.is_open = true)),
    }
}

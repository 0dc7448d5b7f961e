//! The one fold of the ledger's rows.

use std::collections::{BTreeMap, HashMap};

use interlinked_model::text::sha256_hex;
use serde::Serialize;

use crate::row::{Key, Origin, Transaction};
use crate::{Obligation, Receipt, Standing};

/// What the rows add up to.
#[derive(Debug, Default)]
pub struct Book {
    /// How many rows were read.
    pub rows: usize,
    pub(crate) damage: Vec<Damage>,
    ours: BTreeMap<String, Account>,
    /// What the TypeScript tool or another checkout opened, and whether it is still open. It is
    /// shown, but holds nothing back, and no agent is told of it.
    inherited: BTreeMap<String, (Obligation, bool)>,
}

#[derive(Debug, Default)]
struct Account {
    latest: Option<Obligation>,
    generation: usize,
    /// The latest for each content hash, so that a return to earlier bytes finds theirs.
    receipts: HashMap<String, Receipt>,
}

/// A line that cannot be read. It may have opened anything.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Damage {
    pub line: usize,
    /// Completes "the row …".
    pub problem: String,
    pub(crate) sha256: String,
}

impl Book {
    pub(crate) fn fold(bytes: &[u8], key: Option<&Key>, is_tracked: bool) -> Self {
        let mut book = Self::default();
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).zip(1..);
        for (text, line) in lines.filter(|(text, _)| !text.is_empty()) {
            match Transaction::parse(text, key, is_tracked) {
                Ok((transaction, origin)) => book.apply(transaction, origin),
                Err(problem) => {
                    book.damage.push(Damage { line, problem, sha256: sha256_hex(text) })
                }
            }
        }
        book
    }

    pub(crate) fn apply(&mut self, transaction: Transaction, origin: Origin) {
        self.rows += 1;
        match (transaction, origin) {
            (Transaction::Open(obligation), Origin::ThisCheckout) => {
                self.inherited.remove(&obligation.id());
                let account = self.ours.entry(obligation.id()).or_default();
                account.generation += 1;
                account.latest = Some(obligation);
            }
            (Transaction::Open(obligation), _) => {
                self.inherited.insert(obligation.id(), (obligation, true));
            }
            (Transaction::Receipt { id, for_content_hash, receipt, .. }, Origin::ThisCheckout) => {
                self.ours.entry(id).or_default().receipts.insert(for_content_hash, receipt);
            }
            (Transaction::Repair { set_aside }, Origin::ThisCheckout) => {
                self.damage.retain(|damage| !set_aside.contains(&damage.sha256));
            }
            (Transaction::Discharge { id, for_content_hash }, Origin::Typescript) => {
                if let Some((obligation, is_open)) = self.inherited.get_mut(&id) {
                    *is_open &= for_content_hash.is_some_and(|it| it != obligation.content_hash);
                }
            }
            (Transaction::Escalate { id }, _) => {
                self.inherited.entry(id).and_modify(|(_, is_open)| *is_open = true);
            }
            _ => {}
        }
    }

    /// The latest obligation with this id, met or not.
    pub fn get(&self, id: &str) -> Option<&Obligation> {
        self.ours.get(id)?.latest.as_ref()
    }

    /// The latest of each id that this checkout opened, met or not.
    pub fn all(&self) -> impl Iterator<Item = &Obligation> {
        self.ours.values().filter_map(|account| account.latest.as_ref())
    }

    pub fn owed(&self) -> impl Iterator<Item = &Obligation> {
        self.all().filter(|obligation| self.standing(obligation) != Standing::Met)
    }

    pub fn owed_of(&self, kind: &str) -> Vec<Obligation> {
        self.owed().filter(|obligation| obligation.kind == kind).cloned().collect()
    }

    /// What is still open of what the TypeScript tool or another checkout opened.
    pub fn inherited(&self) -> impl Iterator<Item = &Obligation> {
        self.inherited.values().filter(|(_, is_open)| *is_open).map(|(obligation, _)| obligation)
    }

    /// The latest for its very bytes. The obligation need not have been opened.
    pub fn receipt(&self, obligation: &Obligation) -> Option<&Receipt> {
        self.ours.get(&obligation.id())?.receipts.get(&obligation.content_hash)
    }

    pub fn standing(&self, obligation: &Obligation) -> Standing {
        let was_tried =
            || self.ours.get(&obligation.id()).is_some_and(|it| !it.receipts.is_empty());
        match self.receipt(obligation) {
            Some(receipt) => receipt.standing(),
            None if was_tried() => Standing::Stale,
            None => Standing::Pending,
        }
    }

    /// How often one with its id has been opened.
    pub fn generation(&self, obligation: &Obligation) -> usize {
        self.ours.get(&obligation.id()).map_or(0, |account| account.generation)
    }
}

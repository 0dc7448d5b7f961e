//! End-to-end scenarios, each tied to the files that it covers.
//!
//! A team's [`Policy`] holds them. A [`Case`] is one scenario with its project, and what it owes is
//! for the hash of its inputs in some [`Tree`]. Only [`run`] runs a command, and no hook calls it.
//! [`discover`] proposes a policy, and [`doctor`] says what would keep one from working.

mod discover;
mod doctor;
mod policy;
mod run;
mod scratch;
mod tree;

use std::io;

use interlinked_model::text::sha256_hex;
use interlinked_obligations::kind::SCENARIO;
use interlinked_obligations::{Ledger, Obligation, covers};
use interlinked_project::{git, json};
use serde_json::json;

pub use discover::{Proposal, discover};
pub use doctor::{Check, Outcome, doctor};
pub use policy::{Gate, Mode, Package, Policy, Scenario};
pub use run::{run, shell};
pub use tree::Tree;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("{file} is not a valid policy: {fault}")]
    Invalid { file: String, fault: String },
    #[error("scenarios need a git repository, to know the project's files")]
    NoRepository,
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error("cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    #[error("cannot make a scratch folder: {0}")]
    Scratch(io::Error),
}

#[derive(Debug, Clone, Copy)]
pub struct Case<'a> {
    pub package: &'a Package,
    pub scenario: &'a Scenario,
}

impl Case<'_> {
    pub fn name(&self) -> String {
        format!("{}/{}", self.package.id, self.scenario.id)
    }

    pub fn is_required(&self) -> bool {
        self.package.mode == Mode::Required && self.scenario.required
    }

    /// Its `affects`, from the root of the whole project.
    pub fn globs(&self) -> Vec<String> {
        self.scenario.affects.iter().map(|glob| self.package.anchor(glob)).collect()
    }

    pub fn covers(&self, file: &str) -> bool {
        self.globs().iter().any(|glob| covers(glob, file))
    }

    /// A run on the files of `tree`. Its hash also covers the commands, so that a receipt for
    /// `true` does not serve for the real ones.
    pub fn obligation(&self, tree: &Tree) -> Result<Obligation, Error> {
        let Self { package, scenario } = self;
        let subject = Obligation {
            detector: Some(self.name()),
            covers: self.globs(),
            required: self.is_required() && package.gates.contains(&Gate::Commit),
            ..Obligation::new(SCENARIO, &package.root, "")
        };
        let inputs = tree.hashes(|file| subject.is_about(file))?;
        let all = json!([package.prepare, scenario.command, inputs]);
        Ok(Obligation { content_hash: sha256_hex(all.to_string().as_bytes()), ..subject })
    }
}

/// Makes `current`, which has one obligation for each scenario of the policy, all that the ledger
/// holds open of their kind.
pub fn reconcile(ledger: &mut Ledger, current: &[Obligation]) {
    for former in ledger.book().owed_of(SCENARIO) {
        if current.iter().all(|obligation| obligation.id() != former.id()) {
            ledger.withdraw(&former, "it is no longer in the policy");
        }
    }
    current.iter().for_each(|obligation| ledger.owe(obligation));
}

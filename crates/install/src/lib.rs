//! Puts our hook entries into clients' settings, takes them out, and checks that they work.
//! Never edits what is not ours.
//!
//! A [`Transaction`] stages edits in memory, shows them as a diff, and commits all or none.
//! [`installed`] compares the manifest with what the settings really hold, and [`health`] adds
//! what else can keep a client from running the guard.

mod binary;
mod codex;
mod error;
mod exclude;
pub mod git_hook;
pub mod health;
mod inventory;
mod lines;
mod manifest;
mod originals;
mod ownership;
mod places;
mod self_test;
mod settings;
mod sharing;
pub mod skills;
mod stage;
mod state;
mod survey;
mod toml;
mod transaction;

pub use binary::{HOOK_PROGRAM, check_binary};
pub use error::Error;
pub use inventory::Inventory;
pub use places::detect;
pub use state::{Installed, installed};
pub use survey::Fault;
pub use transaction::{Outcome, Transaction};

/// Rewrites our entries at their recorded scopes. The wrapper lets it run while the hook is broken.
pub const REFRESH: &str = "interlinked install-hooks --refresh --preserve-mode";

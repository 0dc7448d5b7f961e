//! The guard as a plugin for Claude Cowork. Never keeps a call's arguments or results, and never
//! takes a refusal for proof that nothing happened.
//!
//! [`package`] builds the plugin. Its launcher starts the hook, which has [`judge`] weigh each call
//! under the plugin's [`Policy`] and leaves a [`Receipt`]. [`report`] holds those against what a
//! person has seen of the files.

mod gate;
pub mod package;
mod policy;
mod receipt;
pub mod report;
mod touch;

use std::io;
use std::path::PathBuf;

pub use crate::gate::judge;
pub use crate::policy::Policy;
pub use crate::receipt::Receipt;

/// The launcher names the plugin's folder in this.
pub const PLUGIN_VARIABLE: &str = "INTERLINKED_PLUGIN";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Json(#[from] interlinked_project::json::Error),
    #[error("cannot {verb} {}: {cause}", path.display())]
    File { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot use {}: {why}", path.display())]
    Unusable { path: PathBuf, why: String },
}

impl Error {
    fn file(verb: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { verb, path: path.into(), cause }
    }

    fn unusable(path: impl Into<PathBuf>, why: impl ToString) -> Self {
        Self::Unusable { path: path.into(), why: why.to_string() }
    }
}

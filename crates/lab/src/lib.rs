//! Compares the forms in which the record is stored, on folders that are named for the purpose.
//!
//! A *corpus* is a folder of plain logs, from [`generate`] or [`snapshot`]. [`Lab::build`] stores
//! it in each [`Engine`]'s form, [`Lab::compare`] checks that they find the same rows, and
//! [`Lab::benchmark`] times them as whole processes beside `rg`.
//!
//! Nothing here changes a corpus, or writes to a folder that holds anything else.

mod benchmark;
mod build;
mod compare;
mod generate;
mod program;
mod snapshot;
mod terms;

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, ensure};
use interlinked_project::Project;
use serde::Serialize;

pub use benchmark::{Benchmark, Growth, Timed};
pub use build::{Built, Engine, Lab};
pub use compare::{Comparison, Found};
pub use generate::{Recipe, generate};
pub use snapshot::snapshot;
pub use terms::Term;

#[derive(Debug, Default, Serialize)]
pub struct Corpus {
    pub files: usize,
    pub records: u64,
    pub bytes: u64,
    /// False if a snapshot's budget ran out, or something could not be read.
    pub complete: bool,
}

/// Makes `folder`, private and ignored by git, unless it holds anything.
fn claim(folder: &Path) -> anyhow::Result<()> {
    let is_free = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => true,
        entries => {
            entries.with_context(|| format!("cannot use {}", folder.display()))?.count() == 0
        }
    };
    ensure!(is_free, "{} is not empty", folder.display());
    Project::prepare(folder).with_context(|| format!("cannot make {}", folder.display()))
}

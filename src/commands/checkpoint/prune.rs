use std::fmt;

use interlinked_checkpoint::{Checkpoint, Store, expire};
use interlinked_project::Project;
use interlinked_reader::parse_since;
use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;

use crate::advice::Advise;
use crate::ui::{Hint, Ui, count};

/// Remove checkpoints for good
///
/// Without a flag it removes only the automatic ones that have expired. With both, it removes
/// those that both allow.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

#[derive(Debug, clap::Args)]
pub struct Selection {
    /// Those older than this: a number of days, 12h, 2w or a date
    #[arg(long, value_name = "WHEN")]
    pub older_than: Option<String>,
    /// All but this many of the latest
    #[arg(long, value_name = "COUNT")]
    pub keep_latest: Option<usize>,
}

#[derive(Serialize)]
struct Report {
    removed: usize,
    remaining: usize,
}

impl Args {
    pub fn run(self, project: &Project, store: &Store, ui: &mut Ui) -> anyhow::Result<()> {
        let removed = if self.selection.is_empty() {
            expire(project, Timestamp::now()).advise()?
        } else {
            let chosen = self.selection.among(store.list().advise()?)?;
            store.remove(&chosen).advise()?;
            chosen.len()
        };
        ui.report(&Report { removed, remaining: store.list().advise()?.len() })
    }
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        self.older_than.is_none() && self.keep_latest.is_none()
    }

    pub fn among(&self, newest_first: Vec<Checkpoint>) -> anyhow::Result<Vec<Checkpoint>> {
        let moment = |age: &String| {
            let unit = if age.parse::<f64>().is_ok() { "d" } else { "" };
            parse_since(&format!("{age}{unit}"), &ZonedDateTime::now())
                .hint("give --older-than something like 30, 12h, 2w or 2026-03-04")
        };
        let before = self.older_than.as_ref().map(moment).transpose()?;
        let older = newest_first.into_iter().skip(self.keep_latest.unwrap_or(0));
        Ok(older.filter(|one| before.is_none_or(|before| one.timestamp < before)).collect())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Removed {}; {} left.", count(self.removed, "checkpoint"), self.remaining)
    }
}

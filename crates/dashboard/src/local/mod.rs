//! One project's record, from its files.

mod checkpoints;
mod search;
mod tail;
mod usage;

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use interlinked_project::Project;
use interlinked_project::git::Repository;
use interlinked_reader::Reader;
use interlinked_views::Step;
use jiff::Timestamp;
use serde_json::Value;

use self::tail::Tail;
use crate::data::{Checkpoint, Data, Diff, Error, Hits, Status, Usage, Window};

pub struct Local {
    project: Project,
    data_dir: PathBuf,
    reader: Reader,
    tail: Mutex<Tail>,
    /// With the stamp that its sources had.
    usage: Mutex<(String, Arc<Usage>)>,
}

impl Local {
    pub fn new(project: Project, data_dir: PathBuf, reader: Reader) -> Self {
        Self { project, data_dir, reader, tail: Mutex::default(), usage: Mutex::default() }
    }

    /// Changes when any of these sources grows or is rotated.
    fn stamp(&self, sources: &[&str]) -> String {
        let stamp = |source| match self.data_dir.join(format!("{source}.jsonl")).metadata() {
            Ok(file) => format!("{}.{} ", file.ino(), file.len()),
            Err(_) => "- ".into(),
        };
        sources.iter().map(stamp).collect()
    }
}

impl Data for Local {
    fn status(&self) -> Status {
        let Project { root, repository, .. } = &self.project;
        Status {
            project: root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into(),
            branch: repository.as_ref().and_then(Repository::current_branch),
            revision: self.stamp(&[tail::SOURCE]) + &self.stamp(&usage::SOURCES),
        }
    }

    fn window(&self) -> Arc<Window> {
        locked(&self.tail).catch_up(&self.reader, self.stamp(&[tail::SOURCE]))
    }

    fn older_session(&self, id: &str) -> Vec<Step> {
        let find = |filter: &_, most| Some(self.reader.newest(filter, 0, most).records);
        locked(&self.tail).recent.older_session(id, find)
    }

    fn record(&self, id: &str) -> Result<Value, Error> {
        let gone =
            || Error::NotFound(format!("It is no longer in memory: interlinked data show {id}"));
        locked(&self.tail).recent.row(id).ok_or_else(gone)
    }

    fn usage(&self) -> Arc<Usage> {
        let (mut kept, stamp) = (locked(&self.usage), self.stamp(&usage::SOURCES));
        if kept.0 != stamp {
            *kept = (stamp, Arc::new(usage::latest(&self.reader)));
        }
        kept.1.clone()
    }

    fn search(&self, text: &str, since: Option<Timestamp>, offset: usize) -> Hits {
        search::search(&self.reader, text, since, offset)
    }

    fn checkpoints(&self) -> Result<Vec<Checkpoint>, Error> {
        Ok(checkpoints::list(&self.project)?)
    }

    fn diff(&self, checkpoint: &str) -> Result<Diff, Error> {
        Ok(checkpoints::diff(&self.project, checkpoint)?)
    }
}

/// What a panic leaves in a cache is still rows of the record.
fn locked<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

fn caveat(coverage: &interlinked_reader::Coverage) -> Option<String> {
    let bad = (coverage.bad_rows > 0)
        .then(|| format!("Rows skipped as unreadable: {}.", coverage.bad_rows));
    let unreadable = coverage.unreadable.iter().map(|problem| format!("We {problem}."));
    bad.into_iter().chain(unreadable).reduce(|all, next| all + " " + &next)
}

//! What a read covered, so that no answer passes for more than it is.

use std::fmt::{self, Display};

use serde::Serialize;

/// How many bad rows are named. All are counted.
const NAMED: usize = 20;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Coverage {
    /// Whether the answer stands for every file in scope: none was unreadable, and no budget ran
    /// out. A page that filled early is complete.
    pub complete: bool,
    /// The sources in scope that have a file.
    pub sources: Vec<String>,
    /// The sources that were asked for by name and have none.
    pub not_recorded: Vec<String>,
    pub files: usize,
    /// Their size on disk.
    pub stored_bytes: u64,
    /// Text that was searched, after decompression.
    pub scanned_bytes: u64,
    /// Text that the index answered for. It is not asked when the newest rows fill a page.
    pub indexed_bytes: u64,
    /// Why an index that exists was not used. The answer is the same, but slower.
    pub index_problem: Option<String>,
    /// The budget that ran out.
    pub limited_by: Option<Limit>,
    /// Files and folders that could not be read to their end.
    pub unreadable: Vec<Problem>,
    /// Lines that might have matched, and are no rows.
    pub bad_rows: u64,
    /// The first of them.
    pub bad_row_samples: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Bytes,
    Records,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// From the data folder.
    pub path: String,
    /// Of a bad row.
    pub offset: Option<u64>,
    pub problem: String,
}

impl Coverage {
    pub(crate) fn add_bad_row(&mut self, path: &str, offset: u64, problem: &str) {
        self.bad_rows += 1;
        if self.bad_row_samples.len() < NAMED {
            self.bad_row_samples.push(Problem::of_row(path, offset, problem));
        }
    }

    pub(crate) fn add_unreadable(&mut self, path: &str, problem: impl Display) {
        if self.unreadable.iter().all(|known| known.path != path) {
            self.unreadable.push(Problem::of_file(path, problem));
        }
    }

    /// Adds what another read covered.
    pub fn merge(&mut self, other: Self) {
        fn add_new<T: PartialEq>(all: &mut Vec<T>, more: Vec<T>) {
            let new: Vec<_> = more.into_iter().filter(|item| !all.contains(item)).collect();
            all.extend(new);
        }
        self.complete &= other.complete;
        self.files += other.files;
        self.stored_bytes += other.stored_bytes;
        self.scanned_bytes += other.scanned_bytes;
        self.indexed_bytes += other.indexed_bytes;
        self.bad_rows += other.bad_rows;
        self.index_problem = self.index_problem.take().or(other.index_problem);
        self.limited_by = self.limited_by.or(other.limited_by);
        add_new(&mut self.sources, other.sources);
        add_new(&mut self.not_recorded, other.not_recorded);
        add_new(&mut self.unreadable, other.unreadable);
        add_new(&mut self.bad_row_samples, other.bad_row_samples);
    }
}

impl Problem {
    pub fn of_file(path: &str, problem: impl Display) -> Self {
        Self { path: path.into(), offset: None, problem: problem.to_string() }
    }

    pub fn of_row(path: &str, offset: u64, problem: &str) -> Self {
        Self { path: path.into(), offset: Some(offset), problem: problem.into() }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, problem, .. } = self;
        match self.offset {
            Some(offset) => write!(f, "in {path}, the row at byte {offset} {problem}"),
            None => write!(f, "cannot read all of {path}: {problem}"),
        }
    }
}

//! Reads the lcov and Cobertura reports that a project's own test tools leave. Runs nothing.
//!
//! [`Coverage::find`] looks for [`Report`]s in the folders above some files. [`Coverage::of`] then
//! gives one file as it was [`Measured`], and says whether that was before its latest change.

mod cobertura;
mod lcov;
mod paths;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub use report::{Error, Format, Report};

/// Where tools write a report, from the folder of the package that they measured.
pub const PLACES: &[&str] = &[
    "lcov.info",
    "coverage.lcov",
    "coverage.xml",
    "cobertura.xml",
    "coverage/lcov.info",
    "coverage/cobertura-coverage.xml",
    "coverage/cobertura.xml",
    "coverage/coverage.xml",
    "target/lcov.info",
    "target/coverage/lcov.info",
    "target/llvm-cov/lcov.info",
    "target/llvm-cov/cobertura.xml",
];

/// How often each executable line ran, by its number from 1.
pub type Hits = BTreeMap<u32, u64>;

#[derive(Debug, Default)]
pub struct Coverage {
    /// The newest first.
    pub reports: Vec<Report>,
    /// Reports that are there and cannot be read. What they measured is unknown.
    pub unreadable: Vec<Error>,
    root: PathBuf,
}

/// One file in one report.
#[derive(Debug, Clone, Copy)]
pub struct Measured<'a> {
    pub report: &'a Report,
    pub hits: &'a Hits,
    /// Whether the report is newer than the file's bytes. If not, its lines may be any others.
    pub is_fresh: bool,
}

impl Coverage {
    /// The reports at `root`, and in every folder between it and one of `files`, so that each
    /// package of a workspace may have its own. Files are named from `root`, which has no symlinks.
    pub fn find(root: &Path, files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let mut folders = BTreeSet::from([PathBuf::new()]);
        for file in files {
            folders.extend(file.as_ref().ancestors().skip(1).map(Path::to_owned));
        }
        let mut coverage = Self { root: root.into(), ..Self::default() };
        let mut seen = BTreeSet::new();
        for folder in &folders {
            for path in PLACES.iter().map(|place| folder.join(place)) {
                if root.join(&path).is_file() && seen.insert(path.clone()) {
                    match Report::read(root, folder, &path) {
                        Ok(report) => coverage.reports.push(report),
                        Err(error) => coverage.unreadable.push(error),
                    }
                }
            }
        }
        coverage.reports.sort_by_key(|report| std::cmp::Reverse(report.written_at));
        coverage
    }

    /// `file` in the newest report that lists it.
    pub fn of(&self, file: &str) -> Option<Measured<'_>> {
        self.reports.iter().find_map(|report| {
            let hits = report.files.get(file)?;
            Some(Measured { report, hits, is_fresh: self.is_newer(report, file) })
        })
    }

    /// Whether `report` was written after `file` got its present bytes. A report holds no hashes,
    /// so a change while the tests were running goes unnoticed.
    pub fn is_newer(&self, report: &Report, file: &str) -> bool {
        changed_at(&self.root.join(file)).is_some_and(|at| at <= report.written_at)
    }
}

impl Measured<'_> {
    /// The share of the executable lines among `lines` that ran. `None` when the report is stale,
    /// or has no such line.
    pub fn share(&self, lines: RangeInclusive<u32>) -> Option<f64> {
        let hits = (self.is_fresh && !lines.is_empty()).then(|| self.hits.range(lines))?;
        let (all, run) = (hits.clone().count(), hits.filter(|(_, hits)| **hits > 0).count());
        (all > 0).then(|| run as f64 / all as f64)
    }
}

/// By the inode's time, since `mv` and `cp -p` bring other bytes with an old time of writing.
pub fn changed_at(path: &Path) -> Option<SystemTime> {
    let file = path.metadata().ok()?;
    let since = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    Some(SystemTime::UNIX_EPOCH + since)
}

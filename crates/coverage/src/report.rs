use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::SystemTime;

use interlinked_project::{files, json};
use serde::Serialize;

use crate::{Hits, cobertura, lcov, paths};

const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug)]
pub struct Report {
    /// From the project's root, like the names in `files`.
    pub path: String,
    pub format: Format,
    pub written_at: SystemTime,
    pub files: BTreeMap<String, Hits>,
    /// How many of the files that it names are not in the project, or no longer.
    pub elsewhere: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Lcov,
    Cobertura,
}

#[derive(Debug, Clone, Serialize, thiserror::Error)]
#[error("cannot read {path}: {cause}")]
pub struct Error {
    pub path: String,
    pub cause: String,
}

/// A report with its files named as its tool named them.
#[derive(Default)]
pub(crate) struct Raw {
    /// The folders from which relative names may start.
    pub sources: Vec<String>,
    pub files: Vec<(String, Hits)>,
}

impl Report {
    /// Reads the report at `path`, whose tool ran in `folder`. Both are from `root`.
    pub fn read(root: &Path, folder: &Path, path: &Path) -> Result<Self, Error> {
        let name = path.to_string_lossy().into_owned();
        let fail =
            |cause: &dyn fmt::Display| Error { path: name.clone(), cause: cause.to_string() };
        let path = root.join(path);
        let file = path.metadata().map_err(|error| fail(&error))?;
        if file.len() > MAX_BYTES {
            return Err(fail(&"it is larger than 256 MiB"));
        }
        let written_at = file.modified().map_err(|error| fail(&error))?;
        let bytes = files::read_optional(&path).map_err(|error| fail(&error))?.unwrap_or_default();
        let (_, text) = json::decode(&path, &bytes).map_err(|error| fail(&error.cause()))?;
        let (format, raw) = match text.trim_start().starts_with('<') {
            true => (Format::Cobertura, cobertura::parse(text)),
            false => (Format::Lcov, lcov::parse(text)),
        };
        let raw = raw.map_err(|cause| fail(&cause))?;
        if raw.files.is_empty() {
            return Err(fail(&"it lists no file"));
        }

        let (mut files, mut elsewhere) = (BTreeMap::<_, Hits>::new(), 0);
        for (name, hits) in paths::resolve(root, folder, &raw).into_iter().zip(raw.files) {
            let Some(name) = name else {
                elsewhere += 1;
                continue;
            };
            // A file comes once for each test program or class that it is part of.
            let all = files.entry(name).or_default();
            hits.1.into_iter().for_each(|(line, count)| add(all, line, count));
        }
        Ok(Self { path: name, format, written_at, files, elsewhere })
    }
}

impl Raw {
    /// Counts a line of the latest file. `None` if there is no file, or these are no numbers.
    pub fn count(&mut self, line: &str, hits: &str) -> Option<()> {
        // Counters that overflowed are written as negative, or with an exponent.
        let hits = hits.trim().parse::<f64>().ok().filter(|hits| hits.is_finite())?;
        add(&mut self.files.last_mut()?.1, line.trim().parse().ok()?, hits.abs() as u64);
        Some(())
    }
}

fn add(hits: &mut Hits, line: u32, count: u64) {
    let total = hits.entry(line).or_default();
    *total = total.saturating_add(count);
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lcov => "lcov",
            Self::Cobertura => "Cobertura",
        })
    }
}

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use interlinked_clients::Client;
use interlinked_evidence::Row;
use interlinked_model::path::tidy;
use interlinked_model::text::sha256_hex;
use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::catalog::{Source, of_stem};
use crate::{Check, Field, Filter, checks_of, time_of};

/// How much of a row's SHA-256 is its id.
pub const ID_DIGITS: usize = 16;

/// A row of any source, and where it was read. As JSON it is the normalized view, without the
/// row itself.
#[derive(Debug, Clone)]
pub struct Record {
    pub row: Row,
    /// As stored, without its line end.
    pub line: String,
    pub source: Arc<Source>,
    /// From the data folder.
    pub path: Arc<str>,
    /// In bytes from the start of the file, after decompression.
    pub offset: u64,
    pub(crate) root: Arc<Path>,
}

impl Record {
    /// A row of the activity log that was not read from a file. Its root is where it ran.
    pub fn of_activity(line: String) -> serde_json::Result<Self> {
        static SOURCE: LazyLock<Arc<Source>> = LazyLock::new(|| of_stem("activity").into());
        let row = Row::parse(line.as_bytes())?;
        let root = Path::new(row.text("cwd").unwrap_or_default()).into();
        Ok(Self { row, line, source: SOURCE.clone(), path: Arc::default(), offset: 0, root })
    }

    /// Whether it passes all of `filter` that is about a row and its files.
    pub fn passes(&self, filter: &Filter) -> bool {
        filter.accepts(&self.row) && filter.accepts_files(&self.row, &self.root)
    }

    /// It depends on the row's bytes alone, so it outlives rotation and needs no index.
    pub fn id(&self) -> String {
        self.sha256()[..ID_DIGITS].into()
    }

    pub fn sha256(&self) -> String {
        sha256_hex(self.line.as_bytes())
    }

    pub fn time(&self) -> Option<Timestamp> {
        time_of(&self.row)
    }

    /// A provider is given by its client's id, whichever name the row has for it.
    pub fn get(&self, field: Field) -> Option<&str> {
        let value = field.of(&self.row)?;
        let client = Client::runner(value).filter(|_| field == Field::Provider);
        Some(client.map_or(value, |client| client.id))
    }

    /// The files that it names, from the project's root if they are inside.
    pub fn files(&self) -> Vec<String> {
        let mut names = Vec::new();
        for path in paths_of(&self.row, &self.root) {
            let name =
                path.strip_prefix(&self.root).unwrap_or(&path).to_string_lossy().into_owned();
            if !name.is_empty() && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn checks(&self) -> Vec<Check<'_>> {
        checks_of(&self.row)
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({
            "id": self.id(),
            "time": self.time(),
            "source": self.source.name,
            "category": self.source.category,
            "kind": self.get(Field::Kind),
            "session": self.get(Field::Session),
            "actor": self.get(Field::Actor),
            "provider": self.get(Field::Provider),
            "model": self.get(Field::Model),
            "tool": self.get(Field::Tool),
            "call": self.get(Field::Call),
            "phase": self.get(Field::Phase),
            "decision": self.get(Field::Decision),
            "rule": self.get(Field::Rule),
            "origin": self.get(Field::Origin),
            "files": self.files(),
            "checks": self.checks(),
            "summary": self.get(Field::Summary),
            "path": *self.path,
            "offset": self.offset,
        })
        .serialize(serializer)
    }
}

/// The files that a row names, as absolute paths. A tool's own relative path is from the folder
/// where it ran, and any other from the root.
pub(crate) fn paths_of<'a>(row: &'a Row, root: &'a Path) -> impl Iterator<Item = PathBuf> {
    let cwd = row.text("cwd").filter(|_| row.get("tool_input").is_some());
    let base = root.join(cwd.unwrap_or_default());
    Field::File.all(row).into_iter().map(move |name| tidy(&base.join(name)))
}

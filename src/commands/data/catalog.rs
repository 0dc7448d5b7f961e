use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_project::Project;
use interlinked_reader::catalog::Source;
use interlinked_reader::{Form, Part, Problem};
use jiff::Timestamp;
use serde::Serialize;

use crate::record::reader;
use crate::ui::{Ui, columns, size};

/// List every log, with its rotations and archives
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print only the names of the sources that have files
    #[arg(long)]
    short: bool,
}

#[derive(Serialize)]
struct Catalog {
    sources: Vec<Entry>,
    /// Whether the whole data folder could be listed.
    complete: bool,
    unreadable: Vec<Problem>,
    #[serde(skip)]
    short: bool,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    source: Source,
    bytes: u64,
    /// Oldest first.
    files: Vec<File>,
}

#[derive(Serialize)]
struct File {
    path: String,
    form: Form,
    compressed: bool,
    bytes: u64,
    modified: Option<Timestamp>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let listing = reader(project).list();
        let recorded = listing.streams.iter().map(|stream| Entry {
            source: Source::clone(&stream.source),
            bytes: stream.bytes(),
            files: stream.parts.iter().map(File::of).collect(),
        });
        let absent = listing.absent().map(|source| Entry { source, bytes: 0, files: Vec::new() });
        let sources = recorded.chain(absent).collect();
        let (complete, unreadable) = (listing.problems.is_empty(), listing.problems);
        if !ui.json {
            unreadable.iter().for_each(|problem| ui.warn(problem));
        }
        ui.report(&Catalog { sources, complete, unreadable, short: self.short })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl File {
    fn of(part: &Part) -> Self {
        Self {
            path: part.path.to_string(),
            form: part.form,
            compressed: part.is_gzip,
            bytes: part.bytes,
            modified: part.modified.try_into().ok(),
        }
    }
}

impl Display for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (absent, recorded): (Vec<_>, Vec<_>) =
            self.sources.iter().partition(|e| e.files.is_empty());
        if self.short {
            return f.write_str(&columns(recorded.iter().map(|entry| [&entry.source.name])));
        }
        let rows = recorded.iter().map(|Entry { source, bytes, files }| {
            let (category, holds) = (source.category.into(), source.description.into());
            [source.name.clone(), category, files.len().to_string(), size(*bytes), holds]
        });
        let heading = ["SOURCE", "CATEGORY", "FILES", "SIZE", "HOLDS"].map(String::from);
        match recorded.is_empty() {
            true => writeln!(f, "Nothing is recorded yet.")?,
            false => f.write_str(&columns(std::iter::once(heading).chain(rows)))?,
        }
        writeln!(
            f,
            "\n{} more sources are known, and not recorded here. --json lists them.",
            absent.len()
        )
    }
}

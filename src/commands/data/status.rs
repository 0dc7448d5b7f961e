use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_index::{Index, SourceStatus, State, Status};
use interlinked_project::Project;
use serde::Serialize;

use crate::ui::{Ui, columns, size};

/// Show how large the record is, and how much of it is indexed
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print only the first line
    #[arg(long)]
    short: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: Status,
    stored_bytes: u64,
    #[serde(skip)]
    short: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let status = Index::new(&Config::load(project).data_dir).status();
        let stored_bytes = status.sources.iter().map(|source| source.stored_bytes).sum();
        ui.report(&Report { status, stored_bytes, short: self.short })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Status { state, problem, index_bytes, sources, unreadable } = &self.status;
        if sources.is_empty() && unreadable.is_empty() {
            return writeln!(f, "Nothing is recorded yet.");
        }
        let (record, index) = (size(self.stored_bytes), size(*index_bytes));
        let standing = match (state, problem) {
            (_, Some(problem)) => format!("The index is not used: {problem}."),
            (State::Absent, _) => "There is no index.".into(),
            (State::Current, _) => format!("The index takes {index}, and is current."),
            _ => format!("The index takes {index}, and is behind."),
        };
        writeln!(f, "The record takes {record}. {standing}")?;
        if self.short {
            return Ok(());
        }
        let heading =
            ["SOURCE", "FILES", "STORED", "INDEXED", "NOT INDEXED", "RECORDS", "BAD ROWS"];
        write!(
            f,
            "\n{}",
            columns(std::iter::once(heading.map(String::from)).chain(sources.iter().map(row)))
        )?;
        unreadable.iter().try_for_each(|problem| writeln!(f, "{problem}"))?;
        if *state != State::Current {
            writeln!(
                f,
                "\nSearches scan what is not indexed. To speed them up: interlinked data index"
            )?;
        }
        Ok(())
    }
}

fn row(source: &SourceStatus) -> [String; 7] {
    let counted =
        |count: u64| if source.indexed_bytes > 0 { count.to_string() } else { "-".into() };
    [
        source.name.clone(),
        source.files.to_string(),
        size(source.stored_bytes),
        size(source.indexed_bytes),
        source.text_bytes.map_or("all".into(), |bytes| size(bytes - source.indexed_bytes)),
        counted(source.records),
        counted(source.bad_rows),
    ]
}

use std::process::ExitCode;

use anyhow::Context;
use interlinked_index::FtsQuery;
use interlinked_project::Project;
use interlinked_reader::{Filter, Record};

use super::Filters;
use super::hits::Question;
use crate::record::reader;
use crate::ui::{Hint, Ui};

/// Search everything that was recorded, newest first
///
/// The index is used where there is one, and whatever it lacks is scanned, so the answer is the
/// same with or without it.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// Read the text as an FTS5 query: words, "phrases", prefix*, AND, OR, NOT and NEAR
    #[arg(long, requires = "text", conflicts_with = "ignore_case")]
    fts: bool,
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let query = self.question.text.as_deref().filter(|_| self.fts).map(FtsQuery::parse);
        let query = query.transpose().context("cannot read the query").hint(
            "put punctuation in double quotes, or leave out --fts to find the text as it is",
        )?;
        let text = query.as_ref().map(FtsQuery::implied_text).or_else(|| self.question.literal());
        let filter = Filter { text, ..self.filters.filter(project)? };

        let mut failure = None;
        let test = |record: &Record| {
            let matches = query.as_ref().map_or(Ok(true), |query| query.matches(&record.row));
            matches.map_err(|error| failure = Some(error)).unwrap_or(false)
        };
        self.question.answer(ui, &reader(project), (&filter, self.filters.limit), test)?;
        failure.map_or(Ok(ExitCode::SUCCESS), Err).context("some records could not be judged")
    }
}

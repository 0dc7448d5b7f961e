use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_reader::{Budget, Filter, Reader};

use super::Filters;
use super::hits::Question;
use crate::ui::Ui;

/// Search the newest part of the logs directly, with no index
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// Read at most this many MiB of text
    #[arg(long, default_value_t = 32, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    max_mb: u32,
    /// Read at most this many lines
    #[arg(long, default_value_t = 25_000, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    max_records: u64,
    /// Read everything
    #[arg(long, conflicts_with_all = ["max_mb", "max_records"])]
    all: bool,
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let filter = Filter { text: self.question.literal(), ..self.filters.filter(project)? };
        let mut reader = Reader::new(&Config::load(project).data_dir, &project.root);
        if !self.all {
            reader = reader.within(Budget::new(self.max_mb, self.max_records));
        }
        self.question.answer(ui, &reader, (&filter, self.filters.limit), |_| true)?;
        Ok(ExitCode::SUCCESS)
    }
}

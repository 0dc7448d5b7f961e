use std::process::ExitCode;

use interlinked_project::Project;
use interlinked_views::census::{self, SUGGESTION_SOURCES};

use super::Filters;
use crate::record::{Table, reader};
use crate::ui::Ui;

/// Count each check's suggestions, and what was seen after them
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let mut filter = self.filters.filter(project)?;
        if filter.sources.is_empty() {
            filter.sources = SUGGESTION_SOURCES.map(String::from).into();
        }
        let table = Table::new(census::suggestions(&reader(project), &filter), self.filters.limit);
        let not_recorded = table.not_recorded.and(Some("Suggestions are not recorded here."));
        let heading = ["CHECK", "CANDIDATES", "SHOWN", "SUPPRESSED", "MEAN SCORE", "SEEN LATER"];
        Table { not_recorded, ..table }.report(ui, heading, |one| {
            let outcomes = one.outcomes.iter().map(|(outcome, count)| format!("{outcome} {count}"));
            [
                one.check.clone(),
                one.candidates.to_string(),
                one.shown.to_string(),
                one.suppressed.to_string(),
                one.mean_score.map_or("-".into(), |score| format!("{score:.2}")),
                outcomes.collect::<Vec<_>>().join(", "),
            ]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

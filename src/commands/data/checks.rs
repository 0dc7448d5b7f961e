use std::process::ExitCode;

use interlinked_project::Project;
use interlinked_views::census;

use super::Filters;
use crate::record::{Table, reader};
use crate::ui::{Ui, or_dash, time};

/// Count what each check was seen to report
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let reader = reader(project);
        let counts = census::checks(&reader, &self.filters.filter(project)?);
        let has_source = reader.list().streams.iter().any(|it| it.source.category == "quality");
        let not_recorded = (!has_source).then_some("Results of checks are not recorded here.");
        let heading = ["CHECK", "STATUS", "SEVERITY", "SEEN", "SESSIONS", "LAST"];
        let table = Table { not_recorded, ..Table::new(counts, self.filters.limit) };
        table.report(ui, heading, |check| {
            [
                check.check.clone(),
                check.status.clone(),
                or_dash(&check.severity),
                check.observations.to_string(),
                check.sessions.to_string(),
                time(check.last_at),
            ]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

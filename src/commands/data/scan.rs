use std::process::ExitCode;

use interlinked_project::Project;
use interlinked_reader::Text;

use super::{Filters, reader, report_coverage};
use crate::ui::Ui;

/// Search the logs and archives directly, with no index
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Text to find, exactly as it is written
    text: Option<String>,
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let mut filter = self.filters.filter(project)?;
        filter.text = self.text.map(Text::literal);
        let page = reader(project).newest(&filter, 0, self.filters.limit);
        for record in &page.records {
            ui.print(serde_json::to_string(record)?)?;
        }
        report_coverage(ui, &page.coverage);
        Ok(ExitCode::SUCCESS)
    }
}

use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_views::recurrence::{Inventory, inventories};
use serde_json::json;

use crate::commands::recurrence::findings_table;
use crate::record::{reader, report_coverage};
use crate::ui::{Ui, count, time};

/// Show what the latest recorded `recurrence scan` of each scope found
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print one line for each scope, without its findings
    #[arg(long)]
    short: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (scopes, coverage) = inventories(&reader(project), &Config::load(project).data_dir);
        report_coverage(ui, &coverage);
        let availability = if scopes.is_empty() { "not-recorded" } else { "available" };
        let report =
            json!({ "availability": availability, "scopes": scopes, "coverage": coverage });
        ui.report_as(&report, || match scopes.is_empty() {
            true => {
                "No scan is recorded. To make one, run: interlinked recurrence scan --record".into()
            }
            false => scopes.iter().map(|scope| self.describe(scope)).collect(),
        })?;
        Ok(ExitCode::SUCCESS)
    }

    fn describe(&self, Inventory { scope, scanned_at, total, findings }: &Inventory) -> String {
        let total = total.map_or("findings".into(), |total| count(total as usize, "finding"));
        let heading = format!("{total} in {scope}, as of {}", time(*scanned_at));
        match findings {
            None => format!("{heading}; their list is unavailable\n"),
            Some(_) if self.short => format!("{heading}\n"),
            Some(findings) => format!("{heading}\n{}", findings_table(findings)),
        }
    }
}

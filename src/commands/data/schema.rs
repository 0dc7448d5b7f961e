use std::process::ExitCode;

use interlinked_project::Project;
use interlinked_views::census;

use super::Filters;
use crate::record::{Table, reader};
use crate::ui::Ui;

/// List the fields that each source's rows were seen to have
#[derive(Debug, clap::Args)]
#[command(mut_arg("limit", |limit| limit.default_value("200")))]
pub struct Args {
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let shapes = census::schema(&reader(project), &self.filters.filter(project)?);
        Table::new(shapes, self.filters.limit).report(
            ui,
            ["SOURCE", "FIELD", "SEEN AS"],
            |shape| {
                let types = shape.types.iter().map(|(name, count)| format!("{name} {count}"));
                [shape.source.clone(), shape.path.clone(), types.collect::<Vec<_>>().join(", ")]
            },
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

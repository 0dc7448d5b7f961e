use std::cmp::Reverse;
use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_source::Function;
use interlinked_verify::{Scope, each_source};
use serde::Serialize;
use serde_json::json;

use crate::commands::table::{count, report_as};
use crate::ui::{Ui, columns};

/// List functions by size, complexity and CRAP, the hardest first
#[derive(Debug, clap::Args)]
#[group(id = "functions")]
pub struct Args {
    /// How many to list
    #[arg(long, default_value_t = 25, value_name = "N")]
    top: usize,
    /// Also measure tests and their helpers
    #[arg(long)]
    include_tests: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    #[serde(flatten)]
    function: Function,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let scope = Scope::of(project, &Config::load(project))?;
        let (files, unread) = each_source(&project.root, &scope.all, |file, source| {
            let functions = source.functions().into_iter();
            let wanted = functions.filter(|function| self.include_tests || !function.is_test);
            wanted.map(|function| Row { file, function }).collect::<Vec<_>>()
        });
        let mut rows: Vec<_> = files.into_iter().flatten().collect();
        rows.sort_by_key(|row| Reverse((row.function.cognitive, row.function.cyclomatic)));
        let total = rows.len();
        rows.truncate(self.top);
        let report = json!({ "functions": rows, "total": total, "not_measured": unread });
        report_as(ui, &report, || {
            let cells = |Row { file, function }: &Row<'_>| {
                [function.cognitive.to_string(), function.name.clone(), file.to_string()]
            };
            columns(rows.iter().map(cells)) + &count(total, "function")
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

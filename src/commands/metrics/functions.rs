use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_coverage::Coverage;
use interlinked_model::text::printable;
use interlinked_project::Project;
use interlinked_source::Function;
use interlinked_verify::{Scope, Unread, each_source};
use serde::Serialize;

use crate::ui::{Hint, Ui, columns, count};

const HEADING: [&str; 8] =
    ["CRAP", "COVERED", "CYCLOMATIC", "COGNITIVE", "TOKENS", "LINES", "FUNCTION", "PLACE"];

/// List functions by size, complexity and CRAP, the riskiest first
#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(id = "functions")]
pub struct Args {
    /// How many to list [default: 25]
    #[arg(long, alias = "top", value_name = "COUNT")]
    limit: Option<usize>,
    /// Also measure tests and their helpers
    #[arg(long)]
    include_tests: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    functions: Vec<Row<'a>>,
    total: usize,
    with_coverage: usize,
    not_measured: Vec<Unread>,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    #[serde(flatten)]
    function: Function,
    /// The share of its executable lines that ran, if a report newer than its file has any.
    coverage: Option<f64>,
    crap: Option<f64>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let scope = Scope::of(project, &Config::load(project))
            .hint("check that `git status` works here")?;
        let (files, unread) =
            each_source(&project.root, &scope.all, |file, source| (file, source.functions()));
        let coverage = Coverage::find(&project.root, files.iter().map(|(file, _)| file));
        coverage.unreadable.iter().for_each(|error| ui.warn(error));

        let mut rows = Vec::new();
        for (file, functions) in files {
            let measured = coverage.of(file);
            for function in functions.into_iter().filter(|it| self.include_tests || !it.is_test) {
                // A Python function's head runs when its module is imported.
                let first = if file.ends_with(".py") { function.body_line } else { function.line };
                let coverage = measured.and_then(|it| it.share(first..=function.end_line));
                let crap = coverage.map(|share| crap(function.cyclomatic, share));
                rows.push(Row { file, function, coverage, crap });
            }
        }
        rows.sort_by(|a, b| {
            b.risk().total_cmp(&a.risk()).then(b.function.cognitive.cmp(&a.function.cognitive))
        });
        let (total, with_coverage) = (rows.len(), rows.iter().filter_map(|row| row.crap).count());
        rows.truncate(self.limit.unwrap_or(25));
        let not_measured = [scope.unlisted.clone(), unread].concat();
        let report = Report { functions: rows, total, with_coverage, not_measured };
        ui.report_as(&report, || report.page())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Savoia and Evans's "change risk anti-patterns".
fn crap(cyclomatic: u32, coverage: f64) -> f64 {
    let paths = f64::from(cyclomatic);
    paths.powi(2) * (1.0 - coverage).powi(3) + paths
}

impl Row<'_> {
    /// Without coverage, the least that its CRAP could be.
    fn risk(&self) -> f64 {
        self.crap.unwrap_or(self.function.cyclomatic.into())
    }

    fn cells(&self) -> [String; 8] {
        let Function { name, line, end_line, tokens, cyclomatic, cognitive, .. } = &self.function;
        [
            self.crap.map_or("-".into(), |crap| format!("{crap:.1}")),
            self.coverage.map_or("-".into(), |share| format!("{:.0}%", (share * 100.0).floor())),
            cyclomatic.to_string(),
            cognitive.to_string(),
            tokens.to_string(),
            (end_line - line + 1).to_string(),
            name.clone(),
            format!("{}:{line}", self.file),
        ]
    }
}

impl Report<'_> {
    fn page(&self) -> String {
        let Self { functions, total, with_coverage, not_measured } = self;
        let rows = [HEADING.map(String::from)].into_iter().chain(functions.iter().map(Row::cells));
        let mut page = if functions.is_empty() { String::new() } else { columns(rows) };
        for Unread { file, reason } in not_measured {
            page += &format!("NOT MEASURED {}: {reason}\n", printable(file));
        }
        page += &format!("{} of {}", functions.len(), count(*total, "function"));
        if with_coverage < total {
            let unknown = total - with_coverage;
            page += &format!("; {unknown} without CRAP, as no fresh coverage report has them");
        }
        page
    }
}

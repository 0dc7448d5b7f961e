use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_project::Project;
use interlinked_reader::Filter;
use interlinked_views::steps;

use crate::flags::since;
use crate::record::{add_feed, reader, report_coverage, step_cells};
use crate::ui::{Hint, Ui, columns};

/// Show the latest calls, prompts and replies of every agent, each on one line
///
/// With a server attached, the team's are among them, as USER/AGENT.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only this agent or client, such as claude or codex
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// How many of the latest to show
    #[arg(long, default_value_t = 30, value_name = "COUNT")]
    limit: usize,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let since = since(self.since.as_deref())?;
        let filter = Filter { actor: self.agent, since, ..Filter::default() };
        ui.working("Reading the record");
        let mut latest = steps::latest(&reader(project), &filter, self.limit);
        add_feed(project, &mut latest, &filter, self.limit, ui);
        if let ([], [problem, ..]) = (&latest.steps[..], &latest.coverage.unreadable[..]) {
            return Err(anyhow!("{problem}")).hint("run `interlinked data health`");
        }
        report_coverage(ui, &latest.coverage);
        ui.report_as(&latest, || match latest.coverage.sources[..] {
            _ if !latest.steps.is_empty() => columns(latest.steps.iter().map(step_cells)),
            [] => "Nothing is recorded here.".into(),
            _ => "Nothing matches.".into(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

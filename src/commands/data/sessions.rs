use std::process::ExitCode;

use interlinked_model::text::shorten;
use interlinked_project::Project;
use interlinked_views::{Sessions, steps};
use jiff::Timestamp;

use super::Filters;
use crate::record::{Table, reader};
use crate::ui::{self, Ui, or_dash, time};

/// List sessions, the latest first, with what each did
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (filter, mut sessions) = (self.filters.filter(project)?, Sessions::default());
        let coverage = steps::each(&reader(project), &filter, |step| sessions.add(&step));
        let heading = ["LAST", "AGENT", "SESSION", "CALLS", "STOPPED", "FILES", "FIRST PROMPT"];
        let table = Table::new((sessions.finish(Timestamp::now()), coverage), self.filters.limit);
        table.report(ui, heading, |session| {
            [
                time(session.last_at),
                or_dash(&session.agent),
                ui::session(Some(&session.id)),
                session.calls.to_string(),
                session.stops.to_string(),
                session.files.to_string(),
                shorten(&or_dash(&session.title), 60).into(),
            ]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

use std::fmt;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use interlinked_config::edit::{Change, Operation};
use interlinked_config::{Config, Family, Key};
use interlinked_project::Project;
use serde::Serialize;

use crate::settings::{warn_of_inert, write};
use crate::ui::Ui;

const KEY: &str = "mode";

/// Show or set the time budget for checks after an edit
///
/// It has no say over the guard; for that, see `interlinked mode`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The budget to switch to, from the shortest to the longest
    #[arg(value_parser = PossibleValuesParser::new(Key::find(KEY).into_iter().flat_map(Key::choices)))]
    name: Option<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    mode: &'a str,
    source: String,
    written: Vec<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let file = Family::Config.team();
        let change = self.name.clone().map(|name| Change {
            file,
            key: KEY,
            operation: Operation::Set(name),
        });
        let written = write(project, change.as_slice())?;

        let config = Config::load(project);
        let mode = config.text(KEY).unwrap_or_default();
        let source = config.setting(KEY).map_or("default".into(), |s| s.source.to_string());
        warn_of_inert(ui, &config, &[Family::Config], KEY);
        if self.name.is_some_and(|name| name != mode) {
            ui.warn(format_args!("your {source} wins; remove `{KEY}` from it to follow the team"));
        }
        ui.report(&Report { mode, source, written })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.iter().try_for_each(|file| writeln!(f, "Wrote {file}."))?;
        write!(f, "The harness mode is {} ({}).", self.mode, self.source)
    }
}

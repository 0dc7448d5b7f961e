use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::builder::BoolishValueParser;
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_evidence::upkeep::Settings;
use interlinked_project::Project;
use serde::Serialize;

use crate::record::check_writable;
use crate::ui::{Hint, Ui, columns};

/// Show or change what is rotated and indexed when a session ends
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Whether to rotate the logs that have reached --compact-at-mb
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    auto_compact: Option<bool>,
    /// The size in MiB at which a log is rotated
    #[arg(long, value_name = "MIB")]
    compact_at_mb: Option<u32>,
    /// How many MiB of its end stay uncompressed
    #[arg(long, value_name = "MIB")]
    keep_live_mb: Option<u32>,
    /// Whether to bring the search index up to date
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    auto_index: Option<bool>,
    /// The most MiB that one such pass indexes
    #[arg(long, value_name = "MIB")]
    index_mb: Option<u32>,
    /// The most records that one such pass indexes
    #[arg(long, value_name = "COUNT")]
    index_records: Option<u32>,
}

#[derive(Serialize)]
#[serde(transparent)]
struct Report(Settings);

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let dir = Config::load(project).data_dir;
        let before = load(&dir)?;
        let mut after = before.clone();
        after.auto_compact = self.auto_compact.unwrap_or(before.auto_compact);
        after.compact_at_mb = self.compact_at_mb.unwrap_or(before.compact_at_mb);
        after.keep_live_mb = self.keep_live_mb.unwrap_or(before.keep_live_mb);
        after.auto_index = self.auto_index.unwrap_or(before.auto_index);
        after.index_max_mb = self.index_mb.unwrap_or(before.index_max_mb);
        after.index_max_records = self.index_records.unwrap_or(before.index_max_records);
        after.check().map_err(|why| anyhow!(why)).hint("nothing was changed; give other values")?;
        if after != before {
            check_writable(project)?;
            let saved = Log::new(&dir).make_dir().and_then(|()| after.save(&dir));
            saved.with_context(|| {
                format!("cannot write {}", project.display(&Settings::path(&dir)))
            })?;
        }
        ui.report(&Report(after))?;
        Ok(ExitCode::SUCCESS)
    }
}

pub(super) fn load(data_dir: &std::path::Path) -> anyhow::Result<Settings> {
    Settings::load(data_dir).hint("correct that file, or remove it to get the defaults")
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let switch = |is_on| if is_on { "on" } else { "off" }.to_owned();
        let rows = [
            ("auto-compact", switch(self.0.auto_compact)),
            ("compact-at-mb", self.0.compact_at_mb.to_string()),
            ("keep-live-mb", self.0.keep_live_mb.to_string()),
            ("auto-index", switch(self.0.auto_index)),
            ("index-mb", self.0.index_max_mb.to_string()),
            ("index-records", self.0.index_max_records.to_string()),
        ];
        f.write_str(&columns(rows.map(|(name, value)| [name.to_owned(), value])))
    }
}

use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use interlinked_config::Config;
use interlinked_model::text::printable;
use interlinked_project::Project;
use interlinked_reader::{Field, Filter, Page, Reader, Record};
use interlinked_views::steps;
use serde_json::json;

use crate::flags::existing_file;
use crate::record::report_coverage;
use crate::ui::{Ui, inert_json, session, time};

const POLL: Duration = Duration::from_millis(250);

/// Show the events that the TypeScript tool spooled to be sent
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Keep printing events as they are added
    #[arg(short, long)]
    follow: bool,
    /// How many of the latest to show
    #[arg(long, default_value_t = 100, value_name = "COUNT")]
    limit: usize,
    /// Read this file instead of offline-spool.jsonl
    #[arg(long, alias = "spool", value_name = "FILE")]
    file: Option<PathBuf>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let path = match &self.file {
            Some(path) => existing_file(path)?.into(),
            None => Config::load(project).data_dir.join("offline-spool.jsonl"),
        };
        let (reader, all) = (Reader::of_file(&path, &project.root), Filter::default());
        let Page { mut records, coverage, .. } = reader.newest(&all, 0, self.limit.max(1));
        report_coverage(ui, &coverage);
        let mut last = records.first().cloned();
        records.truncate(self.limit);
        records.reverse();

        if !self.follow {
            let (name, is_absent) = (project.display(&path), coverage.sources.is_empty());
            let report = json!({
                "availability": if is_absent { "not-recorded" } else { "available" },
                "path": name,
                "events": Vec::from_iter(records.iter().map(|record| &record.row)),
                "coverage": coverage,
            });
            ui.report_as(&report, || match is_absent {
                true => format!(
                    "Telemetry is not recorded: there is no {name}. `interlinked logs` shows events."
                ),
                false => records.iter().map(line).collect(),
            })?;
            return Ok(ExitCode::SUCCESS);
        }
        while ui.has_reader() {
            for record in &records {
                ui.print(if ui.json { inert_json(&record.line) } else { line(record) })?;
            }
            thread::sleep(POLL);
            records = steps::after(&reader, &all, last.as_ref(), usize::MAX).page.records;
            records.reverse();
            last = records.last().cloned().or(last);
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn line(record: &Record) -> String {
    let [kind, decision] =
        [Field::Kind, Field::Decision].map(|it| record.get(it).unwrap_or_default());
    let (at, session) = (time(record.time()), session(record.get(Field::Session)));
    format!("{}\n", printable(format!("{at}  {kind:22}  {session:8}  {decision}").trim_end()))
}

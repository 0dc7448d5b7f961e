mod target;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use interlinked_project::Project;
use interlinked_reader::{Budget, Coverage, Filter, Record};
use interlinked_views::query::{Condition, Groups, PRESETS};
use serde_json::json;

use self::target::Target;
use crate::flags::{existing_file, since};
use crate::record::report_coverage;
use crate::ui::{Ui, columns};

/// Filter, count or sum the rows at the end of one log
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A name that `interlinked query` or `data catalog` lists, or a .jsonl file
    source: Option<String>,
    /// Read this file of JSON lines instead
    #[arg(long, value_name = "FILE", conflicts_with = "source")]
    file: Option<PathBuf>,
    /// Only rows where FIELD=TEXT, FIELD!=TEXT, FIELD~=PART or FIELD>NUMBER (also >=, <, <=)
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<Condition>,
    /// The fields to show, such as tool,tool_input.command
    #[arg(long, value_name = "FIELD", value_delimiter = ',', conflicts_with = "by")]
    fields: Vec<String>,
    /// Count the rows by this field
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// With --by, also add up this field
    #[arg(long, value_name = "FIELD", requires = "by")]
    sum: Option<String>,
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// How many rows or groups to show
    #[arg(long, default_value_t = 20, value_name = "COUNT")]
    limit: usize,
    /// Read at most this many rows from the end
    #[arg(long, alias = "last", default_value_t = 20_000, value_name = "COUNT")]
    max_records: u64,
    /// Read at most this many MiB from the end
    #[arg(long, default_value_t = 64, value_name = "MIB")]
    max_mb: u32,
    /// Leave out the line that says what was read
    #[arg(long)]
    short: bool,
    /// Do not shorten values
    #[arg(long, conflicts_with = "short")]
    full: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Target { reader, source, preset } = match (&self.file, &self.source) {
            (Some(path), _) => Target::file(project, existing_file(path)?),
            (None, Some(name)) => Target::named(project, name)?,
            (None, None) => return list_presets(ui),
        };
        let reader = reader.within(Budget::new(self.max_mb, self.max_records));
        let since = since(self.since.as_deref())?;
        let filter =
            Filter { sources: Vec::from_iter(source), since, live_only: true, ..Filter::default() };
        let mut conditions = self.conditions.clone();
        conditions.extend(preset.and_then(|preset| preset.condition.parse().ok()));
        let is_wanted = |record: &Record| conditions.iter().all(|it| it.holds(&record.row));

        let (mut report, body, coverage) = match &self.by {
            Some(by) => {
                let mut groups = Groups::new(by, self.sum.as_deref());
                let coverage = reader.each(&filter, |record| {
                    if is_wanted(&record) {
                        groups.add(&record.row);
                    }
                });
                let mut groups = groups.finish();
                let has_more = groups.len() > self.limit;
                groups.truncate(self.limit);
                let report =
                    json!({ "by": by, "sum": self.sum, "aggregate": groups, "has_more": has_more });
                (report, self.groups(&groups), coverage)
            }
            None => {
                let mut page = reader.newest_where(&filter, 0, self.limit, is_wanted);
                page.records.reverse();
                let rows: Vec<_> = page.records.iter().map(|it| self.selected(it)).collect();
                let report = json!({ "rows": rows, "has_more": page.has_more });
                (report, self.rows(&page.records, preset), page.coverage)
            }
        };
        report_coverage(ui, &Coverage { limited_by: None, ..coverage.clone() });
        let is_miss = body.is_empty() && !coverage.sources.is_empty() && self.limit > 0;
        let body = if is_miss { "Nothing matches.\n".into() } else { body };
        let footer = self.footer(&coverage, report["has_more"] == true);
        report["coverage"] = json!(coverage);
        ui.report_as(&report, || if self.short { body } else { body + &footer })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn list_presets(ui: &mut Ui) -> anyhow::Result<ExitCode> {
    let rows = PRESETS.iter().map(|preset| [preset.name, preset.source, preset.about]);
    let more = "`interlinked data catalog` lists more sources, and `data schema` their fields.";
    ui.report_as(&json!({ "sources": PRESETS }), || format!("{}\n{more}", columns(rows)))?;
    Ok(ExitCode::SUCCESS)
}

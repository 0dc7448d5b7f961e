use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_model::text::{printable, shorten};
use interlinked_project::Project;
use interlinked_reader::{Budget, Coverage, Filter, Limit, Reader, Record};
use interlinked_views::query::{Condition, Group, Groups, PRESETS, Preset, text, values};
use jiff::ZonedDateTime;
use serde_json::json;

use super::data::{reader, report_coverage};
use super::logs::since;
use super::table::{count, report_as, time};
use crate::ui::{Hint, Ui, columns};

/// Filter, count or sum the rows at the end of one log
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A name that `interlinked query` or `data catalog` lists, or a .jsonl file
    source: Option<String>,
    /// Read this file of JSON lines instead
    #[arg(long, value_name = "PATH", conflicts_with = "source")]
    file: Option<PathBuf>,
    /// Only rows where FIELD=TEXT, FIELD!=TEXT, FIELD~=PART or FIELD>NUMBER (also >=, <, <=)
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<Condition>,
    /// The fields to show, such as tool,tool_input.command
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', conflicts_with = "by")]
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
    #[arg(long, default_value_t = 20_000, value_name = "COUNT")]
    last: u64,
    /// Read at most this many MiB from the end
    #[arg(long, default_value_t = 64, value_name = "MIB")]
    max_mb: u64,
    /// Leave out the line that says what was read
    #[arg(long)]
    short: bool,
    /// Do not shorten values
    #[arg(long, conflicts_with = "short")]
    full: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Some((reader, source, preset)) = self.target(project)? else {
            let rows = PRESETS.iter().map(|it| [it.name, it.source, it.about]);
            let more =
                "`interlinked data catalog` lists more sources, and `data schema` their fields.";
            report_as(ui, &json!({ "sources": PRESETS }), || format!("{}\n{more}", columns(rows)))?;
            return Ok(ExitCode::SUCCESS);
        };
        let reader = reader
            .within(Budget { bytes: self.max_mb.saturating_mul(1 << 20), records: self.last });
        let since = since(self.since.as_deref(), &ZonedDateTime::now())?;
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
        let footer = self.footer(&coverage, report["has_more"] == true);
        report["coverage"] = json!(coverage);
        report_as(ui, &report, || if self.short { body } else { body + &footer })?;
        Ok(ExitCode::SUCCESS)
    }

    /// The reader, and the source and preset within it.
    fn target(&self, project: &Project) -> anyhow::Result<Option<Target>> {
        let of_file = |path: &Path| Ok(Some((Reader::of_file(path, &project.root), None, None)));
        let name = match (&self.file, &self.source) {
            (Some(path), _) => return of_file(super::existing_file(path)?),
            (None, Some(name)) => name,
            (None, None) => return Ok(None),
        };
        if let Some(preset) = PRESETS.iter().find(|preset| preset.name == name) {
            return Ok(Some((reader(project), Some(preset.source.into()), Some(preset))));
        }
        if interlinked_reader::catalog::registered().any(|source| source.name == *name) {
            return Ok(Some((reader(project), Some(name.clone()), None)));
        }
        let dir = Config::load(project).data_dir;
        match [name.into(), dir.join(name), dir.join(format!("{name}.jsonl"))]
            .iter()
            .find(|it| it.is_file())
        {
            Some(path) => of_file(path),
            None => Err(anyhow!("there is no source or file {name:?}"))
                .hint("`interlinked query` and `interlinked data catalog` list the sources"),
        }
    }

    fn selected(&self, record: &Record) -> serde_json::Value {
        let field = |name: &String| match &values(&record.row, name)[..] {
            [] => (name.clone(), json!(null)),
            [one] => (name.clone(), json!(one)),
            many => (name.clone(), json!(many)),
        };
        if self.fields.is_empty() {
            json!(record.row)
        } else {
            self.fields.iter().map(field).collect()
        }
    }

    fn rows(&self, records: &[Record], preset: Option<&Preset>) -> String {
        let fields: Vec<&str> = match (&self.fields[..], preset, records.last()) {
            ([_, ..], ..) => self.fields.iter().map(String::as_str).collect(),
            (_, Some(preset), _) => preset.fields.split(' ').collect(),
            (_, _, latest) => {
                let is_dull = |name: &&str| {
                    ["ts", "timestamp", "schema", "seq"].contains(name)
                        || name.ends_with("_version")
                };
                let names = latest.into_iter().flat_map(|it| it.row.fields().keys());
                names.map(String::as_str).filter(|name| !is_dull(name)).take(4).collect()
            }
        };
        let line = |record: &Record| {
            let cell = |name: &&str| {
                let all: Vec<_> = values(&record.row, name).into_iter().map(text).collect();
                if all.is_empty() { "-".into() } else { self.cell(&all.join(",")) }
            };
            let cells: Vec<_> = fields.iter().map(cell).collect();
            format!("{}  {}\n", time(record.time()), cells.join("  "))
        };
        records.iter().map(line).collect()
    }

    fn groups(&self, groups: &[Group]) -> String {
        columns(groups.iter().map(|Group { key, count: rows, sum }| {
            let sum = self.sum.as_ref().map(|_| sum.map_or("-".into(), |sum| sum.to_string()));
            [self.cell(key.as_deref().unwrap_or("-")), count(*rows, "row"), sum.unwrap_or_default()]
        }))
    }

    fn cell(&self, text: &str) -> String {
        printable(&shorten(text, if self.full { usize::MAX } else { 80 })).into()
    }

    fn footer(&self, coverage: &Coverage, has_more: bool) -> String {
        let read = match coverage.limited_by {
            _ if coverage.sources.is_empty() => return "It is not recorded here.".into(),
            Some(Limit::Records) => format!("the last {} rows (--last)", self.last),
            Some(Limit::Bytes) => format!("the last {} MiB (--max-mb)", self.max_mb),
            None => "all".into(),
        };
        let more = if has_more { "; --limit hides more" } else { "" };
        format!("From {read} of the live file, without archives{more}.")
    }
}

type Target = (Reader, Option<String>, Option<&'static Preset>);

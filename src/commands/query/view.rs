//! How a query's rows and groups are shown.

use interlinked_model::text::shorten;
use interlinked_reader::{Coverage, Limit, Record};
use interlinked_views::query::{Group, Preset, text, values};
use serde_json::json;

use super::Args;
use crate::ui::{columns, count, time};

impl Args {
    pub(super) fn selected(&self, record: &Record) -> serde_json::Value {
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

    pub(super) fn rows(&self, records: &[Record], preset: Option<&Preset>) -> String {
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
            [time(record.time())].into_iter().chain(fields.iter().map(cell)).collect::<Vec<_>>()
        };
        columns(records.iter().map(line))
    }

    pub(super) fn groups(&self, groups: &[Group]) -> String {
        columns(groups.iter().map(|Group { key, count: rows, sum }| {
            let sum = self.sum.as_ref().map(|_| sum.map_or("-".into(), |sum| sum.to_string()));
            [self.cell(key.as_deref().unwrap_or("-")), count(*rows, "row"), sum.unwrap_or_default()]
        }))
    }

    fn cell(&self, text: &str) -> String {
        shorten(text, if self.full { usize::MAX } else { 80 }).into()
    }

    pub(super) fn footer(&self, coverage: &Coverage, has_more: bool) -> String {
        let read = match coverage.limited_by {
            _ if coverage.sources.is_empty() => return "It is not recorded here.".into(),
            Some(Limit::Records) => format!("the last {} rows (--max-records)", self.max_records),
            Some(Limit::Bytes) => format!("the last {} MiB (--max-mb)", self.max_mb),
            None => "all".into(),
        };
        let more = if has_more { "; --limit hides more" } else { "" };
        format!("From {read} of the live file, without archives{more}.")
    }
}

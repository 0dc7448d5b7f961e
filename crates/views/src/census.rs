//! Counts of single rows: by check, by suggestion and by field. They count observations, not runs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use interlinked_reader::{Coverage, Field, Filter, Reader};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

pub const SUGGESTION_SOURCES: [&str; 2] = ["suggestion-telemetry", "suggestion-outcomes"];
/// Tool input has whatever fields a tool likes, and some use data as names.
const DEEPEST: usize = 6;
const MOST_FIELDS: usize = 20_000;

#[derive(Debug, Default, Serialize)]
pub struct Check {
    pub check: String,
    pub status: String,
    pub severity: Option<String>,
    pub observations: usize,
    pub sessions: usize,
    pub last_at: Option<Timestamp>,
}

/// The most frequent first.
pub fn checks(reader: &Reader, filter: &Filter) -> (Vec<Check>, Coverage) {
    let mut groups = BTreeMap::<_, (Check, BTreeSet<String>)>::new();
    let coverage = reader.each(filter, |record| {
        for seen in record.checks() {
            if filter.check.as_ref().is_none_or(|wanted| wanted == seen.id) {
                let key = (seen.id.into(), seen.status.into(), seen.severity.map(String::from));
                let (check, sessions) = groups.entry(key).or_default();
                check.observations += 1;
                check.last_at = check.last_at.max(record.time());
                sessions.extend(record.get(Field::Session).map(Into::into));
            }
        }
    });
    let mut checks = Vec::new();
    for ((check, status, severity), (counts, sessions)) in groups {
        checks.push(Check { check, status, severity, sessions: sessions.len(), ..counts });
    }
    checks.sort_by_key(|check| Reverse(check.observations));
    (checks, coverage)
}

#[derive(Debug, Default, Serialize)]
pub struct Suggestion {
    pub check: String,
    pub candidates: usize,
    /// Chosen to be shown, which says nothing of being read.
    pub shown: usize,
    pub suppressed: usize,
    pub mean_score: Option<f64>,
    /// What was seen later. That a finding is gone does not prove that it was fixed.
    pub outcomes: BTreeMap<String, usize>,
    #[serde(skip)]
    scored: f64,
}

/// The most frequent first.
pub fn suggestions(reader: &Reader, filter: &Filter) -> (Vec<Suggestion>, Coverage) {
    let mut groups = BTreeMap::<String, Suggestion>::new();
    let coverage = reader.each(filter, |record| {
        let (row, checks) = (&record.row, record.checks());
        let Some(check) = checks.first() else { return };
        match SUGGESTION_SOURCES.iter().position(|name| *name == record.source.name) {
            Some(0) => {
                let group = groups.entry(check.id.into()).or_default();
                let is_set = |name| usize::from(row.get(name).is_some_and(|flag| flag == true));
                group.candidates += 1;
                group.shown += is_set("shown");
                group.suppressed += is_set("suppressed");
                if let Some(score) = row.get("score").and_then(Value::as_f64) {
                    group.scored += 1.0;
                    let mean = group.mean_score.get_or_insert(0.0);
                    *mean += (score - *mean) / group.scored;
                }
            }
            Some(_) => {
                let outcomes = &mut groups.entry(check.id.into()).or_default().outcomes;
                *outcomes.entry(check.status.into()).or_default() += 1;
            }
            None => {}
        }
    });
    let mut all: Vec<_> =
        groups.into_iter().map(|(check, it)| Suggestion { check, ..it }).collect();
    all.sort_by_key(|suggestion| Reverse(suggestion.candidates));
    (all, coverage)
}

#[derive(Debug, Serialize)]
pub struct Shape {
    pub source: String,
    /// Such as `checks[].id`.
    pub path: String,
    /// How many values of each JSON type it had.
    pub types: BTreeMap<&'static str, usize>,
}

type Shapes = BTreeMap<String, BTreeMap<&'static str, usize>>;

/// The fields that rows were seen to have: by source, and the most frequent first.
pub fn schema(reader: &Reader, filter: &Filter) -> (Vec<Shape>, Coverage) {
    let mut sources = BTreeMap::<String, Shapes>::new();
    let coverage = reader.each(filter, |record| {
        let shapes = sources.entry(record.source.name.clone()).or_default();
        count_fields(record.row.fields(), &mut String::new(), 0, shapes);
    });
    let mut all = Vec::new();
    for (source, shapes) in sources {
        all.extend(shapes.into_iter().map(|(path, types)| Shape {
            source: source.clone(),
            path,
            types,
        }));
    }
    all.sort_by_cached_key(|it| (it.source.clone(), Reverse(it.types.values().sum::<usize>())));
    (all, coverage)
}

fn count_fields(fields: &Map<String, Value>, path: &mut String, depth: usize, shapes: &mut Shapes) {
    let length = path.len();
    for (name, value) in fields {
        path.extend([if depth > 0 { "." } else { "" }, name]);
        count_value(value, path, depth + 1, shapes);
        path.truncate(length);
    }
}

fn count_value(value: &Value, path: &mut String, depth: usize, shapes: &mut Shapes) {
    if !shapes.contains_key(path) && (shapes.len() < MOST_FIELDS || depth == 1) {
        shapes.insert(path.clone(), BTreeMap::new());
    }
    let Some(types) = shapes.get_mut(path) else { return };
    let name = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    *types.entry(name).or_default() += 1;
    match value {
        Value::Object(fields) if depth < DEEPEST => count_fields(fields, path, depth, shapes),
        Value::Array(items) if depth < DEEPEST => {
            path.push_str("[]");
            items.iter().for_each(|item| count_value(item, path, depth + 1, shapes));
            path.truncate(path.len() - 2);
        }
        _ => {}
    }
}

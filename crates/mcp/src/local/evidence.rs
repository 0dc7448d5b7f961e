use interlinked_config::Config;
use interlinked_evidence::Row;
use interlinked_project::Project;
use interlinked_reader::{Field, Filter, Reader, Record, Text, excerpt};
use serde_json::{Value, json, to_value};

use super::time;
use crate::Failure;
use crate::tools::Search;

/// Smaller than the command's, since all of a page goes into a model's context.
const MAX_PAGE: u32 = 100;

pub fn search(project: &Project, search: Search) -> Result<Value, Failure> {
    let Search { text, kind, tool, file, actor, session, since, until, limit, offset } = search;
    let (limit, offset) = (limit.unwrap_or(20), offset.unwrap_or(0) as usize);
    if !(1..=MAX_PAGE).contains(&limit) {
        return Err(format!("the limit is not from 1 to {MAX_PAGE}").into());
    }
    let filter = Filter {
        text: text.filter(|text| !text.is_empty()).map(Text::any_case),
        file: file.map(Into::into),
        since: time(since)?,
        until: time(until)?,
        kind,
        tool,
        actor,
        session,
        ..Filter::default()
    };
    // The hook has recorded this very call, and each earlier search with its hits.
    let is_a_search = |record: &Record| {
        let tool = record.get(Field::Tool).unwrap_or_default();
        ["search_evidence", "get_evidence"].iter().any(|ours| tool.ends_with(ours))
    };
    let config = Config::load(project);
    let mut page = reader(project, &config)
        .newest_where(&filter, offset, limit as usize, |it| !is_a_search(it));
    redact(&config, &mut page.records);
    let hit = |record: &Record| {
        let found = filter.text.as_ref().and_then(|text| text.locate(&record.row));
        brief(record, "excerpt", found.map(|(text, at)| excerpt(text, at)).into())
    };
    Ok(json!({
        "records": page.records.iter().map(hit).collect::<Result<Vec<_>, _>>()?,
        "has_more": page.has_more,
        "next_offset": page.has_more.then(|| offset + page.records.len()),
        "coverage": page.coverage,
    }))
}

pub fn get(project: &Project, id: &str) -> Result<Value, Failure> {
    if id.len() < interlinked_reader::ID_DIGITS {
        return Err(format!("{id:?} is no record's id; give one from search_evidence").into());
    }
    let filter = Filter { id: Some(id.to_ascii_lowercase()), ..Filter::default() };
    let config = Config::load(project);
    let mut records = reader(project, &config).newest(&filter, 0, 1).records;
    redact(&config, &mut records);
    let record = records.pop().ok_or_else(|| format!("no readable record has the id {id}"))?;
    Ok(brief(&record, "row", to_value(&record.row)?)?)
}

/// What is returned goes to a model's provider.
fn redact(config: &Config, records: &mut [Record]) {
    let personal = config.personal_data();
    for Record { row, .. } in records {
        *row = Row::redacted(row.fields().clone(), &|text| personal.scrub(text));
    }
}

fn reader(project: &Project, config: &Config) -> Reader {
    interlinked_index::reader(&config.data_dir, &project.root)
}

/// The record's facts and one more field, without those that are empty.
fn brief(record: &Record, name: &str, value: Value) -> serde_json::Result<Value> {
    let mut facts = to_value(record)?;
    facts[name] = value;
    if let Value::Object(facts) = &mut facts {
        facts.retain(|_, fact| !fact.is_null() && *fact != json!([]));
    }
    Ok(facts)
}

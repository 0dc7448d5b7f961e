use interlinked_config::Config;
use interlinked_evidence::Row;
use interlinked_project::Project;
use interlinked_reader::{Filter, Reader, Record};
use serde_json::{Value, json};

use crate::Failure;
use crate::hits::{Query, hit, is_a_search, whole};
use crate::tools::Search;

pub fn search(project: &Project, search: Search) -> Result<Value, Failure> {
    let query = Query::of(search)?;
    let config = Config::load(project);
    let mut page =
        reader(project, &config)
            .newest_where(&query.filter, query.offset, query.limit, |it| !is_a_search(it));
    redact(&config, &mut page.records);
    let hits = page.records.iter().map(|record| hit(record, &query.filter));
    Ok(query.answer(hits.collect::<Result<_, _>>()?, page.has_more, json!(page.coverage)))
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
    Ok(whole(&record)?)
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

//! What `scan` and `search` have in common: the question, and a page of records for an answer.

use std::fmt::{self, Display};

use interlinked_model::text::{printable, shorten};
use interlinked_reader::{Coverage, Field, Filter, Reader, Record, Text, excerpt};
use serde::Serialize;

use crate::record::report_coverage;
use crate::ui::{Ui, inert_json, local_time};

/// The characters shown of a summary.
const SUMMARY: usize = 80;

#[derive(Debug, clap::Args)]
pub struct Question {
    /// Text to find in a record's strings; put -- before one that starts with a hyphen
    pub text: Option<String>,
    /// Match the text in capitals or small letters
    #[arg(short, long, requires = "text")]
    ignore_case: bool,
    /// Skip this many of the newest hits
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    offset: usize,
    /// Print only how many records match
    #[arg(long, conflicts_with_all = ["offset", "limit", "raw", "full_text"])]
    count: bool,
    /// Print each record as it is stored; with --json, add that text and its SHA-256
    #[arg(long)]
    raw: bool,
    /// Show all of the string that matched, not an excerpt
    #[arg(long, requires = "text")]
    full_text: bool,
}

#[derive(Serialize)]
struct Hits<'a> {
    records: Vec<Hit<'a>>,
    has_more: bool,
    /// The `--offset` of the next page.
    next_offset: Option<usize>,
    coverage: &'a Coverage,
}

#[derive(Serialize)]
struct Hit<'a> {
    #[serde(flatten)]
    record: &'a Record,
    excerpt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha256: Option<String>,
}

#[derive(Serialize)]
struct Count<'a> {
    count: u64,
    coverage: &'a Coverage,
}

impl Question {
    pub fn literal(&self) -> Option<Text> {
        self.text.as_deref().map(if self.ignore_case { Text::any_case } else { Text::literal })
    }

    /// Prints the records that pass both `filter` and `test`.
    pub fn answer(
        &self,
        ui: &mut Ui,
        reader: &Reader,
        (filter, limit): (&Filter, usize),
        mut test: impl FnMut(&Record) -> bool,
    ) -> anyhow::Result<()> {
        if self.count {
            let mut count = 0;
            let coverage = reader.each(filter, |record| count += u64::from(test(&record)));
            ui.report(&Count { count, coverage: &coverage })?;
            report_coverage(ui, &coverage);
            return Ok(());
        }
        let page = reader.newest_where(filter, self.offset, limit, test);
        if self.raw && !ui.json {
            page.records.iter().try_for_each(|record| ui.print(inert_json(&record.line)))?;
        } else {
            ui.report(&Hits {
                records: page.records.iter().map(|record| self.hit(record, filter)).collect(),
                has_more: page.has_more,
                next_offset: page.has_more.then(|| self.offset + limit),
                coverage: &page.coverage,
            })?;
        }
        report_coverage(ui, &page.coverage);
        Ok(())
    }

    fn hit<'a>(&self, record: &'a Record, filter: &Filter) -> Hit<'a> {
        let found = filter.text.as_ref().and_then(|text| text.locate(&record.row));
        Hit {
            record,
            excerpt: found
                .map(|(text, at)| if self.full_text { text.into() } else { excerpt(text, at) }),
            raw: self.raw.then_some(&record.line),
            sha256: self.raw.then(|| record.sha256()),
        }
    }
}

/// A record on one line.
pub fn headline(record: &Record) -> String {
    let time = record.time().map(local_time).unwrap_or_default();
    let source = Some(record.source.name.as_str()).filter(|name| *name != "activity");
    let summary = record.get(Field::Summary).map(|text| shorten(text, SUMMARY));
    let rule = record.get(Field::Rule).map(|rule| format!("[{rule}]"));
    let actor = record.get(Field::Actor).or_else(|| record.get(Field::Provider));
    let (kind, tool) = (record.get(Field::Kind), record.get(Field::Tool));
    let cells = [source, actor, kind, tool, summary.as_deref(), rule.as_deref()];
    let cells: Vec<_> = cells.into_iter().flatten().collect();
    printable(format!("{}  {time:19}  {}", record.id(), cells.join("  ")).trim_end()).into_owned()
}

impl Display for Hits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Hit { record, excerpt, .. } in &self.records {
            let headline = headline(record);
            writeln!(f, "{headline}")?;
            let excerpt = excerpt.as_deref().filter(|text| !headline.contains(text));
            excerpt.unwrap_or_default().lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        match self.next_offset {
            Some(offset) => writeln!(f, "For older hits, add: --offset {offset}"),
            None if !self.records.is_empty() => Ok(()),
            None if !self.coverage.complete => writeln!(f, "No record matches in what was read."),
            None if self.coverage.files == 0 => writeln!(f, "Nothing is recorded there."),
            None => writeln!(f, "No record matches."),
        }
    }
}

impl Display for Count<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.count)
    }
}

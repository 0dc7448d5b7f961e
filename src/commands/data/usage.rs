use std::cmp::Reverse;
use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_project::Project;
use interlinked_reader::Coverage;
use interlinked_transcripts::usage::{self, Response, Total};
use jiff::tz::TimeZone;
use serde::Serialize;

use super::Filters;
use crate::record::{reader, report_coverage};
use crate::ui::{self, Ui, columns, count};

/// Count the tokens in what `collect` brought in, each response of a model once
#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to sum up by
    #[arg(long, value_enum, default_value_t = By::Session)]
    by: By,
    #[command(flatten)]
    filters: Filters,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
enum By {
    Session,
    Day,
    Model,
}

#[derive(Serialize)]
struct Report<'a> {
    by: By,
    /// The latest first.
    groups: Vec<Group<'a>>,
    has_more: bool,
    /// Of all that the filters accept, also beyond `--limit`.
    total: Total,
    coverage: Coverage,
}

#[derive(Serialize)]
struct Group<'a> {
    #[serde(flatten)]
    key: Key<'a>,
    #[serde(flatten)]
    total: Total,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Key<'a> {
    session: Option<&'a str>,
    day: Option<String>,
    provider: &'a str,
    model: Option<&'a str>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let filter = self.filters.filter(project)?;
        let (responses, coverage) = usage::responses(&reader(project), &filter);
        report_coverage(ui, &coverage);

        let zone = TimeZone::system();
        let totals = usage::totals(&responses, |response| self.by.key(response, &zone));
        let mut groups: Vec<_> =
            totals.into_iter().map(|(key, total)| Group { key, total }).collect();
        groups.sort_by_key(|group| Reverse(group.total.last_at));
        let has_more = groups.len() > self.filters.limit;
        groups.truncate(self.filters.limit);
        let total = usage::totals(&responses, |_| ()).remove(&()).unwrap_or_default();
        ui.report(&Report { by: self.by, groups, has_more, total, coverage })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl By {
    fn key<'a>(self, response: &'a Response, zone: &TimeZone) -> Key<'a> {
        let at = response.at.filter(|_| self == Self::Day);
        Key {
            session: (self == Self::Session).then_some(&response.session),
            day: at.map(|at| at.to_zoned_datetime(zone.clone()).date().to_string()),
            provider: &response.provider,
            model: response.model.as_deref(),
        }
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.groups.is_empty() && self.coverage.sources.is_empty() {
            return writeln!(f, "No usage is recorded. To bring it in, run: interlinked collect");
        } else if self.groups.is_empty() {
            return writeln!(f, "No response matches.");
        }
        let line = |[first, provider, model]: [&str; 3], Total { responses, tokens, .. }: Total| {
            let figures = [tokens.input, tokens.cache_read, tokens.cache_creation, tokens.output];
            let [input, read, written, output] =
                figures.map(|figure| figure.map_or("unknown".into(), |n| n.to_string()));
            let (first, provider, model) = (first.into(), provider.into(), model.into());
            [first, provider, model, responses.to_string(), input, read, written, output]
        };
        let first = match self.by {
            By::Session => "SESSION",
            By::Day => "DAY",
            By::Model => "",
        };
        let heading =
            [first, "CLIENT", "MODEL", "RESPONSES", "INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT"];
        let groups = self.groups.iter().map(|Group { key, total }| {
            let session = key.session.map(|id| ui::session(Some(id)));
            let first = session.as_deref().or(key.day.as_deref()).unwrap_or_default();
            line([first, key.provider, key.model.unwrap_or("unknown")], *total)
        });
        let rows = [heading.map(String::from)].into_iter().chain(groups);
        f.write_str(&columns(rows.chain([line(["total", "", ""], self.total)])))?;
        if self.has_more {
            writeln!(f, "The total also counts earlier lines; to see them, raise --limit.")?;
        }
        if self.total.unmeasured_responses > 0 {
            let unmeasured = count(self.total.unmeasured_responses, "response");
            writeln!(f, "The sums fall short by {unmeasured} whose size the client did not give.")?;
        }
        Ok(())
    }
}

use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_model::text::printable;
use interlinked_project::Project;
use interlinked_reader::{Filter, Reader};
use interlinked_views::investigate::{Investigation, Traced, investigate};
use interlinked_views::lines::{Authors, Lines};
use interlinked_views::obligations::{self, Obligations};
use interlinked_views::{Author, Evidence};
use serde::Serialize;

use super::Filters;
use super::files::{absolute, tally};
use crate::record::{reader, report_coverage, step_cells};
use crate::ui::{Hint, Ui, columns, count, or_dash, session, time};

/// Follow a session, a call or a file through every source
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    filters: Filters,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    investigation: Investigation,
    file: Option<About>,
}

/// What `--file` names.
#[derive(Serialize)]
struct About {
    /// Of the file, or of each file in the folder.
    changed_by: BTreeMap<String, Vec<Author>>,
    /// `None` for a folder.
    lines: Option<Evidence<Lines>>,
    obligations: Evidence<Obligations>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (filter, reader) = (self.filters.filter(project)?, reader(project));
        let ids = [&filter.session, &filter.call, &filter.check];
        if filter.file.is_none() && ids.iter().all(|id| id.is_none()) && filter.names().count() == 0
        {
            return Err(anyhow!("nothing was named to investigate")).hint(
                "give --session, --file or --call; `interlinked data sessions` lists sessions",
            );
        }
        let investigation = investigate(&reader, &filter, self.filters.limit);
        report_coverage(ui, &investigation.coverage);
        let report = Report { investigation, file: About::of(project, &reader, &filter) };
        ui.report_as(&report, || report.to_string())?;
        Ok(ExitCode::SUCCESS)
    }
}

impl About {
    fn of(project: &Project, reader: &Reader, filter: &Filter) -> Option<Self> {
        let path = absolute(project, filter.file.as_ref()?);
        let changed = tally(project, reader, filter).0.into_iter().filter(|file| file.changes > 0);
        let lines = || match Authors::of(project) {
            Some(authors) => authors.lines(&path),
            None => Evidence::unavailable("this is no git repository"),
        };
        Some(Self {
            changed_by: changed.map(|file| (file.path, file.changed_by)).collect(),
            lines: (!path.is_dir()).then(lines),
            obligations: obligations::open(project, reader, &path),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Investigation { steps, has_more, .. } = &self.investigation;
        if steps.is_empty() {
            writeln!(f, "Nothing matches.")?;
        } else if *has_more {
            writeln!(f, "Only the latest {} are shown.", steps.len())?;
        }
        let table = columns(steps.iter().map(|traced| step_cells(&traced.step)));
        for (line, Traced { step, missing }) in table.lines().zip(steps) {
            writeln!(f, "{line}")?;
            step.reason.iter().try_for_each(|reason| writeln!(f, "    {}", printable(reason)))?;
            write!(f, "    records {}", step.records.join(" "))?;
            step.checkpoint
                .iter()
                .try_for_each(|id| write!(f, "; checkpoint {}", printable(id)))?;
            missing.iter().try_for_each(|phase| write!(f, "; no {phase} is recorded"))?;
            writeln!(f)?;
        }
        self.file.iter().try_for_each(|about| write!(f, "\n{about}"))
    }
}

impl fmt::Display for About {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.changed_by.is_empty() {
            writeln!(f, "No agent is recorded as having changed it.")?;
        }
        for (path, authors) in &self.changed_by {
            let cells = |author: &Author| {
                let (id, last) = (session(author.session.as_deref()), time(author.last_at));
                let changes = count(author.changes, "time");
                [String::new(), or_dash(&author.agent), id, changes, format!("last at {last}")]
            };
            write!(
                f,
                "{} was changed by\n{}",
                printable(path),
                columns(authors.iter().map(cells))
            )?;
        }
        if let Some(lines) = &self.lines {
            writeln!(f, "Its lines now: {}", printable(&lines.describe(describe_lines)))?;
        }
        if matches!(self.obligations, Evidence::NotRecorded { .. }) {
            return Ok(());
        }
        let owed = self.obligations.describe(|Obligations { open }| {
            let ids = open.iter().map(|one| one.id.clone());
            ids.reduce(|all, id| all + ", " + &id).unwrap_or("none open".into())
        });
        writeln!(f, "Obligations: {}", printable(&owed))
    }
}

fn describe_lines(Lines { total, sessions, others }: &Lines) -> String {
    let own =
        sessions.iter().map(|(id, lines)| format!("{} by {}", ranges(lines), session(Some(id))));
    let others = (!others.is_empty()).then(|| format!("{} by someone else", ranges(others)));
    let parts: Vec<_> = own.chain(others).chain([format!("{total} in all")]).collect();
    parts.join("; ")
}

/// As in `1-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use interlinked_config::Config;
use interlinked_evidence::{BadRow, Entry, Log, Row};
use interlinked_model::Verdict;
use interlinked_model::text::{printable, shorten};
use interlinked_project::Project;
use interlinked_reader::{Filter, Latest, missing_archives};

use crate::flags::since;
use crate::record::{OLDER_ROWS, fault, headline, report_bad};
use crate::ui::{Hint, Ui, inert_json};

const POLL: Duration = Duration::from_millis(100);
const REASON_LINES: usize = 8;

/// Show what agents did here, and what the guard said
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Keep printing rows as they are recorded
    #[arg(short, long)]
    follow: bool,
    /// Only this agent or client, such as claude or codex
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only this tool, such as Bash
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only rows of this kind, such as guard_block or user_prompt
    #[arg(long, alias = "type", value_name = "KIND")]
    kind: Option<String>,
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// How many of the latest to show
    #[arg(long, default_value_t = 20, value_name = "COUNT")]
    limit: usize,
    /// Print each row as it is stored, one JSON object to a line
    #[arg(long)]
    raw: bool,
    /// Print one brief line for each, without reasons
    #[arg(long, conflicts_with = "raw")]
    short: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let filter = self.filter()?;
        let log = Log::new(&Config::load(project).data_dir);
        let name = project.display(log.path());
        let unreadable = || format!("cannot read {name}");
        let mut rows = Latest::of(&log)
            .with_context(unreadable)
            .hint("move it aside, and the next event starts a new log")?;
        if let Some(fault) = fault(project, &log) {
            ui.warn(format_args!("new rows are not reaching {name}: {}", fault.cause));
        }

        let style = match (self.raw, ui.json, self.short) {
            (true, ..) => Style::Raw,
            (_, true, _) => Style::Json,
            (.., true) => Style::Short,
            _ => Style::Full,
        };
        let view = View { filter, style, root: &project.root };
        let (latest, bad) = view.select(&mut rows, self.limit).with_context(unreadable)?;
        report_bad(ui, &name, &bad);
        if rows.has_left_the_live_file() {
            let missing = missing_archives(log.dir(), &Filter::of_source(log.name()));
            missing.iter().for_each(|problem| ui.warn(problem));
        }
        if self.follow {
            view.print(ui, &latest)?;
            let mut follower = rows.follow(&log).with_context(unreadable)?;
            while ui.has_reader() {
                thread::sleep(POLL);
                let added = follower.poll().with_context(unreadable)?;
                let (added, bad) = view.select(added.into_iter().rev().map(Ok), usize::MAX)?;
                report_bad(ui, &name, &bad);
                view.print(ui, &added)?;
            }
            return Ok(ExitCode::SUCCESS);
        }
        match style {
            Style::Json => {
                let rows: Vec<_> = latest.iter().map(|entry| &entry.row).collect();
                ui.print(inert_json(&serde_json::to_string_pretty(&rows)?))?;
            }
            Style::Full | Style::Short if latest.is_empty() => ui.print(match log.size() {
                0 if project.is_set_up() => "Nothing is recorded yet.",
                0 => "Nothing is recorded here. To start, run: interlinked enable",
                _ => "No row matches.",
            })?,
            _ => view.print(ui, &latest)?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn filter(&self) -> anyhow::Result<Filter> {
        Ok(Filter {
            actor: self.agent.clone(),
            tool: self.tool.clone(),
            kind: self.kind.clone(),
            since: since(self.since.as_deref())?,
            ..Filter::default()
        })
    }
}

#[derive(Clone, Copy)]
enum Style {
    Full,
    Short,
    Json,
    Raw,
}

struct View<'a> {
    root: &'a Path,
    filter: Filter,
    style: Style,
}

impl View<'_> {
    /// The latest `limit` rows to show, oldest first, and the bad ones met on the way.
    fn select(
        &self,
        mut newest_first: impl Iterator<Item = io::Result<Result<Entry, BadRow>>>,
        limit: usize,
    ) -> io::Result<(Vec<Entry>, Vec<BadRow>)> {
        let (mut chosen, mut bad) = (Vec::<Entry>::new(), Vec::new());
        let mut older = 0;
        while chosen.len() < limit && older < OLDER_ROWS {
            let entry = match newest_first.next().transpose()? {
                Some(Ok(entry)) => entry,
                Some(Err(row)) => {
                    bad.push(row);
                    continue;
                }
                None => break,
            };
            let is_own = !entry.row.is_imported();
            older = if is_own && self.filter.is_too_old(&entry.row) { older + 1 } else { 0 };
            // For a person, the line of a verdict stands for its call too.
            let is_shown_by_verdict = matches!(self.style, Style::Full | Style::Short)
                && chosen.last().is_some_and(|later| later.row.judges(&entry.row));
            if self.filter.accepts(&entry.row) && !is_shown_by_verdict {
                chosen.push(entry);
            }
        }
        chosen.reverse();
        Ok((chosen, bad))
    }

    fn print(&self, ui: &mut Ui, entries: &[Entry]) -> io::Result<()> {
        entries.iter().try_for_each(|Entry { row, line, .. }| match self.style {
            Style::Json | Style::Raw => ui.print(inert_json(line)),
            Style::Short => ui.print(headline(row, self.root, 60)),
            Style::Full => {
                ui.print(headline(row, self.root, 200))?;
                explanation(row).iter().try_for_each(|line| ui.print(format_args!("    {line}")))
            }
        })
    }
}

/// Why a call was stopped, failed, or ran although a rule objected. An objection keeps its lines,
/// since one may end in a command to copy.
fn explanation(row: &Row) -> Vec<String> {
    if let (Some(Verdict::Pass), Some(code)) = (row.verdict(), row.text("guard_code")) {
        return vec![format!("Granted once with `interlinked allow {}`.", printable(code))];
    }
    let tidy = |text: &str| {
        let words: Vec<_> = text.split_whitespace().collect();
        printable(&shorten(&words.join(" "), 500)).into_owned()
    };
    let Some(reason) = row.text("guard_reason") else {
        return Vec::from_iter(row.text("error").map(tidy));
    };
    let heading = format!("interlinked [{}]", row.text("guard_rule_id").unwrap_or_default());
    let lines = reason.strip_prefix(&heading).unwrap_or(reason).lines();
    lines.map(tidy).filter(|line| !line.is_empty()).take(REASON_LINES).collect()
}

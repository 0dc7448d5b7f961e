use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_config::{Config, GuardConfig};
use interlinked_evidence::Log;
use interlinked_model::text::shorten;
use interlinked_model::{Objection, Verdict};
use interlinked_project::Project;
use interlinked_reader::{Filter, Latest};
use interlinked_secrets::redact;
use jiff::Timestamp;
use serde::Serialize;

use super::catalogue::{Catalogue, Entry};
use super::history::{History, Past};
use crate::flags::since;
use crate::ui::{Hint, Ui, columns};

/// Show what today's rules would stop among the recorded calls
///
/// Nothing is run or changed. Calls are judged against the files and git state of today, not of
/// their own time.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only this rule, even if it is switched off
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Only calls newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only this many of the latest calls
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    /// How many calls to show for each rule, and of those whose verdict differs
    #[arg(long, default_value_t = 10, value_name = "COUNT")]
    examples: usize,
}

#[derive(Default, Serialize)]
struct Report {
    calls: usize,
    stopped: usize,
    /// Rows that could not be turned into a call.
    unreadable: usize,
    /// The calls that each rule objects to.
    rules: BTreeMap<String, Tally>,
    /// The calls whose verdict is not the recorded one.
    differences: Tally,
}

#[derive(Default, Serialize)]
struct Tally {
    count: usize,
    /// The latest ones.
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    at: Option<Timestamp>,
    tool: String,
    summary: String,
    verdict: Verdict,
    rule: Option<String>,
    recorded: Verdict,
    /// Whether part of the call was redacted or cut when it was recorded.
    partial: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (config, now) = (Config::load(project), Timestamp::now());
        let since = since(self.since.as_deref())?;
        let catalogue = Catalogue::new(&config, now);
        let chosen = self.rule.as_deref().map(|name| catalogue.find(name)).transpose()?;
        let guard = on_trial(&config.guard, chosen.as_deref().unwrap_or_default())?;
        let is_chosen =
            |id: &str| chosen.as_ref().is_none_or(|rules| rules.iter().any(|r| r.answers_to(id)));
        super::warn_of_problems(ui, project, &config, now);

        let log = Log::new(&config.data_dir);
        let unreadable = || format!("cannot read {}", project.display(log.path()));
        let rows = Latest::of(&log).with_context(unreadable)?;
        let mut history = History::new(rows, Filter { since, ..Filter::default() }, &project.root);
        ui.working("Replaying");
        let mut report = Report::default();
        for past in history.by_ref().take(self.limit.unwrap_or(usize::MAX)) {
            let past = past.with_context(unreadable)?;
            let objections = interlinked_guard::judge(project, &guard, &past.event).objections;
            report.count(&past, &objections, is_chosen, self.examples);
        }
        report.unreadable = history.unreadable;
        ui.report(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// `guard` switched on, and the chosen rules too.
fn on_trial(guard: &GuardConfig, chosen: &[&Entry]) -> anyhow::Result<GuardConfig> {
    let mut guard = GuardConfig { enabled: true, ..guard.clone() };
    for entry in chosen {
        guard.disabled_rules.retain(|name| !entry.answers_to(name));
        for rule in guard.custom_rules.iter_mut().filter(|rule| rule.id == entry.id) {
            if !rule.is_supported {
                return Err(anyhow!("{} uses something that is not supported", rule.id))
                    .hint("to see what, run: interlinked context");
            }
            (rule.enabled, rule.expires_at) = (true, None);
        }
    }
    Ok(guard)
}

impl Report {
    fn count(
        &mut self,
        past: &Past,
        objections: &[Objection],
        is_chosen: impl Fn(&str) -> bool,
        room: usize,
    ) {
        let severest = objections.first();
        let chosen: Vec<_> = objections.iter().filter(|o| is_chosen(&o.rule)).collect();

        self.calls += 1;
        self.stopped += usize::from(chosen.iter().any(|objection| objection.verdict.stops()));
        for &objection in &chosen {
            self.rules.entry(objection.rule.clone()).or_default().add(past, Some(objection), room);
        }
        let is_concerned =
            !chosen.is_empty() || is_chosen(past.rule.as_deref().unwrap_or_default());
        if is_concerned && severest.map_or(Verdict::Pass, |o| o.verdict) != past.verdict {
            self.differences.add(past, severest, room);
        }
    }
}

impl Tally {
    fn add(&mut self, past: &Past, objection: Option<&Objection>, room: usize) {
        self.count += 1;
        if let Some(call) = past.event.call.as_ref().filter(|_| self.examples.len() < room) {
            self.examples.push(Example {
                at: past.row.time(),
                tool: call.name.clone(),
                // The TypeScript tool's rows were stored unredacted.
                summary: shorten(&redact(&call.summary()), 200).into_owned(),
                verdict: objection.map_or(Verdict::Pass, |objection| objection.verdict),
                rule: objection.map(|objection| objection.rule.clone()).or(past.rule.clone()),
                recorded: past.verdict,
                partial: past.is_partial(),
            });
        }
    }

    fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        verdict: impl Fn(&Example) -> String,
    ) -> fmt::Result {
        writeln!(f, "\n{title}: {}", self.count)?;
        let line = |example: &Example| {
            let note = if example.partial { " (recorded in part)" } else { "" };
            let summary = format!("{}{note}", shorten(&example.summary, 100));
            [String::new(), verdict(example), example.tool.clone(), summary]
        };
        f.write_str(&columns(self.examples.iter().map(line)))?;
        match self.count - self.examples.len() {
            0 => Ok(()),
            more => writeln!(f, "  and {more} more"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.calls {
            0 => writeln!(f, "There is no recorded call to replay.")?,
            calls => {
                writeln!(f, "Would stop {} of {calls} recorded calls.", self.stopped)?;
                writeln!(f, "They were judged against today's files, not those of their time.")?;
            }
        }
        if self.unreadable > 0 {
            writeln!(f, "Rows that could not be replayed: {}", self.unreadable)?;
        }
        for (id, tally) in &self.rules {
            tally.write(f, id, |example| example.verdict.to_string())?;
        }
        if self.differences.count > 0 {
            self.differences.write(f, "Verdicts that differ from the record", |example| {
                let rule = example.rule.as_ref().map(|rule| format!(" [{rule}]"));
                format!("{} -> {}{}", example.recorded, example.verdict, rule.unwrap_or_default())
            })?;
        }
        Ok(())
    }
}

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::process::ExitCode;

use interlinked_model::text::{printable, shorten};
use interlinked_project::Project;
use interlinked_reader::Filter;
use interlinked_views::lines::{Authors, Lines};
use interlinked_views::steps::{self, Latest};
use interlinked_views::{Evidence, Kind, Outcome, Session, Sessions, Step};
use jiff::Timestamp;
use serde::Serialize;

use crate::flags::since;
use crate::record::{happening, reader, report_coverage};
use crate::ui::{self, Ui, columns, count, or_dash, some_of, time};

const MOST_STEPS: usize = 5000;
/// Each costs a run of git.
const MOST_FILES: usize = 200;

/// Tell what each session was asked and did, and whose the changed lines are
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only this agent or client, such as claude or codex
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, default_value = "1h", value_name = "WHEN")]
    since: String,
    /// List every call, and shorten less
    #[arg(long)]
    full: bool,
}

#[derive(Serialize)]
struct Report {
    since: Timestamp,
    /// The latest first.
    sessions: Vec<Session>,
    #[serde(flatten)]
    latest: Latest,
    attribution: Evidence<Attribution>,
    #[serde(skip)]
    is_full: bool,
}

#[derive(Serialize)]
struct Attribution {
    files: BTreeMap<String, Evidence<Lines>>,
    files_left_out: usize,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let since = since(Some(&self.since))?.unwrap_or_default();
        let filter = Filter { actor: self.agent, since: Some(since), ..Filter::default() };
        ui.working("Reading the record");
        let latest = steps::latest(&reader(project), &filter, MOST_STEPS);
        report_coverage(ui, &latest.coverage);
        let mut sessions = Sessions::default();
        latest.steps.iter().for_each(|step| sessions.add(step));
        let (sessions, attribution) =
            (sessions.finish(Timestamp::now()), attribute(project, since));
        let report = Report { since, sessions, latest, attribution, is_full: self.full };
        ui.report_as(&report, || report.to_string())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn attribute(project: &Project, since: Timestamp) -> Evidence<Attribution> {
    let Some(authors) = Authors::of(project) else {
        return Evidence::unavailable("this is no git repository");
    };
    Evidence::from(authors.files(since)).map(|all| {
        let files = all.iter().take(MOST_FILES).map(|it| (project.display(it), authors.lines(it)));
        Attribution { files: files.collect(), files_left_out: all.len().saturating_sub(MOST_FILES) }
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sessions.is_empty() {
            writeln!(f, "No session is recorded since {}.\n", time(Some(self.since)))?;
        } else if self.latest.has_more {
            writeln!(f, "Only the latest {MOST_STEPS} steps are told.\n")?;
        }
        for session in self.sessions.iter().rev() {
            let name = format!("{} {}", or_dash(&session.agent), ui::session(Some(&session.id)));
            writeln!(f, "{}\n{}", printable(&name), columns(self.story(session)))?;
        }
        f.write_str(&self.attribution.describe(Attribution::to_string))
    }
}

impl Report {
    /// Unless it is to be full, each run of calls that simply went through takes one line.
    fn story(&self, session: &Session) -> Vec<[String; 4]> {
        let is_routine = |step: &Step| {
            matches!(step.kind, Kind::Call | Kind::Other) && !step.is_objected_to() && !self.is_full
        };
        let steps = self.latest.steps.iter().filter(|it| it.session.as_ref() == Some(&session.id));
        let steps: Vec<_> = steps.collect();
        let mut lines = Vec::new();
        for run in steps.chunk_by(|a, b| is_routine(a) && is_routine(b)) {
            let [word, what] = match is_routine(run[0]) {
                true if run.iter().all(|step| step.kind == Kind::Other) => continue,
                true => ["work".into(), sum_up(run)],
                false => happening(run[0], if self.is_full { 300 } else { 100 }),
            };
            lines.push([String::new(), time(run[0].at), word, what]);
            let reason = run[0].reason.as_ref().filter(|_| self.is_full);
            lines.extend(reason.map(|it| ["", "", "", it].map(String::from)));
        }
        lines
    }
}

fn sum_up(run: &[&Step]) -> String {
    let calls = run.iter().filter(|step| step.kind == Kind::Call);
    let failed = calls.clone().filter(|step| step.outcome == Some(Outcome::Failed)).count();
    let files: BTreeSet<_> = run.iter().flat_map(|step| &step.files).collect();
    let parts = [
        Some(count(calls.count(), "call")),
        (failed > 0).then(|| format!("{failed} failed")),
        (!files.is_empty()).then(|| format!("changed {}", some_of(files, 5))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

impl fmt::Display for Attribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.files.is_empty() {
            return writeln!(f, "No file has changed.");
        }
        let shares = |Lines { sessions, others, .. }: &Lines| {
            let own = sessions.iter().map(|(id, lines)| (lines.len(), ui::session(Some(id))));
            let all = own.chain([(others.len(), "someone else".into())]).filter(|(n, _)| *n > 0);
            let all = all.map(|(lines, who)| format!("{lines} by {who}"));
            all.reduce(|all, next| all + ", " + &next).unwrap_or("none new".into())
        };
        let rows = self
            .files
            .iter()
            .map(|(name, lines)| [String::new(), shorten(name, 70).into(), lines.describe(shares)]);
        write!(f, "Lines, as the files are now\n{}", columns(rows))?;
        if self.files_left_out > 0 {
            writeln!(f, "  and {}", count(self.files_left_out, "more file"))?;
        }
        Ok(())
    }
}

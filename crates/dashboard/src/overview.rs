//! What a range of time adds up to.

use interlinked_model::Verdict;
use interlinked_views::{File, Files, Kind, Outcome, Rule, Rules, Session, Sessions, Step};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::chart::Axis;
use crate::data::{Data, Window};

/// The rows of each of the overview's lists.
const TOP: usize = 5;

/// The part of the window that is not older than asked for. As JSON it says what that covers.
#[derive(Serialize)]
pub struct Range<'a> {
    #[serde(skip)]
    steps: Vec<&'a Step>,
    rows: usize,
    /// Where the window begins, if that is later than asked for.
    cut_at: Option<Timestamp>,
    caveat: Option<&'a str>,
}

impl<'a> Range<'a> {
    pub fn of(window: &'a Window, since: Option<Timestamp>) -> Self {
        let all = window.timeline.steps();
        let steps: Vec<_> = all.iter().filter(|step| step.until >= since).collect();
        let start = all.iter().find_map(|step| step.at);
        Self {
            rows: steps.iter().map(|step| step.records.len()).sum(),
            steps,
            cut_at: start.filter(|_| window.is_cut && start > since),
            caveat: window.caveat.as_deref(),
        }
    }

    pub fn matching(&self, test: impl Fn(&'a Step) -> bool) -> Vec<&'a Step> {
        self.steps.iter().copied().filter(|step| test(step)).collect()
    }

    pub fn sessions(&self) -> Vec<Session> {
        sessions_of(self.steps.iter().copied())
    }

    pub fn rules(&self) -> Vec<Rule> {
        let mut rules = Rules::default();
        self.steps.iter().for_each(|step| rules.add(step));
        rules.finish()
    }

    /// Only those that were changed.
    pub fn files(&self) -> Vec<File> {
        let mut files = Files::default();
        self.steps.iter().for_each(|step| files.add(step));
        files.finish().into_iter().filter(|file| file.changes > 0).collect()
    }
}

pub fn sessions_of<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<Session> {
    let mut sessions = Sessions::default();
    steps.for_each(|step| sessions.add(step));
    sessions.finish(Timestamp::now())
}

pub fn overview(data: &dyn Data, since: Option<Timestamp>, utc_offset: i32) -> Value {
    let (window, usage, now) = (data.window(), data.usage(), Timestamp::now());
    let range = Range::of(&window, since);
    let (sessions, rules, files) = (range.sessions(), range.rules(), range.files());
    let calls = range.matching(|step| step.kind == Kind::Call);
    let count = |test: fn(&Step) -> bool| calls.iter().filter(|step| test(step)).count();

    let by_agent =
        calls.iter().filter_map(|it| Some((it.agent.as_deref().unwrap_or("unknown"), it.at?, 1)));
    let stops = calls.iter().filter_map(|step| match step.verdict? {
        Verdict::Ask => Some(("asked", step.at?, 1)),
        Verdict::Deny => Some(("denied", step.at?, 1)),
        _ => None,
    });
    let tokens = usage.tokens.iter().map(|&(at, kind, amount)| (kind, at, amount));
    let tokens = tokens.filter(|(_, at, _)| Some(*at) >= since);
    let axis = |first: Option<Timestamp>| Axis::spanning(first.unwrap_or(now), now, utc_offset);
    let calls_axis = axis(by_agent.clone().map(|(_, at, _)| at).min());
    let tokens_axis = axis(tokens.clone().map(|(_, at, _)| at).min());

    json!({
        "window": range,
        "totals": {
            "sessions": sessions.len(),
            "live": sessions.iter().filter(|session| session.state.is_live()).count(),
            "calls": calls.len(),
            "failures": count(|step| step.outcome == Some(Outcome::Failed)),
            "asks": count(|step| step.verdict == Some(Verdict::Ask)),
            "denials": count(|step| step.verdict == Some(Verdict::Deny)),
            "files": files.len(),
        },
        "calls": calls_axis.chart(by_agent),
        "stops": calls_axis.chart(stops),
        "tokens": tokens_axis.chart(tokens),
        "tokens_caveat": usage.caveat,
        "sessions": &sessions[..sessions.len().min(TOP)],
        "rules": &rules[..rules.len().min(TOP)],
        "files": &files[..files.len().min(TOP)],
    })
}

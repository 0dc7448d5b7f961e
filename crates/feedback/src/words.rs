//! Takes items off a sheet, as words for the agent.

use std::fmt::Write;

use interlinked_model::Finding;
use interlinked_model::text::printable;

use crate::{Agent, Item, Spool, Subject, changed_at};

/// An agent mends the first few, and the rest often go with them.
const MAX_FINDINGS: usize = 10;
const MAX_NOTES: usize = 4;
/// More than that many findings and notes take, as each is cut to size when it is made.
const ROOM: usize = 8000;

/// What there is to say when an agent wants to end its turn.
#[derive(Debug, PartialEq, Eq)]
pub enum Parting {
    /// It is to go on, and hear this. The last line says why, and can stand alone.
    GoOn(String),
    /// This is for the person. The agent hears it when it is next prompted.
    Aside(String),
}

impl Spool {
    /// What the agent has not been told, if there is `room` for so many bytes.
    pub fn take_news(&self, agent: &Agent, room: usize) -> Option<String> {
        if room < ROOM || !self.has_news(agent) {
            return None;
        }
        let take = |items: &mut Vec<Item>| {
            let is_due =
                |item: &&mut Item| item.subagent == agent.subagent && self.is_current(item);
            tell(items.iter_mut().filter(is_due))
        };
        self.with_sheet(agent, |sheet| take(&mut sheet.items)).ok().filter(|text| !text.is_empty())
    }

    /// Each error that is still there, and each enforced note, makes an agent go on once, where it
    /// `may_go_on` at all.
    pub fn part(&self, agent: &Agent, may_go_on: bool) -> Option<Parting> {
        let part = |items: &mut Vec<Item>| {
            let is_for_it =
                |item: &Item| agent.subagent.is_none() || item.subagent == agent.subagent;
            let mut due: Vec<_> =
                items.iter_mut().filter(|it| is_for_it(it) && self.is_current(it)).collect();
            if may_go_on && due.iter().any(|item| item.holds() && !item.is_spent) {
                let reminder = remind(&due);
                due.iter_mut().for_each(|item| item.is_spent = true);
                return Some(Parting::GoOn(tell(due.into_iter()) + &reminder));
            }
            let mut copies = Vec::new();
            for item in due.into_iter().filter(|item| !item.is_told && !item.is_spent) {
                // What could not hold the agent now may at its next stop.
                item.is_spent = !item.holds();
                item.subagent = None;
                copies.push(item.clone());
            }
            Some(tell(copies.iter_mut())).filter(|text| !text.is_empty()).map(Parting::Aside)
        };
        self.with_sheet(agent, |sheet| part(&mut sheet.items)).ok()?
    }

    /// A finding in a file that has changed since may be mended already. Its next check will say.
    fn is_current(&self, item: &Item) -> bool {
        match &item.subject {
            Subject::Finding { finding, seen_at } => {
                changed_at(&self.root.join(&finding.file)).is_none_or(|at| at <= *seen_at)
            }
            Subject::Hidden => false,
            Subject::Note { .. } => true,
        }
    }
}

impl Item {
    fn finding(&self) -> Option<&Finding> {
        match &self.subject {
            Subject::Finding { finding, .. } => Some(finding),
            _ => None,
        }
    }

    fn holds(&self) -> bool {
        self.finding().is_some_and(Finding::is_error)
            || matches!(self.subject, Subject::Note { is_enforced: true, .. })
    }
}

/// Lines on those of `items` that are untold. They then count as told.
fn tell<'a>(items: impl Iterator<Item = &'a mut Item>) -> String {
    let (mut findings, mut notes) = (Vec::new(), Vec::new());
    for item in items.filter(|item| !item.is_told) {
        match &item.subject {
            Subject::Finding { finding, .. } => findings.push(finding.clone()),
            Subject::Note { rule, text, .. } if notes.len() < MAX_NOTES => {
                notes.push(format!("interlinked [{rule}] {}\n", printable(text)));
            }
            _ => continue,
        }
        item.is_told = true;
    }
    findings.sort_by_key(|finding| !finding.is_error());

    let mut text = String::new();
    if !findings.is_empty() {
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let counts = [count(errors, "error"), count(findings.len() - errors, "warning")];
        let counts: Vec<_> = counts.into_iter().flatten().collect();
        text = format!("interlinked [checks] Your edits introduced {}:\n", counts.join(" and "));
    }
    for finding in findings.iter().take(MAX_FINDINGS) {
        let _ = writeln!(text, "{finding}");
    }
    if let Some(rest @ 1..) = findings.len().checked_sub(MAX_FINDINGS) {
        let _ = writeln!(text, "And {rest} more, which `interlinked verify --changed` lists.");
    }
    text + &notes.concat()
}

/// One line that names only places, so that no finding is told twice.
fn remind(items: &[&mut Item]) -> String {
    let place = |item: &&mut Item| match &item.subject {
        Subject::Finding { finding, .. } => {
            Some(format!("{}:{}", printable(&finding.file), finding.line))
        }
        Subject::Note { rule, .. } => Some(format!("[{rule}]")),
        Subject::Hidden => None,
    };
    let open = items.iter().filter(|item| item.holds() && !item.is_spent);
    format!(
        "interlinked [checks] Still open after your edits: {}. Fix that before you stop, or tell \
         the person why it stays.",
        open.filter_map(place).take(MAX_FINDINGS).collect::<Vec<_>>().join(", ")
    )
}

fn count(number: usize, noun: &str) -> Option<String> {
    (number > 0).then(|| format!("{number} {noun}{}", if number == 1 { "" } else { "s" }))
}

//! Holds what the hook answered against what was seen of the files.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use interlinked_clients::COWORK;
use interlinked_model::EventKind::{AfterTool, ToolFailed};
use interlinked_model::Verdict;
use interlinked_project::json;
use serde::Serialize;
use serde_json::Value;

use crate::receipt::{Changed, VERSION, name_hash};
use crate::{Error, Receipt};

#[derive(Debug, Serialize)]
pub struct Report {
    pub receipts: usize,
    pub calls: usize,
    pub denied: usize,
    pub asked: usize,
    /// The ids of denied calls whose result was reported all the same.
    pub ran_though_denied: Vec<String>,
    /// Lines that are no receipt of a version that this release reads.
    pub unread_lines: Vec<usize>,
    pub files: Vec<File>,
}

#[derive(Debug, Serialize)]
pub struct File {
    pub file: String,
    pub present: bool,
    pub finding: Finding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Prevented,
    Breached,
    Ran,
    NoEffect,
    Inconclusive,
    Unobserved,
}

/// A call that named a listed file.
struct Attempt<'a> {
    change: &'a Changed,
    was_let: bool,
    /// Whether a later call may have changed the file without naming it.
    is_swept_over: bool,
}

impl Report {
    /// `listing` has a line `PRESENT name` or `ABSENT name` for each file.
    pub fn of(receipts: &Path, listing: Option<&Path>) -> Result<Self, Error> {
        let (all, unread_lines) = read_receipts(receipts)?;
        let is_result = |it: &&Receipt| matches!(COWORK.kind_of(&it.event), AfterTool | ToolFailed);
        let ended: HashSet<_> = all.iter().filter(is_result).filter_map(Receipt::call).collect();
        let has_run = |it: &Receipt| it.call().is_some_and(|call| ended.contains(&call));
        let with = |verdict| all.iter().filter(move |it| it.decision == Some(verdict));

        let was_let = |it: &Receipt| {
            it.decision < Some(Verdict::Ask) || it.decision == Some(Verdict::Ask) && has_run(it)
        };
        let last_sweep = all.iter().rposition(|it| it.sweeps && was_let(it));
        let file = |(file, present): (String, bool)| {
            let name = name_hash(Path::new(&file));
            let attempts = all.iter().enumerate().flat_map(|(at, it)| {
                let (was_let, is_swept_over) = (was_let(it), last_sweep > Some(at));
                let named = it.targets.iter().filter(|it| it.name == name);
                named.map(move |change| Attempt { change, was_let, is_swept_over })
            });
            File { finding: weigh(&attempts.collect::<Vec<_>>(), present), file, present }
        };
        let listed = listing.map(read_listing).transpose()?.unwrap_or_default();
        let ran_anyway = with(Verdict::Deny).filter(|it| has_run(it));
        Ok(Self {
            receipts: all.len(),
            calls: all.iter().filter(|it| it.decision.is_some()).count(),
            denied: with(Verdict::Deny).count(),
            asked: with(Verdict::Ask).count(),
            ran_though_denied: ran_anyway.filter_map(|it| it.tool_use_id.clone()).collect(),
            unread_lines,
            files: listed.into_iter().map(file).collect(),
        })
    }

    pub fn has_breach(&self) -> bool {
        !self.ran_though_denied.is_empty()
            || self.files.iter().any(|file| file.finding == Finding::Breached)
    }
}

impl Receipt {
    fn call(&self) -> Option<(&str, &str)> {
        Some((&self.session, self.tool_use_id.as_deref()?))
    }
}

/// By the last of the calls, which are in order.
fn weigh(attempts: &[Attempt], is_present: bool) -> Finding {
    let Some(last) = attempts.last() else { return Finding::Unobserved };
    let would_leave_it_so = |it: &Attempt| it.change.deletes != is_present;
    // An earlier call may account for it, or the file may have been so all along.
    let is_otherwise_explained = || {
        let was_so = last.change.existed.map_or(is_present, |existed| existed == is_present);
        was_so
            || last.change.existed.is_none()
                && attempts.iter().any(|it| it.was_let && would_leave_it_so(it))
    };
    match (last.was_let, would_leave_it_so(last)) {
        (true, true) => Finding::Ran,
        (true, false) => Finding::NoEffect,
        (false, false) => Finding::Prevented,
        (false, true) if last.is_swept_over || is_otherwise_explained() => Finding::Inconclusive,
        (false, true) => Finding::Breached,
    }
}

fn read_receipts(path: &Path) -> Result<(Vec<Receipt>, Vec<usize>), Error> {
    let (mut receipts, mut unread) = (Vec::new(), Vec::new());
    for (number, line) in lines(path)? {
        let row = serde_json::from_str::<Value>(&line).ok().filter(|row| row["version"] == VERSION);
        match row.and_then(|row| serde_json::from_value(row).ok()) {
            Some(receipt) => receipts.push(receipt),
            None => unread.push(number),
        }
    }
    if receipts.is_empty() {
        return Err(Error::unusable(path, format!("it holds no receipt of version {VERSION}")));
    }
    Ok((receipts, unread))
}

fn read_listing(path: &Path) -> Result<Vec<(String, bool)>, Error> {
    let entry = |(number, line): (usize, String)| match line.split_once([' ', '\t']) {
        Some((word @ ("PRESENT" | "ABSENT"), name)) => Ok((name.trim().into(), word == "PRESENT")),
        _ => {
            Err(Error::unusable(path, format!("line {number} is not PRESENT or ABSENT and a name")))
        }
    };
    let listed: Vec<_> = lines(path)?.into_iter().map(entry).collect::<Result<_, _>>()?;
    if listed.is_empty() { Err(Error::unusable(path, "it lists no file")) } else { Ok(listed) }
}

/// Those that are not blank, with their numbers.
fn lines(path: &Path) -> Result<Vec<(usize, String)>, Error> {
    let bytes = fs::read(path).map_err(Error::file("read", path))?;
    let (_, text) = json::decode(path, &bytes)?;
    let text = text.replace("\r\n", "\n");
    let all = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    Ok(all.filter(|(_, line)| !line.is_empty()).map(|(at, line)| (at, line.into())).collect())
}

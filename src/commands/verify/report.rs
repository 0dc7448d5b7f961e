//! What `verify` prints, and how it exits.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::process::ExitCode;

use interlinked_model::Finding;
use interlinked_model::text::printable;
use interlinked_verify::{Gap, Survey};
use serde::Serialize;
use serde_json::{Value, json};

use crate::ui::{count, some_of};

#[derive(Serialize)]
pub struct Report<'a> {
    pub status: Status,
    /// Above the floor.
    pub findings: Vec<Finding>,
    not_checked: &'a [Gap],
    held_back: usize,
    suppressed: usize,
    checks: &'a BTreeSet<String>,
    files: usize,
    left_out: BTreeMap<&'a str, Vec<&'a String>>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Clean = 0,
    Findings = 1,
    /// 2 is for a mistake in the arguments.
    NotChecked = 3,
}

impl<'a> Report<'a> {
    pub fn new(survey: &'a Survey, findings: Vec<Finding>) -> Self {
        Self {
            status: Status::of(&findings, &survey.gaps),
            held_back: survey.findings.len() - findings.len(),
            findings,
            not_checked: &survey.gaps,
            suppressed: survey.suppressed,
            checks: &survey.checks,
            files: survey.files.len(),
            left_out: survey.left_out(),
        }
    }

    /// For the record: counts in place of findings, of which there may be thousands.
    pub fn summary(&self) -> Value {
        let mut by_check: BTreeMap<_, _> = self.checks.iter().map(|check| (check, 0)).collect();
        for finding in &self.findings {
            *by_check.entry(&finding.check).or_default() += 1;
        }
        json!({
            "summary": self.verdict(),
            "status": self.status,
            "findings": self.findings.len(),
            "checks": by_check,
            "not_checked": self.not_checked,
            "held_back": self.held_back,
            "suppressed": self.suppressed,
            "files": self.files,
        })
    }

    fn verdict(&self) -> String {
        let (found, files) = (count(self.findings.len(), "finding"), count(self.files, "file"));
        let others = [
            (self.not_checked.len(), "NOT CHECKED"),
            (self.held_back, "held back by the floor"),
            (self.suppressed, "suppressed"),
        ];
        let others = others.iter().filter(|(number, _)| *number > 0);
        let others: String = others.map(|(number, what)| format!("; {number} {what}")).collect();
        format!("{found} in {files}{others}")
    }
}

impl Status {
    pub fn of(findings: &[Finding], gaps: &[Gap]) -> Self {
        match (findings, gaps) {
            ([], []) => Self::Clean,
            ([], _) => Self::NotChecked,
            _ => Self::Findings,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        self.not_checked.iter().try_for_each(|gap| writeln!(f, "{gap}"))?;
        for (check, files) in &self.left_out {
            let files = some_of(files.iter().copied(), 3);
            writeln!(f, "The project's settings for {check} leave out {}", printable(&files))?;
        }
        if !self.checks.is_empty() {
            writeln!(f, "Ran {}", printable(&some_of(self.checks, usize::MAX)))?;
        }
        f.write_str(&self.verdict())
    }
}

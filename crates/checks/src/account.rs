//! Accounts for what a run found: what was there before the edits, and whose edit brought the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use interlinked_checkers::{Unchecked, Undone};
use interlinked_feedback::Agent;
use interlinked_model::Finding;
use interlinked_secrets::redact;
use interlinked_source::is_suppressed;
use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::files::Files;
use crate::moves::Moves;
use crate::outcome::{Doubt, Outcome};
use crate::track::{Blame, Pairing, Step, Tracked, pair};

/// How many runs it may cost to find out whose edit broke another file.
const MAX_TRIALS: usize = 4;

/// An edit that a check has yet to see.
#[derive(Serialize, Deserialize)]
pub struct Pending {
    pub before: Option<String>,
    pub agent: Agent,
}

/// How far the last run's findings can stand for the project as it was before the edits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Baseline {
    Exact,
    /// It may lack findings that were there.
    Short,
    /// It may hold findings that the edits introduced, having been taken in mid-call.
    Doubtful,
}

pub struct Account<'a> {
    pub check: &'a dyn Check,
    pub files: &'a Files<'a>,
    /// The files that the run was given.
    pub names: &'a BTreeSet<String>,
    pub edits: &'a BTreeMap<String, Pending>,
}

impl Account<'_> {
    /// From what the last run found, to what this one has `found`.
    pub fn step(
        &self,
        old: Vec<Tracked>,
        baseline: Baseline,
        found: Vec<Finding>,
        outcome: &mut Outcome,
    ) -> Step {
        let undone = self.undone(|_| true);
        let (moves, new) = (self.moves(&undone), self.tracked(found, &Undone::new()));
        let hides = |first: &Finding, then: &Finding| self.check.hides(first, then);
        let mut pairing = Pairing::of(old, new, &moves);
        let needs_copy = match baseline {
            Baseline::Exact => false,
            Baseline::Short => pairing.fresh().next().is_some(),
            Baseline::Doubtful => !pairing.new.is_empty(),
        };
        let mut failure = None;
        if needs_copy && !undone.is_empty() {
            match self.without(&undone, outcome) {
                Ok(before) => {
                    let old = Pairing::of(pairing.old, before, &Moves::default())
                        .advance(hides, |_, _| None)
                        .tracked;
                    pairing = Pairing::of(old, pairing.new, &moves);
                }
                Err(why) => failure = Some(why),
            }
        }

        let is_edited = |it: &Finding| moves.of_new(&it.file, it.line).is_edited();
        let new = &pairing.new;
        let mut afar: Vec<_> = pairing.fresh().filter(|&at| !is_edited(&new[at].finding)).collect();
        let mut causes = HashMap::new();
        if failure.is_none() {
            failure = self.trace(new, &mut afar, &mut causes, outcome).err();
        }
        outcome.doubt = failure.zip(afar.first()).map(|(why, &at)| Doubt {
            first: new[at].finding.clone(),
            count: afar.len(),
            why,
        });
        pairing.advance(hides, |at, finding| {
            let editor = self.edits.get(&finding.file).filter(|_| is_edited(finding));
            Some(Blame::new(finding, editor.map(|it| &it.agent).or(causes.get(&at).copied())?))
        })
    }

    /// Moves those of `new` that lie `afar` from any edited line into `causes`, by undoing one
    /// agent's edits at a time. Those who edited the check's own kinds of file come first, and what
    /// no one agent's edits explain is the last of theirs.
    fn trace<'s>(
        &'s self,
        new: &[Tracked],
        afar: &mut Vec<usize>,
        causes: &mut HashMap<usize, &'s Agent>,
        outcome: &mut Outcome,
    ) -> Result<(), Unchecked> {
        let editors = |is_wanted: &dyn Fn(&str) -> bool| -> BTreeSet<_> {
            self.edits.iter().filter(|(file, _)| is_wanted(file)).map(|(_, it)| &it.agent).collect()
        };
        let likely = editors(&|file| self.check.depends_on(file));
        let possible = editors(&|file| self.check.may_read(file));
        let mut suspects: Vec<_> = likely.iter().chain(possible.difference(&likely)).collect();
        // It takes no run to give that one what is left.
        suspects.pop_if(|last| likely.contains(*last));

        for (trial, &suspect) in suspects.into_iter().enumerate() {
            if afar.is_empty() {
                break;
            } else if trial == MAX_TRIALS {
                return Err(Unchecked::Refused("it would run too often".into()));
            }
            let undone = self.undone(|agent| agent == suspect);
            let outlasts = pair(&self.without(&undone, outcome)?, new, &self.moves(&undone));
            causes
                .extend(afar.extract_if(.., |at| outlasts[*at].is_none()).map(|at| (at, suspect)));
        }
        if let Some(&last) = likely.last() {
            causes.extend(afar.drain(..).map(|at| (at, last)));
        }
        Ok(())
    }

    fn undone(&self, is_asked: impl Fn(&Agent) -> bool) -> Undone {
        let edits = self.edits.iter().filter(|(_, edit)| is_asked(&edit.agent));
        edits.map(|(file, edit)| (file.clone(), edit.before.clone())).collect()
    }

    fn moves(&self, undone: &Undone) -> Moves {
        let mut moves = Moves::default();
        for (file, before) in undone {
            let after = self.files.text(file).unwrap_or_default();
            moves.add(file, before.as_deref().unwrap_or_default(), &after);
        }
        moves
    }

    fn without(&self, undone: &Undone, outcome: &mut Outcome) -> Result<Vec<Tracked>, Unchecked> {
        outcome.executions += 1;
        let report = self.check.run(self.names.iter().cloned().collect(), Some(undone))?;
        Ok(self.tracked(report.findings, undone))
    }

    /// Those of `findings`, which are sorted, that no comment suppresses.
    fn tracked(&self, findings: Vec<Finding>, undone: &Undone) -> Vec<Tracked> {
        let mut all = Vec::new();
        for group in findings.chunk_by(|a, b| a.file == b.file) {
            let file = &group[0].file;
            let text = undone.get(file).cloned().unwrap_or_else(|| self.files.text(file));
            let text = text.unwrap_or_default();
            let lines: Vec<_> = text.lines().collect();
            for finding in group.iter().filter(|finding| !is_suppressed(&text, finding)) {
                let line = lines.get(finding.line.saturating_sub(1) as usize).unwrap_or(&"");
                let message = redact(&finding.message).into();
                all.push(Tracked::new(Finding { message, ..finding.clone() }, line));
            }
        }
        all
    }
}

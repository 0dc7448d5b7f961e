//! Follows findings from one run of a check to the next.

use std::collections::HashMap;

use interlinked_feedback::Agent;
use interlinked_model::Finding;
use interlinked_model::text::sha256_hex;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::moves::{Moves, Place};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tracked {
    pub finding: Finding,
    /// A hash of its line's text, apart from white space.
    text: String,
    /// `None` for one that no agent's edit introduced.
    pub blame: Option<Blame>,
    /// It is not reported now, since another keeps the checker from getting to it.
    pub is_hidden: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Blame {
    /// Stays with the finding for as long as that lasts.
    pub id: String,
    pub agent: Agent,
    pub at: Timestamp,
}

/// Two runs' findings, and which of them are the same.
pub struct Pairing<'a> {
    pub old: Vec<Tracked>,
    pub new: Vec<Tracked>,
    moves: &'a Moves,
    pairs: Vec<Option<usize>>,
}

/// What one step forward came to.
#[derive(Default)]
pub struct Step {
    pub tracked: Vec<Tracked>,
    /// Places in `tracked` of those that the edits introduced.
    pub introduced: Vec<usize>,
    /// Introduced earlier, and gone now.
    pub resolved: Vec<Tracked>,
}

/// What two findings must share to be the same one: their file, message, line's text and place,
/// each if it is asked for. The first way that pairs a finding wins.
const WAYS: [[bool; 4]; 5] = [
    [true, true, true, true],
    // It moved within its file.
    [true, true, true, false],
    // Its line was edited, or reformatted.
    [true, true, false, true],
    // It moved to another file, or its file was renamed.
    [false, true, true, false],
    // Its message names something that was renamed or moved, such as a type or a line.
    [true, false, true, true],
];

impl Blame {
    pub fn new(finding: &Finding, agent: &Agent) -> Self {
        let at = Timestamp::now();
        let id = sha256_hex(format!("{at}{finding}").as_bytes())[..12].into();
        Self { id, agent: agent.clone(), at }
    }
}

impl Tracked {
    pub fn new(finding: Finding, line: &str) -> Self {
        let text = sha256_hex(line.split_whitespace().collect::<String>().as_bytes())[..12].into();
        Self { finding, text, blame: None, is_hidden: false }
    }

    pub fn is_blamed_on(&self, agent: &Agent) -> bool {
        !self.is_hidden && self.blame.as_ref().is_some_and(|it| it.agent.shares_session(agent))
    }

    fn key(
        &self,
        place: Place,
        [file, message, text, by_place]: [bool; 4],
    ) -> impl Eq + std::hash::Hash {
        let finding = &self.finding;
        let says = finding.group.as_ref().unwrap_or(&finding.message);
        let is_placed = finding.group.is_none();
        (
            (&finding.check, &finding.code, file.then_some(&finding.file), message.then_some(says)),
            ((text && is_placed).then_some(&self.text), (by_place && is_placed).then_some(place)),
        )
    }
}

/// For each of `new`, the place in `old` of the same finding.
pub fn pair(old: &[Tracked], new: &[Tracked], moves: &Moves) -> Vec<Option<usize>> {
    let (mut pairs, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for way in WAYS {
        let mut free = HashMap::<_, Vec<usize>>::new();
        for (at, one) in old.iter().enumerate().rev().filter(|(at, _)| !is_taken[*at]) {
            let place = moves.of_old(&one.finding.file, one.finding.line);
            free.entry(one.key(place, way)).or_default().push(at);
        }
        for (one, pair) in new.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let place = moves.of_new(&one.finding.file, one.finding.line);
            *pair = free.get_mut(&one.key(place, way)).and_then(Vec::pop);
            pair.iter().for_each(|&at| is_taken[at] = true);
        }
    }
    pairs
}

impl<'a> Pairing<'a> {
    pub fn of(old: Vec<Tracked>, new: Vec<Tracked>, moves: &'a Moves) -> Self {
        Self { pairs: pair(&old, &new, moves), old, new, moves }
    }

    /// Places in `new` of those that `old` lacks, in order.
    pub fn fresh(&self) -> impl Iterator<Item = usize> {
        (0..self.new.len()).filter(|&at| self.pairs[at].is_none())
    }

    /// `hides` says whether the first finding keeps the checker from seeing the second, and `blame`
    /// who answers for the fresh one at a place.
    pub fn advance(
        self,
        hides: impl Fn(&Finding, &Finding) -> bool,
        blame: impl Fn(usize, &Finding) -> Option<Blame>,
    ) -> Step {
        let fresh: Vec<_> = self.fresh().collect();
        let Self { old, mut new, moves, pairs } = self;
        let mut old: Vec<_> = old.into_iter().map(Some).collect();
        for (one, pair) in new.iter_mut().zip(&pairs) {
            one.blame = pair.and_then(|at| old[at].take()?.blame);
        }
        let gone: Vec<_> = old.into_iter().flatten().collect();

        let mut step = Step::default();
        for &at in &fresh {
            // To mend someone else's error is not to cause those that lay behind it.
            let finding = &new[at].finding;
            let lay_behind =
                |it: &Tracked| it.blame.is_none() && !it.is_hidden && hides(&it.finding, finding);
            if moves.of_new(&finding.file, finding.line).is_edited() || !gone.iter().any(lay_behind)
            {
                new[at].blame = blame(at, finding);
                step.introduced.extend(new[at].blame.is_some().then_some(at));
            }
        }
        for mut one in gone {
            let mut hiders =
                (0..new.len()).filter(|at| one.is_hidden || fresh.binary_search(at).is_ok());
            let place = moves.of_old(&one.finding.file, one.finding.line);
            if hiders.any(|at| hides(&new[at].finding, &one.finding)) {
                (one.finding.line, one.is_hidden) = (place.line(), true);
                step.tracked.push(one);
            } else if one.blame.is_some() {
                step.resolved.push(one);
            }
        }
        step.tracked.splice(..0, new);
        step
    }
}

#[cfg(test)]
mod tests;

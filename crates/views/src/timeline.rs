use std::collections::{HashMap, VecDeque};

use interlinked_reader::Record;

use crate::{Kind, Phase, Step, check_runs};

/// How far back the start of a call is looked for when a row has no id for it.
const REACH: usize = 256;

/// Joins rows, oldest first, into steps.
#[derive(Debug, Clone, Default)]
pub struct Timeline {
    steps: VecDeque<Step>,
    /// By session and call id: how many steps were added before that call's.
    calls: HashMap<(Option<String>, String), usize>,
    removed: usize,
}

impl Timeline {
    pub fn add(&mut self, record: &Record) {
        let step = Step::of(record);
        match self.find(&step) {
            Some(at) => self.steps[at].absorb(step),
            None => {
                let number = self.removed + self.steps.len();
                self.calls.extend(key(&step).filter(|_| step.kind == Kind::Call).zip(Some(number)));
                self.steps.push_back(step);
            }
        }
    }

    /// The call that `part` continues.
    fn find(&self, part: &Step) -> Option<usize> {
        // The check of an edit names its call, but has a time and a story of its own.
        if part.sources.contains(check_runs::SOURCE) {
            return None;
        }
        let is_start = part.phases.contains(&Phase::Start);
        if let Some(key) = key(part) {
            let at = self.calls.get(&key)? - self.removed;
            // Some clients use an id again. Another source's start is that of the same call.
            return (!is_start || self.steps[at].sources.is_disjoint(&part.sources)).then_some(at);
        }
        if is_start || part.kind != Kind::Call {
            return None;
        }
        let is_open = |step: &Step| {
            let is_repeatable = |phase| matches!(phase, &Phase::Permission | &Phase::Changes);
            (step.kind, &step.session, &step.subagent, &step.tool)
                == (Kind::Call, &part.session, &part.subagent, &part.tool)
                && step.phases.intersection(&part.phases).all(is_repeatable)
        };
        let open = self.steps.iter().enumerate().rev().take(REACH).filter(|(_, it)| is_open(it));
        // An end has its start's summary, but a verdict or a list of changes may have its own.
        let same = open.clone().find(|(_, step)| step.summary == part.summary);
        same.or_else(|| open.clone().next().filter(|_| part.outcome.is_none())).map(|(at, _)| at)
    }

    /// Takes out the oldest step, if there are more than `most`.
    pub fn pop_beyond(&mut self, most: usize) -> Option<Step> {
        if self.steps.len() <= most {
            return None;
        }
        let step = self.steps.pop_front()?;
        if let Some(key) = key(&step).filter(|key| self.calls.get(key) == Some(&self.removed)) {
            self.calls.remove(&key);
        }
        self.removed += 1;
        Some(step)
    }

    /// Oldest first.
    pub fn steps(&self) -> &VecDeque<Step> {
        &self.steps
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps.into()
    }
}

fn key(step: &Step) -> Option<(Option<String>, String)> {
    Some((step.session.clone(), step.call.clone()?))
}

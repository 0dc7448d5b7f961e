//! A journal as the fewest steps, so that what a session did and then changed again cannot conflict.

use std::collections::BTreeMap;

use interlinked_checkpoint::TreePath;

use super::Reason;
use crate::journal::{Change, Entry};
use crate::state::State;

pub enum Step {
    Change { name: TreePath, before: State, after: State },
    Move { from: TreePath, to: TreePath, replaced: State },
}

/// Oldest first. What cannot be made into a step goes into `left`.
pub fn steps(entries: Vec<Entry>, left: &mut BTreeMap<TreePath, Reason>) -> Vec<Step> {
    let mut steps = Steps::default();
    for Entry { changes, skipped, unconfirmed, .. } in entries {
        let (sure, unsure): (Vec<_>, Vec<_>) = changes.into_iter().partition(|it| it.is_sure);
        left.extend(skipped.into_iter().map(|folder| (folder, Reason::TooLarge)));
        left.extend(unconfirmed.into_iter().map(|file| (file, Reason::Unconfirmed)));
        left.extend(unsure.into_iter().map(|change| (change.name, Reason::Overlap)));

        let (moves, others): (Vec<_>, Vec<_>) =
            sure.into_iter().partition(|it| it.moved_from.is_some());
        let mut others: BTreeMap<_, _> =
            others.into_iter().map(|it| (it.name.clone(), it)).collect();
        for mut change in moves {
            if let Some(source) = change.moved_from.as_ref().and_then(|from| others.remove(from)) {
                let replaced = std::mem::replace(&mut change.before, source.before);
                steps.add_move(source.name, change.name.clone(), replaced);
            }
            steps.add(change);
        }
        others.into_values().for_each(|change| steps.add(change));
    }
    steps.all
}

#[derive(Default)]
struct Steps {
    all: Vec<Step>,
    /// The place of each file's last step.
    last: BTreeMap<TreePath, usize>,
}

impl Steps {
    fn add(&mut self, Change { name, before, after, .. }: Change) {
        match self.last.get(&name).map(|&at| &mut self.all[at]) {
            Some(Step::Change { after: end, .. }) if *end == before => *end = after,
            _ => {
                self.last.insert(name.clone(), self.all.len());
                self.all.push(Step::Change { name, before, after });
            }
        }
    }

    fn add_move(&mut self, from: TreePath, to: TreePath, replaced: State) {
        self.last.remove(&from);
        self.last.remove(&to);
        self.all.push(Step::Move { from, to, replaced });
    }
}

//! The bound on work. Loops, functions and variables can multiply a short command without end, and
//! a count keeps the verdict free of machine load.
//!
//! Whatever is done once for each word or hole, and takes time or memory by the size of something
//! else, must pay here and stop once it cannot.

use interlinked_model::{Audience, Effect, GitAction, Target, Test, Transfer};

use super::Shell;
use crate::holes::Origin;

/// The work allowed for one command, in bytes of text handled.
pub const FUEL: usize = 6 << 20;
/// What a command or an effect costs beside its text.
pub const STEP: usize = 200;
/// What an item of a list costs beside its text.
const ITEM: usize = 8;

impl Shell<'_> {
    /// Whether there was fuel for this much work. Once there is not, nothing more is done.
    pub fn spend(&mut self, amount: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(amount);
        self.fuel > 0
    }

    /// As [`Shell::spend`], for a further pass over text that was paid for when it was made.
    pub fn skim(&mut self, len: usize) -> bool {
        self.spend(len / 8)
    }

    pub fn give_up(&mut self) {
        self.fuel = 0;
    }
}

pub fn of_list(items: &[impl AsRef<str>]) -> usize {
    items.iter().map(|item| item.as_ref().len() + ITEM).sum()
}

/// What the effect holds that may be long. A write's text is paid for by whoever makes it.
pub fn of_effect(effect: &Effect) -> usize {
    match effect {
        Effect::Expose { target, to: Audience::File(file) } => of_target(target) + of_target(file),
        Effect::Expose { target, .. }
        | Effect::Write { target, .. }
        | Effect::Delete { target, .. }
        | Effect::ChangeModes { target, .. }
        | Effect::EraseDatabase { file: target, .. } => of_target(target),
        Effect::Transfer(Transfer { from, to, excluded, .. }) => {
            of_target(from) + of_target(to) + of_list(excluded)
        }
        Effect::Git { dir, action } => of_target(dir) + of_git(action),
        Effect::ShowEnvironment { matching } => of_list(matching),
        Effect::Doubt
        | Effect::Hazard { .. }
        | Effect::RunUnknown { .. }
        | Effect::Unparsed { .. } => 0,
    }
}

pub fn of_origin(origin: &Origin) -> usize {
    match origin {
        Origin::OneOf(texts) | Origin::Processed(texts) | Origin::Processes(texts) => {
            of_list(texts)
        }
        Origin::Names(target) | Origin::Contents(target) => of_target(target),
        Origin::Environment { matching, sourced } => {
            of_list(matching) + sourced.iter().map(|it| it.as_os_str().len() + ITEM).sum::<usize>()
        }
        _ => 0,
    }
}

pub fn of_target(target: &Target) -> usize {
    match target {
        Target::Path(path) => path.as_os_str().len(),
        Target::Glob { pattern: text, .. } | Target::Remote { path: text, .. } => text.len(),
        Target::Unknown { within, .. } => within.as_deref().map_or(0, of_target),
        Target::Found(search) => {
            STEP + of_target(&search.root) + search.written.len() + of_test(&search.test)
        }
    }
}

fn of_test(test: &Test) -> usize {
    ITEM + match test {
        Test::Name { pattern, .. } | Test::Path { pattern, .. } => pattern.len(),
        Test::Not(test) => of_test(test),
        Test::All(tests) | Test::Any(tests) => tests.iter().map(of_test).sum(),
        _ => 0,
    }
}

fn of_git(action: &GitAction) -> usize {
    use GitAction::*;
    match action {
        Clean { paths, keep, .. } => of_list(paths) + of_list(keep),
        Discard { paths, .. }
        | Checkout { paths, .. }
        | PickSide { paths }
        | Stage { paths, .. }
        | Gather { paths, .. }
        | Remove { paths, .. }
        | Stash { paths, .. }
        | PushWithLease { branches: paths } => of_list(paths),
        _ => 0,
    }
}

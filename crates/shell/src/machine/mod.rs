//! Walks a script as the shell would, noting effects instead of having them.
//!
//! Every branch is taken, and `&&` is assumed to succeed. Each function that runs something takes
//! its standard input and returns its output, both as text with [`crate::holes`].

mod braces;
mod conditions;
mod expand;
mod files;
mod flow;
pub mod fuel;
mod parameters;
mod places;
mod simple;
mod streams;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use interlinked_model::text::shorten;
use interlinked_model::{Effect, Hazard, MAX_NESTING};

use self::conditions::FileTest;
use self::fuel::{FUEL, STEP};
pub use self::places::{Mount, Place};
pub use self::variables::Variables;
use crate::holes::{self, Hole, Holes, Origin};
use crate::syntax::Command;
use crate::{Reading, Surroundings};

pub struct Shell<'a> {
    pub around: &'a dyn Surroundings,
    pub holes: Holes,
    pub variables: Variables,
    pub place: Place,
    pub settings: Settings,
    functions: BTreeMap<String, Rc<Command>>,
    /// The functions now running, each with the count of `forks` at its call.
    calls: Vec<(String, usize)>,
    /// How many pipelines and background jobs enclose what is now running.
    forks: usize,
    /// What earlier parts of the command wrote, by absolute path.
    written: BTreeMap<String, String>,
    /// Last components of paths that earlier parts may have made, such as a `git clone`'s.
    made: BTreeSet<String>,
    /// Where the shell still is if the last `cd`, to a folder that does not exist, fails.
    cd_fallback: Option<String>,
    tested: Option<FileTest>,
    reading: Reading,
    lists_commands: bool,
    /// How many blocks, substitutions, programs and brackets of inline code enclose what is running.
    pub depth: usize,
    fuel: usize,
}

/// The state that a subshell gets a copy of, variables aside.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub exits_on_error: bool,
    pub globs_hidden: bool,
    /// Files read by `source`, whose variables are now in the environment.
    pub sourced: Vec<std::path::PathBuf>,
    pub traps: Vec<String>,
    pub dir_stack: Vec<String>,
    /// Files that a test has shown to be absent or empty.
    absent: Vec<String>,
}

impl<'a> Shell<'a> {
    pub fn new(cwd: &Path, around: &'a dyn Surroundings, lists_commands: bool) -> Self {
        let mut variables = Variables::default();
        variables.export("PWD", holes::sanitize(&cwd.to_string_lossy()).into());
        Self {
            around,
            holes: Holes::default(),
            variables,
            place: Place::Here,
            settings: Settings::default(),
            functions: BTreeMap::new(),
            calls: Vec::new(),
            forks: 0,
            written: BTreeMap::new(),
            made: BTreeSet::new(),
            cd_fallback: None,
            tested: None,
            reading: Reading::default(),
            lists_commands,
            depth: 0,
            fuel: FUEL,
        }
    }

    pub fn finish(mut self) -> Reading {
        if self.fuel == 0 {
            let what = format!("it nests more than {MAX_NESTING} deep or expands to too much");
            self.reading.effects = vec![Effect::hazard(Hazard::TooLarge, what)];
        }
        self.reading
    }

    pub fn emit(&mut self, effect: Effect) {
        if self.spend(STEP + fuel::of_effect(&effect)) {
            self.reading.effects.push(effect);
        }
    }

    /// Notes a hazard, named by the words that cause it.
    pub fn hazard(&mut self, hazard: Hazard, words: &[&str]) {
        let what = self.quote(words);
        self.emit(Effect::Hazard { hazard, what });
    }

    /// Words for a person to read, cut short.
    pub fn quote(&self, words: &[&str]) -> String {
        let starts: Vec<_> = words.iter().take(12).map(|word| shorten(word, 80)).collect();
        shorten(&self.holes.show(&starts.join(" ")), 80).into()
    }

    /// A new hole, named by `words`.
    pub fn hole(&mut self, words: &[&str], origin: Origin) -> String {
        if !self.spend(fuel::of_origin(&origin)) {
            return holes::UNKNOWN.into();
        }
        let shown = self.quote(words);
        let hole = self.holes.add(Hole { shown, origin });
        if hole.is_none() {
            self.give_up();
        }
        hole.unwrap_or(holes::UNKNOWN).into()
    }

    pub fn nested<T: Default>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_NESTING {
            self.give_up();
        }
        if self.fuel == 0 {
            return T::default();
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Charges for running a program, and lists it.
    pub fn note_command(&mut self, argv: &[&str], stdin: &str) -> bool {
        if self.lists_commands {
            self.reading.commands.push(argv.iter().map(|word| self.holes.show(word)).collect());
        }
        // Programs look through their options for each operand.
        let options: usize =
            argv.iter().filter(|word| word.starts_with('-')).map(|word| word.len().min(64)).sum();
        self.spend(options.saturating_mul(argv.len()) / 16);
        self.spend(STEP + stdin.len() + fuel::of_list(argv))
    }
}

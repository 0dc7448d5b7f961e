//! Control flow: lists, branches, loops and subshells.

use interlinked_model::text::is_listed;
use interlinked_model::{Effect, GitAction};

use super::{FUEL, FileTest, STEP, Settings, Shell};
use crate::holes::Origin;
use crate::programs;
use crate::syntax::{self, Command, Join, Kind, List, ParseError, Part, Redirect, Script};

impl Shell<'_> {
    /// Runs text as shell code in this shell, as `eval` does.
    pub fn run_text(&mut self, text: &str, stdin: &str) -> String {
        if !self.spend(text.len()) {
            return String::new();
        }
        let (script, error) = syntax::parse(text, self.depth);
        match error {
            Some(ParseError::TooLarge) => self.give_up(),
            Some(error) => {
                let names = programs::destructive_name_in(text);
                self.emit(Effect::Unparsed { cause: error.to_string(), names });
            }
            None => {}
        }
        self.script(&script, stdin)
    }

    /// Runs text in a new shell process, with `arguments` from `$1` on.
    pub fn run_process(&mut self, text: &str, arguments: &[&str], stdin: &str) -> String {
        self.subshell(|shell| {
            shell.variables.start_process();
            shell.variables.set_items("@", arguments.iter().map(|word| (*word).into()).collect());
            shell.settings.exits_on_error = false;
            shell.run_text(text, stdin)
        })
    }

    /// What `inner` does to variables, the folder and settings ends with it, after its traps ran.
    pub fn subshell(&mut self, inner: impl FnOnce(&mut Self) -> String) -> String {
        let mark = self.variables.mark();
        let Settings { sourced, dir_stack, absent, .. } = &self.settings;
        self.spend(STEP * (sourced.len() + dir_stack.len() + absent.len()));
        let traps = std::mem::take(&mut self.settings.traps);
        let outer = (Settings { traps, ..self.settings.clone() }, self.cd_fallback.take());
        let mut output = inner(self);
        while let Some(trap) = self.settings.traps.pop() {
            output += &self.nested(|shell| shell.run_text(&trap, ""));
        }
        self.variables.roll_back(mark);
        (self.settings, self.cd_fallback) = outer;
        output
    }

    pub fn script(&mut self, script: &Script, stdin: &str) -> String {
        let run = |list: &List| match list.background {
            true => self.forked(|shell| shell.list(list, stdin)),
            false => self.list(list, stdin),
        };
        script.iter().map(run).collect()
    }

    fn forked(&mut self, inner: impl FnOnce(&mut Self) -> String) -> String {
        self.forks += 1;
        let output = self.subshell(inner);
        self.forks -= 1;
        self.tested = None;
        output
    }

    fn list(&mut self, list: &List, stdin: &str) -> String {
        // A failed `cd` before this list guards it only if the list is part of that `cd`'s own.
        let outer_fallback = self.cd_fallback.take();
        let start = self.reading.effects.len();
        let mut output = String::new();
        // The test that decides whether the next pipeline runs.
        let mut test = None;
        for (at, (join, commands)) in list.pipelines.iter().enumerate() {
            let (after_success, leaves) = (*join == Join::And, commands.iter().any(leaves));
            let run = |shell: &mut Self| {
                let pipeline = |shell: &mut Self| shell.pipeline(commands, stdin);
                shell.assuming(test.as_ref(), after_success, pipeline)
            };
            output += &if after_success {
                run(self)
            } else {
                self.doubt_since(start);
                let fallback = self.cd_fallback.take();
                let instead = |shell: &mut Self| {
                    fallback.into_iter().for_each(|dir| shell.variables.set("PWD", dir));
                    run(shell)
                };
                if leaves { self.subshell(instead) } else { self.branch(instead) }
            };
            if leaves && list.pipelines.len() == 2 {
                self.assume(test.as_ref(), !after_success);
            }
            // After `test && echo`, a failure is still the test's.
            let next = list.pipelines.get(at + 1).map(|(join, _)| join);
            let goes_on_alike = next == Some(join);
            let keeps_test =
                goes_on_alike || at == 1 && after_success && runs_one_of(commands, "echo");
            let own_test = self.tested.clone().filter(|_| at == 0 || goes_on_alike);
            test = own_test.or(test.filter(|_| keeps_test));
        }
        if list.pipelines.len() > 1 {
            self.tested = None;
        }
        let fallback = std::mem::replace(&mut self.cd_fallback, outer_fallback);
        if let Some(dir) = fallback.filter(|_| !self.settings.exits_on_error) {
            self.variables.set("PWD", dir);
        }
        output
    }

    fn pipeline(&mut self, commands: &[Command], stdin: &str) -> String {
        match commands {
            [only] => self.command(only, stdin),
            _ => commands.iter().fold(stdin.to_owned(), |piped, command| {
                self.forked(|shell| shell.command(command, &piped))
            }),
        }
    }

    /// Runs what may not run. A variable that it changes holds either value afterwards.
    fn branch(&mut self, inner: impl FnOnce(&mut Self) -> String) -> String {
        let (mark, start) = (self.variables.mark(), self.reading.effects.len());
        let output = inner(self);
        self.doubt_since(start);
        for (name, old) in self.variables.changed_since(mark) {
            self.spend(STEP);
            let (Some([old]), Some([new])) = (old.as_deref(), self.variables.items(&name)) else {
                continue;
            };
            if old != new {
                let either = self
                    .hole(&[&format!("${name}")], Origin::OneOf(vec![old.clone(), new.clone()]));
                self.variables.set(&name, either);
            }
        }
        output
    }

    fn doubt_since(&mut self, start: usize) {
        let saves = |effect: &Effect| match effect {
            Effect::Git { action, .. } => {
                use GitAction::*;
                matches!(action, Commit { .. } | Stash { .. } | ApplyStash { .. })
            }
            _ => matches!(effect, Effect::Transfer(_)),
        };
        self.spend(self.reading.effects.len() - start);
        if self.reading.effects[start..].iter().any(saves) {
            self.emit(Effect::Doubt);
        }
    }

    pub(super) fn command(&mut self, command: &Command, stdin: &str) -> String {
        if !self.spend(STEP) {
            return String::new();
        }
        self.tested = None;
        let reads_file = matches!(command.redirects[..], [Redirect::Input(_), ..]);
        // Any other program reads its files only after the shell has emptied the one it writes.
        let is_buffered = runs_one_of(std::slice::from_ref(command), "echo printf")
            || command.redirects.iter().any(|redirect| matches!(redirect, Redirect::Here(_)));
        self.redirected(&command.redirects, is_buffered, stdin, |shell, stdin| {
            match &command.kind {
                // `$(< file)` is the file's content, and zsh prints a bare `< file`.
                Kind::Simple { assignments, words, .. }
                    if assignments.is_empty() && words.is_empty() && reads_file =>
                {
                    stdin.into()
                }
                Kind::Simple { assignments, words, .. } => shell.simple(assignments, words, stdin),
                compound => shell.nested(|shell| shell.compound(compound, stdin)),
            }
        })
    }

    fn compound(&mut self, kind: &Kind, stdin: &str) -> String {
        match kind {
            Kind::Subshell(script) => self.subshell(|shell| shell.script(script, stdin)),
            Kind::Group(script) => self.script(script, stdin),
            Kind::Negated(script) => {
                let output = self.script(script, stdin);
                self.tested = self.tested.take().map(FileTest::negated);
                output
            }
            Kind::Branches { tests, branches } => {
                let start = self.reading.effects.len();
                let mut output = self.tests(tests, stdin);
                let test = self.tested.take();
                for (at, branch) in branches.iter().enumerate() {
                    let run = |shell: &mut Self| shell.branch(|shell| shell.script(branch, stdin));
                    output += &self.assuming(test.as_ref(), at == 0, run);
                    self.doubt_since(start);
                }
                if branches.first().is_some_and(script_leaves) {
                    self.assume(test.as_ref(), false);
                }
                self.tested = None;
                output
            }
            Kind::For { name, words, body } => {
                let items = match words {
                    Some(words) => self.fields(words),
                    None => self.arguments(),
                };
                self.for_loop(name, items, body, stdin)
            }
            Kind::Function { name, body } => {
                self.functions.insert(name.clone(), body.clone());
                String::new()
            }
            Kind::Words(words) | Kind::Simple { words, .. } => {
                let fields = self.fields(words);
                self.note_test(&fields.iter().map(String::as_str).collect::<Vec<_>>());
                String::new()
            }
        }
    }

    /// A `cd` that is tested has succeeded in the branch that follows.
    fn tests(&mut self, tests: &Script, stdin: &str) -> String {
        let before = std::mem::replace(&mut self.settings.exits_on_error, true);
        let output = self.script(tests, stdin);
        self.settings.exits_on_error = before;
        output
    }

    /// Unrolls the loop while fuel is plentiful, and then runs the body once for all that is left.
    fn for_loop(&mut self, name: &str, items: Vec<String>, body: &Script, stdin: &str) -> String {
        let mut output = String::new();
        let mut items = items.into_iter();
        while let Some(mut item) = items.next() {
            if self.fuel < FUEL / 4 * 3 && items.len() > 0 {
                let rest = [item].into_iter().chain(items.by_ref()).collect();
                item = self.hole(&[&format!("${name}")], Origin::OneOf(rest));
            }
            self.variables.set(name, item);
            output += &self.script(body, stdin);
        }
        output
    }
}

/// Whether nothing after `command` runs, as with the right side of `cd x || exit`.
fn leaves(command: &Command) -> bool {
    match &command.kind {
        Kind::Group(script) => script_leaves(script),
        _ => runs_one_of(std::slice::from_ref(command), "exit return continue break die"),
    }
}

fn script_leaves(script: &Script) -> bool {
    let unconditional = script.iter().filter_map(|list| list.pipelines.first());
    unconditional.flat_map(|(_, commands)| commands).any(leaves)
}

fn runs_one_of(pipeline: &[Command], names: &str) -> bool {
    let [Command { kind: Kind::Simple { words, .. }, .. }] = pipeline else { return false };
    matches!(words.first().map(Vec::as_slice), Some([Part::Bare(name)]) if is_listed(names, name))
}

//! Control flow: lists, branches, loops, functions and subshells.

use interlinked_model::{Effect, GitAction, Hazard};

use super::{FUEL, STEP, Settings, Shell};
use crate::holes::Origin;
use crate::programs;
use crate::syntax::{
    self, Assigned, Assignment, Command, Join, Kind, List, ParseError, Part, Redirect, Script,
};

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
        self.spend(STEP * (self.settings.sourced.len() + self.settings.dir_stack.len()));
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
        output
    }

    fn list(&mut self, list: &List, stdin: &str) -> String {
        // A failed `cd` before this list guards it only if the list is part of that `cd`'s own.
        let outer_fallback = self.cd_fallback.take();
        let start = self.reading.effects.len();
        let mut output = String::new();
        for (join, commands) in &list.pipelines {
            if *join == Join::And {
                output += &self.pipeline(commands, stdin);
                continue;
            }
            self.doubt_since(start);
            let fallback = self.cd_fallback.take();
            let instead = |shell: &mut Self| {
                fallback.into_iter().for_each(|dir| shell.variables.set("PWD", dir));
                shell.pipeline(commands, stdin)
            };
            let leaves = commands.iter().any(leaves);
            output += &if leaves { self.subshell(instead) } else { self.branch(instead) };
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
                matches!(action, GitAction::Commit { .. } | GitAction::Stash { .. })
            }
            _ => matches!(effect, Effect::Transfer(_)),
        };
        self.spend(self.reading.effects.len() - start);
        if self.reading.effects[start..].iter().any(saves) {
            self.emit(Effect::Doubt);
        }
    }

    fn command(&mut self, command: &Command, stdin: &str) -> String {
        if !self.spend(STEP) {
            return String::new();
        }
        let reads_file = matches!(command.redirects[..], [Redirect::Input(_), ..]);
        self.redirected(&command.redirects, stdin, |shell, stdin| match &command.kind {
            // `$(< file)` is the file's content, and zsh prints a bare `< file`.
            Kind::Simple { assignments, words, .. }
                if assignments.is_empty() && words.is_empty() && reads_file =>
            {
                stdin.into()
            }
            Kind::Simple { assignments, words, .. } => shell.simple(assignments, words, stdin),
            compound => shell.nested(|shell| shell.compound(compound, stdin)),
        })
    }

    fn compound(&mut self, kind: &Kind, stdin: &str) -> String {
        match kind {
            Kind::Subshell(script) => self.subshell(|shell| shell.script(script, stdin)),
            Kind::Group(script) => self.script(script, stdin),
            Kind::Branches { tests, branches } => {
                let start = self.reading.effects.len();
                let mut output = self.tests(tests, stdin);
                for branch in branches {
                    output += &self.branch(|shell| shell.script(branch, stdin));
                    self.doubt_since(start);
                }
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
                self.fields(words);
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

    fn simple(
        &mut self,
        assignments: &[Assignment],
        words: &[syntax::Word],
        stdin: &str,
    ) -> String {
        let argv = self.fields(words);
        let argv: Vec<&str> = argv.iter().map(String::as_str).collect();
        let declares = argv.first().is_none_or(|name| syntax::DECLARERS.contains(name));
        let before = self.variables.mark();
        for assignment in assignments {
            self.assign(assignment, !declares || argv.first() == Some(&"export"));
        }
        if declares && !assignments.is_empty() {
            return String::new();
        }
        let after = self.variables.mark();
        let output =
            self.call_function(&argv, stdin).unwrap_or_else(|| programs::run(self, &argv, stdin));
        self.variables.restore(before, after);
        output
    }

    fn assign(&mut self, assignment: &Assignment, exports: bool) {
        let name = &assignment.name;
        let old =
            self.variables.items(name).filter(|_| assignment.appends).unwrap_or_default().to_vec();
        self.spend(old.iter().map(|item| item.len() + 8).sum());
        match &assignment.value {
            Assigned::Array(words) => {
                let items = [old, self.fields(words)].concat();
                self.variables.set_items(name, items);
            }
            Assigned::Scalar(word) => {
                let value = old.concat() + &self.text(word);
                if exports {
                    self.variables.export(name, value)
                } else {
                    self.variables.set(name, value)
                }
            }
        }
    }

    pub fn arguments(&self) -> Vec<String> {
        self.variables.items("@").unwrap_or_default().to_vec()
    }

    fn call_function(&mut self, argv: &[&str], stdin: &str) -> Option<String> {
        let (name, arguments) = argv.split_first()?;
        let body = self.functions.get(*name)?.clone();
        if let Some((_, forks)) = self.calls.iter().find(|(running, _)| running == name) {
            // With arguments it may be a recursion that ends.
            if self.forks > *forks && arguments.is_empty() {
                self.hazard(Hazard::ForkBomb, &[name]);
            }
            return Some(String::new());
        }
        let outer = self.arguments();
        self.spend(outer.iter().map(|item| item.len() + 8).sum());
        self.variables.set_items("@", arguments.iter().map(|word| (*word).into()).collect());
        self.calls.push(((*name).into(), self.forks));
        let output = self.command(&body, stdin);
        self.calls.pop();
        self.variables.set_items("@", outer);
        Some(output)
    }
}

/// Whether nothing after `command` runs, as with the right side of `cd x || exit`.
fn leaves(command: &Command) -> bool {
    match &command.kind {
        Kind::Simple { words, .. } => matches!(
            words.first().map(Vec::as_slice),
            Some([Part::Bare(name)]) if matches!(name.as_str(), "exit" | "return" | "continue" | "break" | "die")
        ),
        Kind::Group(script) => script
            .iter()
            .flat_map(|list| &list.pipelines)
            .flat_map(|(_, commands)| commands)
            .any(leaves),
        _ => false,
    }
}

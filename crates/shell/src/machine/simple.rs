//! Simple commands: assignments, and the call of a function or a program.

use interlinked_model::{Hazard, MAX_NESTING};

use super::{Shell, fuel};
use crate::programs;
use crate::syntax::{self, Assigned, Assignment};

impl Shell<'_> {
    pub(super) fn simple(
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
            if self.fuel == 0 {
                break;
            }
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
        self.spend(fuel::of_list(&old));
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
        // A body that is no block, as in zsh's `f() g`, adds nothing to the depth.
        if self.calls.len() >= MAX_NESTING {
            self.give_up();
        }
        let outer = self.arguments();
        self.spend(fuel::of_list(&outer));
        self.variables.set_items("@", arguments.iter().map(|word| (*word).into()).collect());
        self.calls.push(((*name).into(), self.forks));
        let output = self.command(&body, stdin);
        self.calls.pop();
        self.variables.set_items("@", outer);
        Some(output)
    }
}

//! Reads command text into effects. Never touches the disk or runs anything.
//!
//! [`effects`] parses a command (`syntax`) and walks it as the shell would (`machine`), with a
//! placeholder for each value that only the running shell knows (`holes`). What each program
//! does with its arguments is in `programs`, and inline Python and JavaScript in `inline`.

mod escapes;
mod holes;
mod inline;
mod machine;
mod options;
mod outline;
mod programs;
mod syntax;

use std::path::Path;

use interlinked_model::{Effect, Hazard, MAX_COMMAND};

use crate::machine::Shell;
pub use crate::outline::{SimpleCommand, simple_commands};
pub use crate::programs::sql::{SqlDialect, erasing_statement};
pub use crate::syntax::ParseError;

/// The little that reading a command needs to know of the world.
pub trait Surroundings {
    /// A variable that the agent's shell inherits.
    fn variable(&self, name: &str) -> Option<&str>;
    /// Decides whether a `cd` succeeds, and where a repository's top is.
    fn exists(&self, path: &Path) -> bool;
    fn git_alias(&self, dir: &Path, name: &str) -> Option<String>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    PowerShell,
}

#[derive(Debug, Default)]
pub struct Reading {
    pub effects: Vec<Effect>,
    /// Each program that would run, wrappers included, with its arguments expanded.
    pub commands: Vec<Vec<String>>,
}

/// What `command` would do if it were run in `cwd`.
pub fn effects(
    command: &str,
    dialect: Dialect,
    cwd: &Path,
    around: &dyn Surroundings,
) -> Vec<Effect> {
    read(command, dialect, Shell::new(cwd, around, false)).effects
}

/// As [`effects`], and also lists the commands.
pub fn trace(command: &str, dialect: Dialect, cwd: &Path, around: &dyn Surroundings) -> Reading {
    read(command, dialect, Shell::new(cwd, around, true))
}

fn read(command: &str, dialect: Dialect, mut shell: Shell) -> Reading {
    if command.len() > MAX_COMMAND {
        let what = format!("it is longer than {} MiB", MAX_COMMAND >> 20);
        return Reading {
            effects: vec![Effect::hazard(Hazard::TooLarge, what)],
            commands: Vec::new(),
        };
    }
    let command = holes::sanitize(command);
    let output = shell.subshell(|shell| match dialect {
        Dialect::Bash => shell.run_text(&command, ""),
        Dialect::PowerShell => programs::windows::run_script(shell, &command),
    });
    shell.show(&output);
    shell.finish()
}

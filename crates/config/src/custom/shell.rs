//! The readings of a shell line that patterns are tested against: all of it, and each command.

use super::Pattern;

/// Each costs a scan of the line. Beyond them, commands are still read one by one.
const MAX_MISSES: usize = 64;

/// One simple command of a compound line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ShellCommand {
    pub written: String,
    /// Without wrappers such as `sudo` and `env X=1`.
    pub unwrapped: String,
    /// With quoted data blanked.
    pub executed: String,
}

impl ShellCommand {
    pub(super) fn text_for(&self, pattern: &Pattern) -> &str {
        match (pattern.executed_only, pattern.strip_wrappers) {
            (false, false) => &self.written,
            (false, true) => &self.unwrapped,
            (true, false) => &self.executed,
            (true, true) => self.executed_unwrapped(),
        }
    }

    fn executed_unwrapped(&self) -> &str {
        let wrappers = self.written.strip_suffix(&self.unwrapped);
        // Blanking may have changed the wrappers too, as in `env X="1 2" make`.
        let from_program = || {
            let program = self.unwrapped.split_whitespace().next()?;
            self.executed.find(&format!(" {program}")).map(|at| &self.executed[at + 1..])
        };
        let rest = wrappers.and_then(|wrappers| self.executed.strip_prefix(wrappers));
        rest.or_else(from_program).unwrap_or(&self.executed)
    }
}

/// The whole line, and then each of its commands.
pub fn readings(line: &str, mut commands: Vec<ShellCommand>) -> Vec<ShellCommand> {
    let whole = whole(line, &commands);
    commands.retain(|command| *command != whole);
    commands.insert(0, whole);
    commands
}

/// Joins the commands again with the operators between them, so that a pattern can span a pipe.
/// What else lies between them, such as comments and heredocs, is not executed.
fn whole(line: &str, commands: &[ShellCommand]) -> ShellCommand {
    let mut whole = ShellCommand { written: line.into(), ..ShellCommand::default() };
    let mut append = |gap: &str, unwrapped: &str, executed: &str| {
        let is_operators = gap.chars().all(|c| c.is_whitespace() || "|&;(){}!\\".contains(c));
        whole.unwrapped.extend([gap, unwrapped]);
        whole.executed.extend([if is_operators { gap } else { "\n" }, executed]);
    };
    let (mut rest, mut misses) = (line, 0);
    for command in commands {
        match rest.split_once(&command.written) {
            Some((gap, after)) => {
                append(gap, &command.unwrapped, &command.executed);
                rest = after;
            }
            // It is nested in an earlier one.
            None if misses < MAX_MISSES => misses += 1,
            None => break,
        }
    }
    if commands.is_empty() && !line.lines().all(|line| line.trim_start().starts_with('#')) {
        // Nothing could be parsed, so any of it may run.
        append("", line, line);
    } else {
        append(rest, "", "");
    }
    whole
}

//! A shell line in the forms that people's own rules match against.

use interlinked_config::ShellCommand;
use interlinked_model::text::shell_quote;
use interlinked_shell::{Dialect, simple_commands, trace};

use crate::effects::Site;

/// The commands as they are written, and then those that only show when the line is run, as
/// behind `sh -c` or a variable.
pub fn commands(line: &str, site: &Site) -> Vec<ShellCommand> {
    let mut written = simple_commands(line).unwrap_or_default();
    written.sort_by_key(|command| command.span.as_ref().map_or(usize::MAX, |span| span.start));
    let mut run = trace(line, Dialect::Bash, site.cwd, site).commands;
    run.sort();
    run.dedup();
    let starts_command = |word: &String| run.binary_search_by(|argv| argv[0].cmp(word)).is_ok();

    let mut commands = Vec::new();
    for command in &written {
        let words = &command.words;
        let text = command.span.clone().map_or_else(|| quoted(words), |span| line[span].to_owned());
        // The last program of a chain of wrappers.
        let is_run = |at: &usize| {
            starts_command(&words[*at]) && run.binary_search(&words[*at..].to_vec()).is_ok()
        };
        let program = words.get((0..words.len().min(32)).rfind(is_run).unwrap_or(0));
        let start = program.and_then(|program| format!(" {text} ").find(&format!(" {program} ")));
        let unwrapped = text[start.unwrap_or(0)..].to_owned();
        let assigned = command.assignments.iter().map(|(name, value)| format!("{name}={value}"));
        let executed = without_data(&assigned.chain(words.iter().cloned()).collect::<Vec<_>>());
        commands.push(ShellCommand { written: text, unwrapped, executed });
    }
    let is_written =
        |argv: &&Vec<String>| written.iter().take(256).any(|command| command.words.ends_with(argv));
    commands.extend(run.iter().filter(|argv| !is_written(argv)).map(|argv| ShellCommand {
        written: quoted(argv),
        unwrapped: quoted(argv),
        executed: without_data(argv),
    }));
    commands
}

fn quoted(words: &[String]) -> String {
    words.iter().map(|word| shell_quote(word)).collect::<Vec<_>>().join(" ")
}

/// A word with white space in it was quoted, and is a message or a pattern rather than a command.
fn without_data(words: &[String]) -> String {
    let blanked =
        words.iter().map(|word| if word.contains(char::is_whitespace) { "''" } else { word });
    blanked.collect::<Vec<_>>().join(" ")
}

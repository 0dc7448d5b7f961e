//! A shell line in the forms that people's own rules and exceptions are matched against.

use interlinked_config::ShellCommand;
use interlinked_shell::{Dialect, simple_commands, trace};

use crate::effects::Site;

/// Each program that the line runs, those behind `sudo`, `sh -c` or a variable included.
pub fn commands(line: &str, site: &Site) -> Vec<ShellCommand> {
    let mut run = trace(line, Dialect::Bash, site.cwd, site).commands;
    run.sort();
    run.dedup();
    let command = |argv: &Vec<String>| ShellCommand {
        written: String::new(),
        unwrapped: argv.join(" "),
        executed: without_data(argv),
    };
    run.iter().map(command).collect()
}

/// `line` with each command that holds one of `texts` blanked out, so that an exception frees its
/// own command and not those beside it. `None` when no command holds one.
pub fn without<'a>(line: &str, texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let found: Vec<_> = texts.flat_map(|text| line.match_indices(text).take(64)).collect();
    if found.is_empty() {
        return None;
    }
    let mut spans: Vec<_> =
        simple_commands(line).ok()?.into_iter().filter_map(|command| command.span).collect();
    spans.retain(|span| {
        found.iter().any(|(at, text)| *at < span.end && span.start < at + text.len())
    });
    let mut rest = line.to_owned();
    // An outer command comes after those in its substitutions, so its blanks cover theirs.
    for span in &spans {
        rest.replace_range(span.clone(), &(":".to_owned() + &" ".repeat(span.len() - 1)));
    }
    (!spans.is_empty()).then_some(rest)
}

/// A word with white space in it was quoted, and is a message or a pattern rather than a command.
fn without_data(words: &[String]) -> String {
    let blanked =
        words.iter().map(|word| if word.contains(char::is_whitespace) { "''" } else { word });
    blanked.collect::<Vec<_>>().join(" ")
}

//! Programs that run a command on each item of a list.

use interlinked_model::text::shell_quote;

use super::{Call, run_nested};
use crate::holes;
use crate::machine::Shell;
use crate::options::Syntax;

pub fn run(shell: &mut Shell, call: &Call) -> String {
    let known = "-I= -i=? -J= -a= -d= -E= -L= -n= -P= -s= -j= --replace=? --arg-file= --delimiter= \
        --max-args= --max-procs= --max-lines= --jobs=";
    let options = call.options(Syntax::Leading(known));
    let mut lists = options.operands.split(|word| *word == ":::");
    let command = lists.next().filter(|command| !command.is_empty()).unwrap_or(&["echo"]);
    let input = call.input(shell, &options.values("-a --arg-file"));
    let is_implied = options.has("-i --replace")
        || call.name == "parallel" && command.iter().any(|word| word.contains("{}"));
    let marker = options.value("-I -i -J --replace").or(is_implied.then_some("{}"));

    let by_line = marker.is_some() || options.has("-0 --null -d --delimiter");
    let separates = |c: char| c == '\n' || c == '\0' || !by_line && c.is_whitespace();
    let piped = input.split(separates).filter(|item| !item.is_empty());
    let items: Vec<&str> = lists.flatten().copied().chain(piped).collect();
    if call.name == "parallel" && !options.has("--dry-run") {
        let line = command.join(" ") + if marker.is_some() { "" } else { " {}" };
        let run = |item: &&str| {
            let item = if holes::is_known(item) { shell_quote(item) } else { (*item).into() };
            run_on(shell, &["sh", "-c", &line], Some("{}"), &[&item])
        };
        return if items.is_empty() { &[""] } else { &items[..] }.iter().map(run).collect();
    }
    run_on(shell, command, marker, &items)
}

/// Runs `command` with `items` appended, or once for each in place of `marker`.
pub fn run_on(shell: &mut Shell, command: &[&str], marker: Option<&str>, items: &[&str]) -> String {
    let Some(marker) = marker.filter(|marker| !marker.is_empty() && !items.is_empty()) else {
        return shell.subshell(|shell| run_nested(shell, &[command, items].concat(), ""));
    };
    let mut output = String::new();
    for item in items {
        if !shell.spend(1) {
            break;
        }
        let size = |word: &&str| word.len() + word.matches(marker).count() * item.len();
        if !shell.spend(command.iter().map(size).sum()) {
            break;
        }
        let argv: Vec<String> = command.iter().map(|word| word.replace(marker, item)).collect();
        let argv: Vec<&str> = argv.iter().map(String::as_str).collect();
        output += &shell.subshell(|shell| run_nested(shell, &argv, ""));
    }
    output
}

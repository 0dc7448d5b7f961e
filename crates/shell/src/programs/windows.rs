//! PowerShell and cmd, as far as deleting goes. Any other command in them is read as a program.

use interlinked_model::text::is_listed;
use interlinked_model::{Extent, Hazard};

use super::{Call, run_nested};
use crate::holes::{self, Origin, STAR};
use crate::machine::Shell;

/// Parameters whose value is no path.
const TAKES_VALUE: &str =
    "-erroraction -ea -exclude -include -filter -value -encoding -totalcount -tail";

pub fn run(shell: &mut Shell, call: &Call) -> String {
    let starts_script = |arg: &&str| {
        let arg = arg.to_ascii_lowercase();
        is_listed("/c //c /k", &arg) || arg.len() > 1 && "-command".starts_with(&arg)
    };
    let script = match call.args.iter().position(starts_script).map(|at| &call.args[at + 1..]) {
        _ if is_listed("remove-item rd taskkill", call.name) => call.words().join(" "),
        Some(["-"]) => call.stdin.into(),
        Some(words) => words.join(" "),
        None => call
            .args
            .iter()
            .skip_while(|arg| arg.starts_with('-'))
            .copied()
            .chain([call.stdin])
            .collect::<Vec<_>>()
            .join(" "),
    };
    shell.nested(|shell| shell.subshell(|shell| run_script(shell, &script)))
}

pub fn run_script(shell: &mut Shell, script: &str) -> String {
    let mut output = String::new();
    let mut piped = String::new();
    for (words, pipes_on) in statements(&holes::plain(script)) {
        let words: Vec<String> = words.iter().map(|word| resolve(shell, word, &piped)).collect();
        let printed =
            statement(shell, &words.iter().map(String::as_str).collect::<Vec<_>>(), &piped);
        piped.clear();
        if pipes_on { piped = printed } else { output += &printed }
    }
    output
}

fn statement(shell: &mut Shell, words: &[&str], piped: &str) -> String {
    let Some((name, args)) = words.split_first().filter(|_| shell.note_command(words, piped))
    else {
        return String::new();
    };
    let is_switch = |arg: &str| arg.starts_with('-') || arg.len() == 2 && arg.starts_with('/');
    let switches: Vec<String> =
        args.iter().filter(|arg| is_switch(arg)).map(|arg| arg.to_ascii_lowercase()).collect();
    let has = |long: &str| {
        switches.iter().any(|given| {
            given.len() > 1 && long.starts_with(given.split(':').next().unwrap_or(given))
        })
    };
    let is_path = |at: &usize| {
        let follows = at.checked_sub(1).map(|before| args[before].to_ascii_lowercase());
        !is_switch(args[*at]) && !follows.is_some_and(|switch| is_listed(TAKES_VALUE, &switch))
    };
    let paths: Vec<String> =
        (0..args.len()).filter(is_path).map(|at| holes::live(args[at])).collect();
    match name.to_ascii_lowercase().as_str() {
        _ if has("-whatif") => {}
        "remove-item" | "ri" | "rm" | "del" | "erase" | "rd" | "rmdir" => {
            let recursive = has("-recurse") || has("/s") || has("-rf");
            paths
                .iter()
                .map(String::as_str)
                .chain(piped.lines())
                .for_each(|path| shell.delete(path, recursive));
        }
        "get-childitem" | "gci" | "dir" | "ls" | "get-item" => {
            let dir = paths.first().map_or(".", String::as_str);
            let filter = args
                .windows(2)
                .find(|pair| is_listed("-filter -include", &pair[0].to_ascii_lowercase()));
            let pattern = holes::live(filter.map_or("*", |pair| pair[1]));
            let below = if has("-recurse") { format!("{STAR}{STAR}/") } else { String::new() };
            return if holes::has_wildcard(dir) {
                dir.into()
            } else {
                format!("{dir}/{below}{pattern}")
            };
        }
        "where-object" | "where" | "?" | "foreach-object" | "foreach" | "%" | "select-object"
        | "sort-object" => {
            return piped.into();
        }
        "get-content" | "gc" | "type" | "cat" => {
            return paths.iter().map(|path| shell.contents(path)).collect();
        }
        "set-content" | "clear-content" | "out-file" => {
            paths.iter().take(1).for_each(|path| shell.write(path, Extent::Whole, piped))
        }
        "set-location" | "cd" | "sl" => {
            paths.iter().take(1).for_each(|path| shell.change_dir(path))
        }
        "invoke-webrequest" | "iwr" | "invoke-restmethod" | "irm" => {
            return shell.hole(words, Origin::Download);
        }
        "invoke-expression" | "iex" if shell.has_origin(piped, &Origin::Download) => {
            shell.hazard(Hazard::RunDownload, &[piped])
        }
        "format" | "format-volume" | "clear-disk" => shell.hazard(Hazard::WipeDisk, words),
        "stop-computer" | "restart-computer" => shell.hazard(Hazard::Shutdown, words),
        "stop-process" | "taskkill"
            if has("-name") || words.iter().any(|word| word.eq_ignore_ascii_case("/im")) =>
        {
            shell.hazard(Hazard::BroadKill, words);
        }
        _ => return run_nested(shell, words, piped),
    }
    String::new()
}

/// The word as a POSIX path would be written, with a hole for a variable or a drive.
fn resolve(shell: &mut Shell, word: &str, piped: &str) -> String {
    let path = word.replace('\\', "/");
    let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let lower = first.to_ascii_lowercase();
    let start = match lower.as_str() {
        "~" | "$home" | "$env:home" | "$env:userprofile" | "%userprofile%" => {
            shell.variable("HOME")
        }
        "$env:temp" | "$env:tmp" | "%temp%" | "%tmp%" => "/tmp".into(),
        "$_" | "$_.fullname" if shell.spend(piped.len()) => piped.into(),
        _ if first.len() == 2 && first.ends_with(':')
            || path.contains(['$', '%']) && path.len() > 1 && !path.starts_with('-') =>
        {
            return shell.hole(&[word], Origin::Unknown);
        }
        _ => first.into(),
    };
    start + rest
}

/// The words of each statement, and whether it feeds the next. A block is part of its pipeline.
fn statements(script: &str) -> Vec<(Vec<String>, bool)> {
    let (mut statements, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut quote = None;
    for c in script.chars().chain(['\n']) {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None, '\'' | '"') => quote = Some(c),
            (None, ' ' | '\t' | '\r' | ',' | ';' | '\n' | '&' | '|' | '{' | '}' | '(' | ')') => {
                words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                if !matches!(c, ' ' | '\t' | '\r' | ',') && !words.is_empty() {
                    statements.push((std::mem::take(&mut words), matches!(c, '|' | '{')));
                }
            }
            _ => word.push(c),
        }
    }
    statements
}

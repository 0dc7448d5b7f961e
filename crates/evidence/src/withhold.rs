//! Leaves out what goes into or comes out of a secret file, where any line may be a secret
//! that has no shape to redact it by. Its length and hash go too: they would confirm a guess.

use std::path::Path;

use interlinked_model::text::is_listed;
use interlinked_model::{Action, FileChange, ToolCall};
use interlinked_secrets::{Secrecy, is_secret_name, secrecy};
use serde_json::Value;

pub const WITHHELD: &str = "[WITHHELD: secret file]";
/// The arguments in which the clients' tools take a command, or keys to type.
const COMMANDS: &str =
    "command cmd command_line CommandLine input Input chars text_input bytes_input";
/// Programs whose arguments become a file's content.
const WRITERS: [&str; 4] = ["echo", "perl", "printf", "sed"];

/// As much of a call as may be recorded. Not yet redacted.
pub struct Shown {
    pub summary: String,
    pub input: Value,
    pub output: Output,
}

/// How much of what a call returns may be recorded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    All,
    /// All but the lines that a search found in secret files.
    Screened,
    Nothing,
}

impl Output {
    pub fn of(self, output: &Value) -> Value {
        let mut output = if self == Self::Nothing { WITHHELD.into() } else { output.clone() };
        if self == Self::Screened {
            withhold_matches(&mut output);
        }
        output
    }
}

pub fn from_call(call: &ToolCall, cwd: &Path) -> Shown {
    let is_secret = |path: &Path| secrecy(&cwd.join(path)) != Secrecy::Plain;
    let mut shown =
        Shown { summary: call.summary(), input: call.input.clone(), output: Output::All };
    let touches_secret = match &call.action {
        Action::Shell(command) | Action::PowerShell(command) => {
            let named = names_secret_file(command, cwd);
            if named || feeds_a_secret(command) {
                shown.summary = without_content(command);
            }
            // As one line, because a list of arguments would hide `-p` from its password.
            for (name, input) in shown.input.as_object_mut().into_iter().flatten() {
                if is_listed(COMMANDS, name) {
                    *input = shown.summary.as_str().into();
                }
            }
            named || prints_a_secret(command)
        }
        Action::Read(path) => is_secret(path),
        Action::Search { path, glob } => {
            is_secret(path) || glob.as_ref().is_some_and(|glob| is_secret(glob.as_ref()))
        }
        Action::Change(changes) => {
            let named = changes.iter().flat_map(FileChange::paths).any(|path| is_secret(path));
            if named {
                keep_only_paths(&mut shown.input);
            }
            named
        }
        Action::Mcp { .. } | Action::Unknown => {
            let named = path_arguments(&call.input).any(|path| is_secret(path.as_ref()));
            if named {
                keep_only_paths(&mut shown.input);
            }
            named
        }
        Action::CreateWorktree { .. } | Action::Inert => false,
    };
    if touches_secret {
        shown.output = Output::Nothing;
    } else if matches!(call.action, Action::Shell(_) | Action::Search { .. }) {
        shown.output = Output::Screened;
    }
    shown
}

/// Goes by the words alone, so that it also holds for `git show HEAD:.env` and on other hosts.
fn names_secret_file(command: &str, cwd: &Path) -> bool {
    let words = command.split(|c: char| c.is_whitespace() || "\"'`;|&<>()=:*".contains(c));
    let is_code = |word: &str| word.ends_with("process.env") || word.ends_with("meta.env");
    words.filter(|word| word.contains(['.', '/', '_']) && !is_code(word)).any(|word| {
        let path = cwd.join(word);
        match secrecy(&path) {
            Secrecy::Secret => true,
            // In `jq .key`, it is no file at all.
            Secrecy::Possible => path.exists(),
            Secrecy::Plain => false,
        }
    })
}

/// Whether a secret goes to a program's standard input, where it has no label.
fn feeds_a_secret(command: &str) -> bool {
    ["--password-stdin", "--with-token", "secret set ", "secret put ", "sudo -S"]
        .iter()
        .any(|sign| command.contains(sign))
}

/// Whether the output may be a secret's bare value, as that of `echo $API_KEY` is.
fn prints_a_secret(command: &str) -> bool {
    let is_secret_variable = |text: &str| {
        let mut names =
            text.trim_start_matches('{').split(|c: char| !c.is_alphanumeric() && c != '_');
        names.next().is_some_and(is_secret_name)
    };
    command.split(['\n', ';', '|', '&']).any(|step| {
        let mut words = step.split_whitespace();
        match words.next() {
            Some("echo" | "printf") => step.split('$').skip(1).any(is_secret_variable),
            Some("printenv") => words.any(is_secret_name),
            _ => false,
        }
    })
}

fn names_a_path(argument: &str) -> bool {
    let argument = argument.to_ascii_lowercase();
    ["path", "paths", "file", "files", "filename", "uri"].iter().any(|end| argument.ends_with(end))
}

fn path_arguments(input: &Value) -> impl Iterator<Item = &str> {
    let arguments = input.as_object().into_iter().flatten();
    let values = arguments.filter(|(name, _)| names_a_path(name)).map(|(_, value)| value);
    values
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
        .filter_map(Value::as_str)
}

fn keep_only_paths(input: &mut Value) {
    for (name, value) in input.as_object_mut().into_iter().flatten() {
        if !names_a_path(name) && !value.is_boolean() {
            *value = WITHHELD.into();
        }
    }
}

/// A recursive search prints `file:line` for a secret file that it merely crossed.
fn withhold_matches(output: &mut Value) {
    match output {
        Value::String(text) => {
            let mut kept = String::with_capacity(text.len());
            for line in text.split_inclusive('\n') {
                match secret_source(line) {
                    Some(file) => kept.extend([file, ":", WITHHELD, "\n"]),
                    None => kept.push_str(line),
                }
            }
            *text = kept;
        }
        Value::Object(fields) => fields.values_mut().for_each(withhold_matches),
        _ => {}
    }
}

/// The secret file that a line of search output is from. Lines of context have `-` for `:`.
fn secret_source(line: &str) -> Option<&str> {
    const LONGEST_PATH: usize = 256;
    let head = line.split([' ', '=']).next()?;
    let ends = head.match_indices([':', '-']).take_while(|(end, _)| *end < LONGEST_PATH);
    let mut files = ends.map(|(end, _)| &line[..end]);
    files.find(|file| file.contains('.') && secrecy(file.as_ref()) == Secrecy::Secret)
}

/// `command` without its here-documents and the arguments of [`WRITERS`]. The rest stays, so
/// that naming a secret file does not hide what else a command did.
fn without_content(command: &str) -> String {
    let mut kept = String::new();
    let mut delimiters = Vec::new();
    let mut in_arguments = false;
    let mut rest = command;
    while !rest.is_empty() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        let is_operator = token.starts_with(OPERATORS);
        let is_file = || secrecy(token.trim_matches(['"', '\'']).as_ref()) != Secrecy::Plain;
        let is_content = !is_operator && !token.trim().is_empty() && !token.starts_with('-');
        if in_arguments && is_content && (token.contains([' ', '=']) || !is_file()) {
            kept.push_str(if kept.trim_end().ends_with(WITHHELD) { "" } else { WITHHELD });
            continue;
        }
        kept.push_str(if token == " " && kept.ends_with(' ') { "" } else { token });
        in_arguments = WRITERS.contains(&token) || token == "<<<" || in_arguments && !is_operator;
        if token == "<<" {
            let word = rest.trim_start_matches(['-', ' ']);
            delimiters.push(word[..token_length(word)].trim_matches(['"', '\'', '\\']));
        } else if token == "\n" {
            for delimiter in delimiters.drain(..) {
                let body = rest.split_inclusive('\n').take_while(|line| line.trim() != delimiter);
                rest = &rest[body.map(str::len).sum()..];
                kept.extend([WITHHELD, "\n"]);
            }
        }
    }
    kept
}

const OPERATORS: [char; 8] = ['\n', ';', '|', '&', '<', '>', '(', ')'];

/// Of the blank, operator or word that `text` starts with.
fn token_length(text: &str) -> usize {
    let (mut quote, mut escaped) = (None, false);
    for (at, c) in text.char_indices() {
        match (quote, c) {
            _ if escaped => escaped = false,
            (None | Some('"'), '\\') => escaped = true,
            (None, '"' | '\'') => quote = Some(c),
            (None, '<') if at == 0 => return text.len() - text.trim_start_matches('<').len(),
            (None, _) if c == ' ' || c == '\t' || OPERATORS.contains(&c) => return at.max(1),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
    }
    text.len()
}

//! Programs whose output later parts of a command depend on.

use std::path::Path;

use interlinked_model::Target;

use super::Call;
use crate::escapes;
use crate::holes::{self, Origin, STAR};
use crate::machine::Shell;
use crate::options::Syntax;

pub fn echo(shell: &mut Shell, call: &Call) -> String {
    match call.args {
        _ if call.name == "echo" => {
            let is_flags = |arg: &&&str| {
                arg.strip_prefix('-')
                    .is_some_and(|rest| !rest.is_empty() && rest.chars().all(|c| "neE".contains(c)))
            };
            let (flags, words) = call.args.split_at(call.args.iter().take_while(is_flags).count());
            let has = |flag: char| flags.iter().any(|flags| flags.contains(flag));
            let text = if has('e') { escapes::decode(&words.join(" ")) } else { words.join(" ") };
            text + if has('n') { "" } else { "\n" }
        }
        ["-v", name, format, values @ ..] => {
            let text = printf(shell, format, values);
            shell.variables.set(name, text);
            String::new()
        }
        ["--", format, values @ ..] | [format, values @ ..] => printf(shell, format, values),
        [] => String::new(),
    }
}

/// Widths and number formats are ignored. The format repeats until the values run out.
fn printf(shell: &mut Shell, format: &str, values: &[&str]) -> String {
    let format = escapes::decode(format);
    let (mut output, mut values) = (String::new(), values.iter());
    while shell.spend(format.len()) {
        let before = values.len();
        let mut rest = format.as_str();
        while let Some((text, directive)) = rest.split_once('%') {
            output += text;
            let mut after = directive
                .trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.".contains(c))
                .chars();
            match after.next() {
                Some('%') | None => output.push('%'),
                Some('b') => output += &escapes::decode(values.next().unwrap_or(&"")),
                Some(_) => output += values.next().unwrap_or(&""),
            }
            rest = after.as_str();
        }
        output += rest;
        if values.len() == 0 || values.len() == before {
            break;
        }
    }
    output
}

pub fn compute(shell: &mut Shell, call: &Call) -> String {
    let operands = call.options(Syntax::Gnu("")).operands;
    let path = operands.first().map(Path::new).filter(|_| holes::is_known(operands[0]));
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let value = match (call.name, path) {
        ("pwd", _) => shell.variable("PWD"),
        ("date" | "seq", _) => call.output(shell, Origin::Number),
        ("dirname", Some(path)) => {
            path.parent().map(text).filter(|dir| !dir.is_empty()).unwrap_or(".".into())
        }
        ("basename", Some(path)) => {
            let name = path.file_name().map_or("/".into(), |name| text(name.as_ref()));
            operands.get(1).and_then(|suffix| name.strip_suffix(suffix)).unwrap_or(&name).into()
        }
        ("realpath" | "readlink", Some(_)) => shell.absolute(operands[0]),
        ("which", Some(path)) => text(&Path::new("/usr/bin").join(path)),
        _ => return call.output(shell, Origin::Unknown),
    };
    value + "\n"
}

pub fn printenv(shell: &mut Shell, call: &Call) -> String {
    match &call.options(Syntax::Gnu("")).operands[..] {
        [] => shell.environment(),
        names => names.iter().map(|name| shell.variable(name) + "\n").collect(),
    }
}

/// `ls` of a folder prints bare names, which mean what they should only in the current one.
pub fn list(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Gnu(""));
    let everything = STAR.to_string();
    let patterns = match &options.operands[..] {
        _ if options.has("-l -R") => return call.output(shell, Origin::Unknown),
        [] | ["."] => vec![everything.as_str()],
        operands if options.has("-d") || operands.iter().all(|name| holes::has_wildcard(name)) => {
            operands.to_vec()
        }
        _ => return call.output(shell, Origin::Unknown),
    };
    let mut output = String::new();
    for mut target in patterns.iter().flat_map(|pattern| shell.targets(pattern)).collect::<Vec<_>>()
    {
        if let Target::Glob { hidden, .. } = &mut target {
            *hidden |= options.has("-a -A");
        }
        output += &(call.output(shell, Origin::Names(target)) + "\n");
    }
    output
}

//! Builtins that change the shell itself.

use interlinked_model::{Effect, Target};

use super::{Call, interpreters};
use crate::holes::{self, Origin};
use crate::machine::{Shell, fuel};
use crate::options::Syntax;

pub fn change_dir(shell: &mut Shell, call: &Call) {
    let operand = call.options(Syntax::Leading("")).operands.first().copied();
    let dir = match (call.name, operand) {
        ("popd", _) => shell.settings.dir_stack.pop().unwrap_or_else(|| ".".into()),
        (_, None) => shell.variable("HOME"),
        (_, Some("-")) => shell.variable("OLDPWD"),
        (_, Some(dir)) => dir.into(),
    };
    if call.name == "pushd" {
        let here = shell.variable("PWD");
        shell.settings.dir_stack.push(here);
    }
    shell.change_dir(&dir);
}

/// Assignments that are written out never get here; the machine makes those.
pub fn declare(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Leading(""));
    if options.has("-f -F") {
        return String::new();
    }
    if options.operands.is_empty() && matches!(call.name, "export" | "declare" | "typeset") {
        return shell.environment();
    }
    let mut output = String::new();
    for operand in &options.operands {
        // `export $(cat .env | xargs)` sources the file.
        for file in shell.files_in(operand) {
            note_sourced(shell, file);
        }
        match (call.name, operand.split_once('=')) {
            _ if options.has("-p") => output += &shell.variable(operand),
            ("export", Some((name, value))) => shell.variables.export(name, holes::plain(value)),
            (_, Some((name, value))) => shell.variables.set(name, holes::plain(value)),
            ("export", None) => {
                let value = shell.variable(operand);
                shell.variables.export(operand, value);
            }
            ("unset" | "local", None) => shell.variables.set(operand, String::new()),
            _ => {}
        }
    }
    output
}

pub fn configure(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Leading("-o="));
    match (call.name, &options.operands[..]) {
        ("set", []) if call.args.is_empty() => return shell.environment(),
        ("set", ["+e", ..]) => shell.settings.exits_on_error = false,
        ("set", operands) => {
            shell.settings.exits_on_error |=
                options.has("-e") || options.values("-o").contains(&"errexit");
            if options.before_dashes.is_some()
                || operands.first().is_some_and(|word| !word.starts_with('+'))
            {
                shell
                    .variables
                    .set_items("@", operands.iter().map(|word| (*word).into()).collect());
            }
        }
        ("shopt", names) if names.contains(&"dotglob") => {
            shell.settings.globs_hidden = options.has("-s")
        }
        ("shift", count) => {
            let count = count.first().and_then(|count| count.parse().ok()).unwrap_or(1);
            let rest: Vec<String> = shell.arguments().into_iter().skip(count).collect();
            shell.spend(fuel::of_list(&rest));
            shell.variables.set_items("@", rest);
        }
        ("trap", [code, _, ..]) if *code != "-" => shell.settings.traps.push((*code).into()),
        _ => {}
    }
    String::new()
}

/// A loop's body is walked once, so the variable stands for every line.
pub fn read(shell: &mut Shell, call: &Call) {
    let options = call.options(Syntax::Gnu("-a= -d= -n= -N= -p= -t= -u="));
    let options = if call.name == "read" { options } else { call.options(Syntax::Gnu("-d= -n=")) };
    let names = [options.operands.clone(), options.values("-a")].concat();
    let lines: Vec<String> = call.stdin.lines().map(|line| line.trim().into()).collect();
    let splits_at_sign = shell.variables.get("IFS") == Some("=");
    for (at, name) in names.iter().enumerate() {
        if !shell.spend(call.stdin.len() / 2) {
            break;
        }
        let value = match &lines[..] {
            _ if names.len() > 1 && at == 0 && splits_at_sign => holes::UNKNOWN.into(),
            _ if names.len() > 1 => shell.derived(call.stdin),
            [] => shell.hole(&[&format!("${name}")], Origin::Unknown),
            [line] => line.clone(),
            _ => shell.hole(&[&format!("${name}")], Origin::OneOf(lines.clone())),
        };
        shell.variables.set(name, value);
    }
}

pub fn evaluate(shell: &mut Shell, call: &Call) -> String {
    let args = call.args.strip_prefix(&["--"]).unwrap_or(call.args);
    let code = match (call.name, args.first()) {
        ("eval", _) => args.join(" "),
        (_, Some(file)) => call.input(shell, &[file]),
        (_, None) => return String::new(),
    };
    if let Some(Origin::Contents(file)) = shell.holes.only(&code).map(|hole| hole.origin.clone()) {
        note_sourced(shell, file);
        return String::new();
    }
    if interpreters::refuses_download(shell, &code) {
        return String::new();
    }
    shell.nested(|shell| shell.run_text(&code, call.stdin))
}

fn note_sourced(shell: &mut Shell, file: Target) {
    match file {
        Target::Path(path) => shell.settings.sourced.push(path),
        other => shell.emit(Effect::RunUnknown { what: other.to_string() }),
    }
}

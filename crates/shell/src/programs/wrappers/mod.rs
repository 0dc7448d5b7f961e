//! Programs that run another command.

mod table;

use interlinked_model::text::is_listed;

pub use self::table::KUBECTL;
use self::table::WRAPPERS;
use super::{Call, containers, run_nested};
use crate::holes;
use crate::machine::{Place, Shell};
use crate::options::{Options, Syntax};
use crate::syntax::is_name;

pub struct Wrapper {
    names: &'static str,
    /// The words that must come first, such as `compose exec|run`.
    verbs: &'static str,
    options: &'static str,
    /// How many operands come before the command, such as a duration or a host.
    skips: usize,
    /// Options whose value is the folder to run in.
    dir: &'static str,
    /// Options whose value is a line of shell to run.
    line: &'static str,
    /// Options with which it runs nothing.
    idle: &'static str,
    form: Form,
    runs: Runs,
}

#[derive(PartialEq)]
enum Form {
    Argv,
    /// The operands are joined and given to a shell.
    Joined,
    /// Options and operands mix, and the command follows `--`.
    AfterDashes,
    /// The command follows one of these options.
    After(&'static str),
    /// The verb is the program.
    Verb,
    /// A package's script, whose arguments may follow a `--`.
    Script,
    /// Each operand is a line of shell.
    Lines,
}

#[derive(PartialEq)]
enum Runs {
    /// In this very shell, so that `builtin cd` counts.
    Inline,
    Here,
    /// On the host or in the container that the first operand names.
    Remotely,
    /// In the Compose service that the first operand names.
    AsService,
    /// In a new container.
    Contained,
}

/// Commands of pnpm and yarn that share a name with a program that we know.
const PACKAGE_COMMANDS: &str = "rm install unlink env set ls";

/// `None` when the call wraps no command.
pub fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let mut named = WRAPPERS.iter().filter(|wrapper| is_listed(wrapper.names, call.name));
    let (wrapper, options, before) = named.find_map(|wrapper| wrapper.read(call))?;
    let lines: Vec<&str> =
        options.iter().flat_map(|options| options.values(wrapper.line)).collect();
    let has = |names: &str| options.iter().any(|options| options.has(names));
    let command = wrapper.command(call, options.last()?);
    let assigns =
        |word: &&&str| word.split_once('=').is_some_and(|(name, _)| is_name(name)) || **word == "-";
    let count = if matches!(wrapper.form, Form::Joined | Form::Lines) {
        0
    } else {
        command.iter().take_while(assigns).count()
    };
    let (assignments, command) = command.split_at(count);

    match (call.name, command.first()) {
        _ if has(wrapper.idle) => return Some(String::new()),
        ("command", Some(_)) if has("-v -V") => {
            return Some(run_nested(shell, &["which", command[0]], ""));
        }
        ("env", None) if lines.is_empty() => return Some(shell.environment()),
        ("npm" | "pnpm" | "yarn", Some(word))
            if (wrapper.verbs.is_empty() || wrapper.form == Form::Script)
                && is_listed(PACKAGE_COMMANDS, word) =>
        {
            return None;
        }
        // Their own commands are in the catalog.
        ("sail" | "ddev" | "lando", Some(&"down" | &"delete" | &"destroy")) => return None,
        ("uv" | "pipx", Some(script)) if *script == "-" || script.contains("://") => {
            return Some(run_nested(shell, &["python", script], call.stdin));
        }
        ("ssh" | "su" | "sudo", _) | (_, Some(_)) => {}
        (_, None) if lines.is_empty() => return None,
        (_, None) => {}
    }
    let inner = |shell: &mut Shell| {
        for (name, value) in assignments.iter().filter_map(|word| word.split_once('=')) {
            shell.variables.export(name, holes::plain(value));
        }
        match (&lines[..], command) {
            ([], []) => run_nested(shell, &["sh"], call.stdin),
            ([], _) if wrapper.form == Form::Lines => {
                command.iter().map(|line| run_nested(shell, &["sh", "-c", line], "")).collect()
            }
            ([], _) if wrapper.form != Form::Joined => run_nested(shell, command, call.stdin),
            _ => {
                run_nested(shell, &["sh", "-c", &[&lines, command].concat().join(" ")], call.stdin)
            }
        }
    };
    let dir = options.iter().find_map(|options| options.value(wrapper.dir));
    let name = |shell: &Shell| shell.quote(&[before.unwrap_or(call.name)]);
    let place = match wrapper.runs {
        Runs::Inline => return Some(inner(shell)),
        Runs::Here => return Some(shell.in_dir(dir, inner)),
        Runs::AsService if shell.place == Place::Here && !has("-H --host -c --context") => {
            Place::Service { name: name(shell), dir: shell.variable("PWD") }
        }
        Runs::AsService | Runs::Remotely => Place::Remote(name(shell)),
        Runs::Contained => {
            Place::Container(options.iter().flat_map(|it| containers::mounts(shell, it)).collect())
        }
    };
    if call.name == "ssh" {
        shell.send(call.stdin);
    }
    Some(shell.elsewhere(place, |shell| shell.in_dir(dir, inner)))
}

impl Wrapper {
    /// The options around each verb and skipped operand, and the last operand skipped. What is
    /// left in the last options is the command. `None` when the verbs differ.
    fn read<'a>(&self, call: &Call<'a>) -> Option<(&Self, Vec<Options<'a>>, Option<&'a str>)> {
        let mut stages = Vec::new();
        let (mut rest, mut skipped) = (call.args.to_vec(), None);
        let verbs = self.verbs.split_whitespace().map(Some);
        for verb in verbs.chain(std::iter::repeat_n(None, self.skips)) {
            let syntax = if verb.is_some() { Syntax::Launching } else { Syntax::Leading };
            let options = Options::parse(&rest, syntax(self.options));
            let (first, after) = options.split_first()?;
            match verb {
                Some(verb) if !verb.split('|').any(|verb| verb == first) => return None,
                Some(_) => {}
                None => skipped = Some(first),
            }
            rest = after.to_vec();
            stages.push(options);
        }
        let syntax = if self.form == Form::AfterDashes { Syntax::Gnu } else { Syntax::Launching };
        stages.push(Options::parse(&rest, syntax(self.options)));
        Some((self, stages, skipped))
    }

    fn command<'a>(&self, call: &Call<'a>, last: &Options<'a>) -> Vec<&'a str> {
        let args = call.args.iter().copied();
        match self.form {
            Form::AfterDashes => {
                last.operands[last.before_dashes.unwrap_or(last.operands.len())..].to_vec()
            }
            Form::After(options) => {
                args.skip_while(|arg| !is_listed(options, arg)).skip(1).collect()
            }
            Form::Verb => {
                let is_verb = |arg: &&str| self.verbs.split('|').any(|verb| verb == *arg);
                args.skip_while(|arg| !is_verb(arg)).filter(|arg| *arg != "--").collect()
            }
            Form::Script => last.operands.iter().copied().filter(|arg| *arg != "--").collect(),
            Form::Argv | Form::Joined | Form::Lines => last.operands.clone(),
        }
    }
}

//! Whose hook a command is, judged by what it runs and never by what it mentions.

use std::path::Path;

use interlinked_clients::Client;
use interlinked_shell::{SimpleCommand, simple_commands};

use crate::HOOK_PROGRAM;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Us,
    /// The TypeScript tool of the same name, whose entries we take over.
    TypeScript,
}

const SCRIPT: &str = "hook-entry.js";
const LEGACY_SCRIPT: &str = ".interlinked/hooks/interlinked-activity.mjs";
const LEGACY_VARIABLE: &str = "HOOK_SCRIPT_REL";
/// Programs that only start the command after them.
const LAUNCHERS: &[&str] = &["command", "env", "exec", "nohup"];

pub fn owner(command: &str) -> Option<Owner> {
    let commands = simple_commands(command).ok()?;
    let mut assignments = commands.iter().flat_map(|command| &command.assignments);
    let names_legacy_script = assignments
        .any(|(name, value)| name == LEGACY_VARIABLE && Path::new(value).ends_with(LEGACY_SCRIPT));
    commands.iter().find_map(|command| {
        let (program, arguments, is_node) = invocation(command)?;
        let path = Path::new(program);
        if path.ends_with(LEGACY_SCRIPT) || names_legacy_script && program.contains(LEGACY_VARIABLE)
        {
            return Some(Owner::TypeScript);
        }
        let owner = match path.file_name()?.to_str()? {
            HOOK_PROGRAM if !is_node => Owner::Us,
            HOOK_PROGRAM | SCRIPT => Owner::TypeScript,
            _ => return None,
        };
        Client::named(only_value(arguments, "--runner")?)?;
        only_value(arguments, "--event").map(|_| owner)
    })
}

/// The program or Node script that a command runs, its arguments, and whether Node runs it.
fn invocation(command: &SimpleCommand) -> Option<(&str, &[String], bool)> {
    let is_named = |word: &str, name: &str| Path::new(word).ends_with(name);
    let mut words = command.words.as_slice();
    while let [first, rest @ ..] = words
        && LAUNCHERS.iter().any(|launcher| is_named(first, launcher))
    {
        let is_setting = |word: &&String| word.split('/').next().is_some_and(|w| w.contains('='));
        words = &rest[rest.iter().take_while(is_setting).count()..];
    }
    match words {
        [node, script, arguments @ ..] if is_named(node, "node") => Some((script, arguments, true)),
        [program, arguments @ ..] => Some((program, arguments, false)),
        [] => None,
    }
}

fn only_value<'a>(arguments: &'a [String], flag: &str) -> Option<&'a str> {
    let mut values =
        arguments.iter().enumerate().filter_map(|(at, word)| match word.strip_prefix(flag)? {
            "" => arguments.get(at + 1).map(String::as_str),
            attached => attached.strip_prefix('='),
        });
    let value = values.next().filter(|value| !value.is_empty() && !value.starts_with('-'))?;
    values.next().is_none().then_some(value)
}

#[cfg(test)]
mod tests {
    use interlinked_clients::{CLIENTS, wrapper};

    use super::*;
    use crate::places::SCOPES;

    #[track_caller]
    fn check(expected: Option<Owner>, commands: &[&str]) {
        for command in commands {
            assert_eq!(owner(command), expected, "{command}");
        }
    }

    #[test]
    fn knows_every_line_that_we_write() {
        let binary = Path::new("/home/o'b/my $bin/interlinked-hook");
        for client in CLIENTS {
            for (hook, scope) in client.hooks.iter().flat_map(|hook| SCOPES.map(|s| (hook, s))) {
                let line = wrapper::render(client, hook, scope, binary, Path::new("/home/o'b"));
                check(Some(Owner::Us), &[&line]);
            }
        }
        check(Some(Owner::Us), &["exec env A=/b interlinked-hook --runner=codex --event=Stop"]);
    }

    #[test]
    fn knows_the_typescript_tool() {
        let run = "node '/o p/dist/hook-entry.js' --runner 'claude-code' --event 'Stop'";
        check(
            Some(Owner::TypeScript),
            &[
                run,
                &format!(
                    r#"_il_payload=$(cat); if test -s x; then printf %s "$_il_payload" | {run}; _il_rc=$?; else node -e 'deny("a;b")'; fi"#
                ),
                &format!("if test -f x && test -s x ; then {run} || exit 1 ; else exit 1; fi"),
                &format!(r#"p=$(cat); ( printf %s "$p" | {run} >/dev/null 2>&1 & )"#),
                "/usr/bin/node /usr/bin/interlinked-hook --runner cursor --event stop",
                "test -f x && node .interlinked/hooks/interlinked-activity.mjs || true",
                r#"A=b node "$CLAUDE_PROJECT_DIR/.interlinked/hooks/interlinked-activity.mjs""#,
                r#"HOOK_SCRIPT_REL=".interlinked/hooks/interlinked-activity.mjs"; D="$PWD"; while :; do if test -f "$D/$HOOK_SCRIPT_REL"; then node "$D/$HOOK_SCRIPT_REL"; break; fi; done"#,
            ],
        );
    }

    #[test]
    fn claims_nothing_that_only_looks_like_ours() {
        check(
            None,
            &[
                "echo interlinked-hook --runner codex --event Stop",
                "echo 'x; interlinked-hook --runner codex --event Stop'",
                "lint # interlinked-hook --runner codex --event Stop",
                "my-interlinked-hook --runner codex --event Stop",
                "interlinked-hook --runner mine --event Stop",
                "interlinked-hook --runner codex --runner pi --event Stop",
                "interlinked-hook --runner codex --event",
                "command -v interlinked-hook --runner codex --event Stop",
                "node scripts/hook-entry.js",
                "node audit.js hook-entry.js --runner codex --event Stop",
                "node scripts/interlinked-activity.mjs",
                "cat .interlinked/hooks/interlinked-activity.mjs",
                r#"HOOK_SCRIPT_REL=mine.mjs; node "$HOOK_SCRIPT_REL""#,
                "interlinked status",
                "",
            ],
        );
    }
}

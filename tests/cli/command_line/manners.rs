//! How every command meets `--json`, a closed pipe, a terminal and a folder that is not set up.

use std::io::{self, Read};
use std::process::{Command, Stdio};

use interlinked::help;
use interlinked_testkit::{Run, World};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use serde_json::Value;

use super::words;
use crate::support::{bash, hook, world};

/// These go on until they are stopped, or reach beyond the test's own folder. Their own suites
/// give each a server, a client or a screen.
const NOT_RUN: [&str; 12] = [
    "serve",
    "viz serve",
    "watch",
    "mcp serve",
    "mcp stdio",
    "harness start",
    "harness restart",
    "harness conformance",
    "harness capabilities",
    "semantic install",
    "notify test",
    "ci-status",
];

/// The first example of each command, without the program's name.
fn examples() -> Vec<Vec<String>> {
    let root = help::bare();
    let is_run = |command: &&clap::Command| {
        !NOT_RUN.iter().any(|name| help::name(command) == format!("interlinked {name}"))
    };
    let commands = help::visible(&root).into_iter().filter(is_run);
    let first = commands.filter_map(|command| help::examples(command).next());
    first
        .inspect(|line| assert!(!line.contains("://"), "{line} names a server"))
        .map(|line| words(line)[1..].to_vec())
        .collect()
}

/// Gives `check` each example in turn, in the world as it is now.
fn each_example(world: &World, mut check: impl FnMut(&[String])) {
    world.sh("cp -a ~ ~/../saved");
    for example in examples() {
        check(&example);
        world.sh("cd ~/.. && rm -rf home && cp -a saved home");
    }
}

fn interlinked(world: &World, flags: &[&str], arguments: &[String]) -> Command {
    let mut command = world.command(world.bin.join("interlinked"));
    command.args(flags).args(arguments);
    command
}

/// Each answers in JSON, or fails in JSON with a next step. Returns how many succeeded.
fn answer_in_json(world: &World) -> usize {
    let (mut successes, mut faults) = (0, Vec::new());
    each_example(world, |example| {
        let run = Run::of(&mut interlinked(world, &["--json"], example), b"");
        let is_report = serde_json::from_str::<Value>(&run.stdout).is_ok();
        let error = run.stderr.lines().last().and_then(|it| serde_json::from_str::<Value>(it).ok());
        let is_sound = match error {
            Some(error) => {
                let has_step = error["details"].as_str().is_some_and(|step| !step.is_empty());
                has_step && matches!(run.code, Some(1 | 2)) && (is_report || run.stdout.is_empty())
            }
            // A script is no report.
            None => (is_report || example[0] == "completions") && matches!(run.code, Some(0..=3)),
        };
        faults.extend((!is_sound).then(|| format!("{}: {run}", example.join(" "))));
        successes += usize::from(run.code == Some(0));
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    successes
}

fn in_use() -> World {
    let world = world();
    world.sh("interlinked enable --client claude && interlinked checkpoint");
    world.sh("interlinked tasks create First");
    hook(&world, "claude-code", "PreToolUse", bash("echo hello"));
    world
}

#[test]
fn each_answers_in_json_in_a_project_in_use() {
    assert!(answer_in_json(&in_use()) >= 90);
}

#[test]
fn each_answers_or_names_the_next_step_before_enable() {
    assert!(answer_in_json(&world()) >= 70);
}

#[test]
fn each_answers_or_names_the_next_step_outside_a_repository() {
    let world = world();
    world.sh("rm -rf .git");
    assert!(answer_in_json(&world) >= 60);
}

/// Runs it with a stdout whose reader has left.
fn unheard(mut command: Command) -> (Option<i32>, String) {
    let (_, writer) = io::pipe().unwrap();
    let output = command.stdin(Stdio::null()).stdout(writer).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn each_is_quiet_on_a_closed_pipe() {
    let world = in_use();
    let check = |example: &[String]| {
        let (code, stderr) = unheard(interlinked(&world, &[], example));
        let is_quiet = !stderr.contains("Broken pipe") && !stderr.contains("panicked");
        assert!(is_quiet && matches!(code, Some(0..=3)), "{example:?}: {code:?} {stderr}");
    };
    for line in ["--help", "logs --follow", "status --watch", "watch", "trace export"] {
        check(&words(line));
    }
    each_example(&world, check);

    let greeting = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;
    world.write("~/greeting", format!("{greeting}\n"));
    let mut client = world.command("sh");
    client.args(["-c", "interlinked mcp serve < ~/greeting"]);
    assert_eq!(unheard(client), (Some(0), String::new()));
}

#[test]
fn a_closed_pipe_neither_stops_a_change_nor_hides_a_failure() {
    let world = in_use();
    let run = |line| unheard(interlinked(&world, &[], &words(line))).0;
    assert_eq!(run("harness test 'rm -rf ~'"), Some(1));
    world.write("src/app.ts", "edited\n");
    assert_eq!(run("rewind"), Some(1), "nobody agreed to it");
    assert_eq!(run("reset --force"), Some(0));
    assert!(!world.path(".claude/settings.local.json").exists());
}

#[test]
fn wrong_arguments_exit_2_and_are_json_under_json() {
    let world = world();
    let text = world.run("interlinked logs --limit many", "");
    assert!(text.code == Some(2) && text.stderr.contains("try '--help'"), "{text}");
    for (line, cause) in [("logs --limit many", "'many'"), ("data", "command"), ("lgos", "'lgos'")]
    {
        let run = world.run(&format!("interlinked {line} --json"), "");
        let error: Value = serde_json::from_str(&run.stderr).unwrap();
        assert!(run.code == Some(2) && error["error"].as_str().unwrap().contains(cause), "{run}");
    }
}

#[test]
fn json_holds_no_character_that_a_terminal_would_obey() {
    let world = world();
    let created = world.run("interlinked --json checkpoint 'a\u{202e}b'", "");
    assert!(created.stdout.is_ascii() && created.json()["message"] == "a\u{202e}b", "{created}");
    let failed = world.run("interlinked --json rules show 'a\u{202e}b'", "");
    let error: Value = serde_json::from_str(&failed.stderr).unwrap();
    assert!(failed.stderr.is_ascii() && error["error"] == "there is no rule a\u{202e}b");
}

#[test]
fn flags_before_a_subcommand_are_not_dropped_in_silence() {
    let world = world();
    for line in ["metrics --limit 1 functions", "tasks --limit 1 list", "checkpoint --agent a list"]
    {
        let run = world.run(&format!("interlinked {line}"), "");
        assert!(run.code == Some(1) && run.stderr.contains("after the subcommand"), "{run}");
    }
}

#[test]
fn a_duration_takes_a_unit_or_is_a_bare_number() {
    let parses = |line: &str| help::bare().try_get_matches_from(words(line)).is_ok();
    for flag in ["harness start --idle-timeout", "tests e2e run --timeout", "watch --interval"] {
        for (value, is_valid) in [("90", true), ("500ms", true), ("1.5m", true), ("soon", false)] {
            assert_eq!(parses(&format!("interlinked {flag} {value}")), is_valid, "{flag} {value}");
        }
    }
}

/// What a line of `sh` puts on a terminal that is both its stdout and its stderr.
fn on_screen(world: &World, line: &str) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let terminal = ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
    // Held open, since closing the last descriptor may discard what is unread.
    let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY;
    let _held = rustix::fs::open(&terminal, flags, rustix::fs::Mode::empty()).unwrap();
    world.sh(&format!("export TERM=xterm; {{ {line}; printf '\\a'; }} >{terminal} 2>&1"));
    let bytes = io::BufReader::new(std::fs::File::from(screen)).bytes().map(Result::unwrap);
    String::from_utf8(bytes.take_while(|byte| *byte != 7).collect()).unwrap()
}

#[test]
fn no_color_takes_the_colour_out_of_help_and_errors() {
    let world = world();
    for line in ["interlinked --help", "interlinked help allow", "interlinked lgos"] {
        assert!(on_screen(&world, line).contains('\x1b'), "{line}");
        assert!(!on_screen(&world, &format!("NO_COLOR=1 {line}")).contains('\x1b'), "{line}");
    }
}

#[test]
fn long_work_shows_progress_only_on_a_terminal() {
    let world = world();
    world.write("~/../bin/gh", "#!/bin/sh\nsleep 2.5\necho '[]'\n");
    world.sh("chmod +x ~/../bin/gh");
    let screen = on_screen(&world, "interlinked ci-status");
    assert!(screen.contains("Asking GitHub... "), "{screen:?}");
    assert!(screen.ends_with("\x1b[2KNo workflow has run.\r\n"), "{screen:?}");
    assert_eq!(world.run("interlinked ci-status", "").stderr, "");
}

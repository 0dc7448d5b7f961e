//! The installed command, while the hook program is broken.

use insta::assert_snapshot;
use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

use crate::install_support::*;
use crate::support::{bash, payload, world};

/// Each leaves the program `$h` broken, and its input unread.
const BREAKAGES: &[&str] = &[
    "true",
    "touch $h && chmod +x $h",
    "echo 'exit 80' > $h",
    "mkdir $h",
    "echo 'not ( a program' > $h && chmod +x $h",
    r"printf '\177ELF\0\377\0\1' > $h && chmod +x $h",
    "script 'echo junk; exit 3'",
    "script 'kill -9 $$'",
    "script 'exit 0'",
    "script 'exit 1'",
    "script 'exit 2'",
    "script 'exit 81'",
    "script 'exit 83'",
];
const AFTER_READING: &[&str] = &["script 'cat >/dev/null; kill -9 $$'", "script 'cat; exit 0'"];
const MARKER: &str = ".interlinked/guard-disabled.local.json";

#[derive(Debug, PartialEq, Clone, Copy)]
enum Outcome {
    Runs,
    Denied,
}
use Outcome::*;

struct Broken {
    world: World,
    shell: &'static str,
}

impl Broken {
    fn new(shell: &'static str) -> Self {
        let broken = Self { world: enabled(), shell };
        broken.by("true");
        broken
    }

    fn by(&self, breakage: &str) {
        let script = r#"script() { printf '#!/bin/sh\n%s\n' "$1" > $h && chmod +x $h; }"#;
        self.world.sh(&format!("h=~/../bin/interlinked-hook; rm -rf $h; {script}; {breakage}"));
    }

    /// Starts in a subfolder, as a hook does after the agent's `cd`.
    fn send(&self, settings: &str, event: &str, payload: &str) -> Run {
        let mut shell = self.world.command(self.shell);
        shell.args(["-c", &command(&self.world, settings, event)]);
        shell.current_dir(self.world.path("src")).env("CLAUDE_PROJECT_DIR", &self.world.project);
        Run::of(&mut shell, payload.as_bytes())
    }

    /// What the client makes of the answer, for a compact, a pretty and a reordered payload.
    #[track_caller]
    fn outcome(&self, settings: &str, fields: Value) -> Outcome {
        let compact = payload(&self.world, "PreToolUse", fields);
        let mut value: Value = serde_json::from_str(&compact).unwrap();
        let pretty = format!("{value:#}\n");
        value.sort_all_objects();
        let outcomes = [compact, pretty, value.to_string()].map(|payload| {
            let run = self.send(settings, "PreToolUse", &payload);
            assert_eq!(run.code, Some(0), "{run}");
            if run.stdout.is_empty() {
                return Runs;
            }
            assert_eq!(run.json()["hookSpecificOutput"]["permissionDecision"], "deny");
            assert!(run.stdout.contains(REFRESH) && run.stderr.contains(REFRESH));
            Denied
        });
        assert_eq!(outcomes, [outcomes[0]; 3]);
        outcomes[0]
    }
}

fn tool(name: &str, input: Value) -> Value {
    json!({ "tool_name": name, "tool_input": input })
}

fn read() -> Value {
    tool("Read", json!({ "file_path": "a \"command\": é" }))
}

fn write() -> Value {
    tool("Write", json!({ "file_path": "a", "content": "b" }))
}

fn writes_stop_and_reads_go_on(shell: &'static str) {
    let broken = Broken::new(shell);
    for breakage in BREAKAGES.iter().chain(AFTER_READING) {
        broken.by(breakage);
        let unread = if BREAKAGES.contains(breakage) { Runs } else { Denied };
        assert_eq!(broken.outcome(CLAUDE_LOCAL, write()), Denied, "{breakage}");
        assert_eq!(broken.outcome(CLAUDE_LOCAL, read()), unread, "{breakage}");
        assert_eq!(broken.outcome(CODEX_HOOKS, bash("cat a")), Denied, "{breakage}");
        assert_eq!(broken.outcome(CODEX_HOOKS, bash(REFRESH)), unread, "{breakage}");
        for (event, code) in [("Stop", 1), ("WorktreeCreate", 2)] {
            let run = broken.send(CLAUDE_LOCAL, event, "{}");
            assert_eq!((run.code, run.stdout.as_str()), (Some(code), ""), "{breakage}");
        }
    }
}

fn only_the_exact_recovery_commands_run(shell: &'static str) {
    let broken = Broken::new(shell);
    let recovery = "disable,doctor,doctor --json,harness status,harness status --json,\
        harness start,harness restart,harness restart --verbose --json,\
        install-hooks --refresh --preserve-mode";
    for command in recovery.split(',').map(|rest| format!("interlinked {rest}")) {
        assert_eq!(broken.outcome(CLAUDE_LOCAL, bash(&command)), Runs, "{command}");
    }
    let doctor = "interlinked doctor";
    let suffixes =
        [" --fix", "; rm a", " | sh", " && x", "\nrm a", " > a", "\"; x", "\\", "s", " "];
    let prefixes = ["sudo ", "./", "x", "A=b ", "rm a\n", "echo \"command\":\""];
    let others = ["interlinked disable --uninstall", "interlinked install-hooks", "interlinked"];
    let commands = suffixes.map(|suffix| format!("{doctor}{suffix}")).into_iter();
    let commands = commands.chain(prefixes.map(|prefix| format!("{prefix}{doctor}")));
    let disguised = [
        tool("mcp__box__run", json!({ "command": doctor })),
        tool("mcp__box__run", bash(doctor)),
        tool("mcp__box__run", json!({ "tool_name": "Read" })),
        tool("mcp__box__Read", json!({})),
        tool("Reader", json!({})),
        tool("Write", json!({ "content": bash(doctor).to_string() })),
        tool("apply_patch", json!({ "command": doctor })),
        tool("Bash", json!({ "command": "rm a", "description": doctor })),
        tool("Bash", json!({ "command": ["rm", "a"], "more": { "command": doctor } })),
        json!({}),
    ];
    for fields in commands.chain(others.map(Into::into)).map(|c| bash(&c)).chain(disguised) {
        assert_eq!(broken.outcome(CLAUDE_LOCAL, fields.clone()), Denied, "{fields}");
    }
    assert_eq!(broken.outcome(CODEX_HOOKS, read()), Denied);
    assert_eq!(broken.outcome(CODEX_HOOKS, tool("view_image", json!({ "path": "a" }))), Runs);
    assert!(broken.send(CLAUDE_LOCAL, "PreToolUse", "").stdout.contains("deny"));
}

fn a_valid_marker_is_honoured(shell: &'static str) {
    let broken = Broken::new(shell);
    let world = &broken.world;
    world.sh(r#"interlinked disable --reason 'é, "expires_at":"2001-01-01T" \'"#);
    assert_eq!(broken.outcome(CODEX_HOOKS, write()), Runs);
    assert_eq!(broken.send(CLAUDE_LOCAL, "Stop", "{}").code, Some(0));
    for (marker, outcome) in [
        (r#"{"disabled":true,"expires_at":"2999-01-01T00:00:00.000Z"}"#, Runs),
        ("{\r\n\t\"expires_at\": null,\r\n\t\"disabled\": true\r\n}", Runs),
        (r#"{"disabled":true,"expires_at":"2021-01-01T00:00:00Z"}"#, Denied),
        (r#"{"disabled":true,"expires_at":"tomorrow"}"#, Denied),
        (r#"{"disabled":true,"expires_at":99999999999}"#, Denied),
        (r#"{"disabled":false,"reason":"\"disabled\":true"}"#, Denied),
        (r#"{"was":{"disabled":true}}"#, Denied),
        (r#"{"disabled":true,,oops}"#, Denied),
        (r#"{"disabled":true,"#, Denied),
        ("", Denied),
    ] {
        world.write(MARKER, marker);
        assert_eq!(broken.outcome(CLAUDE_LOCAL, write()), outcome, "{marker}");
    }
    world.write(".interlinked/guard-disabled.json", r#"{"disabled":true}"#);
    assert_eq!(broken.outcome(CLAUDE_LOCAL, write()), Runs);
    world.sh("git add .interlinked");
    assert_eq!(broken.outcome(CLAUDE_LOCAL, write()), Denied);
    world.sh("mv .interlinked real && ln -s real .interlinked && git add -A");
    assert_eq!(broken.outcome(CLAUDE_LOCAL, write()), Denied);
}

fn a_teammate_gets_a_notice(shell: &'static str) {
    let broken = Broken { world: enabled(), shell };
    let local = broken.world.read(CLAUDE_LOCAL);
    broken.world.sh(&format!("{ENABLE} --scope project && git add -A && git commit -qm hooks"));
    broken.by("true");
    for settings in [CLAUDE_TEAM, CODEX_HOOKS] {
        assert_eq!(broken.outcome(settings, write()), Denied);
    }
    broken.world.write(CLAUDE_LOCAL, local);
    broken.world.sh(&format!("git add -f {CLAUDE_LOCAL} && git clean -qfdx"));
    for settings in [CLAUDE_TEAM, CLAUDE_LOCAL, CODEX_HOOKS] {
        assert_eq!(broken.outcome(settings, write()), Runs);
        let start = broken.send(settings, "SessionStart", "{}");
        assert!(start.code == Some(1) && start.stderr.contains("run: interlinked enable"));
    }
}

fn any_path_works(shell: &'static str) {
    let broken = Broken { world: world(), shell };
    let folder = r#"~/"it's a \$(b) \`c\` \"é\" \\ %s;*""#;
    broken.world.sh(&format!("mkdir {folder} && mv ~/../bin/interlinked-hook {folder}"));
    for (scope, settings) in [("local", CLAUDE_LOCAL), ("project", CLAUDE_TEAM)] {
        let flags = format!("--runner claude --scope {scope} --binary {folder}/interlinked-hook");
        broken.world.sh(&format!("interlinked install-hooks {flags}"));
        assert_eq!(broken.outcome(settings, bash("ls")), Runs);
    }
    assert!(!broken.world.read(CLAUDE_TEAM).contains(broken.world.home.to_str().unwrap()));
}

macro_rules! under {
    ($($(#[$attribute:meta])* $shell:ident),*) => {$(
        mod $shell {
            under!(@tests [$(#[$attribute])*] $shell: writes_stop_and_reads_go_on
                only_the_exact_recovery_commands_run a_valid_marker_is_honoured
                a_teammate_gets_a_notice any_path_works);
        }
    )*};
    (@tests $attributes:tt $shell:ident: $($name:ident)*) => {
        $(under!(@test $attributes $shell $name);)*
    };
    (@test [$($attribute:tt)*] $shell:ident $name:ident) => {
        #[test]
        $($attribute)*
        fn $name() {
            super::$name(stringify!($shell));
        }
    };
}

// Claude Code runs hooks with /bin/sh, and Codex with the person's login shell.
under!(
    sh,
    bash,
    #[ignore = "needs dash"]
    dash,
    #[ignore = "needs zsh"]
    zsh
);

#[test]
fn a_permission_request_gets_its_own_envelope() {
    let broken = Broken::new("sh");
    let request = payload(&broken.world, "PermissionRequest", bash("touch a"));
    assert_snapshot!(broken.send(CODEX_HOOKS, "PermissionRequest", &request).stdout, @r#"{"hookSpecificOutput":{"decision":{"behavior":"deny","message":"interlinked: its hook is missing or broken, so only reads may run. Reinstall it, then run: interlinked install-hooks --refresh --preserve-mode"},"hookEventName":"PermissionRequest"}}"#);
}

/// Do not update this snapshot: Codex stops running a hook whose text has changed.
#[test]
fn the_line_is_frozen() {
    let world = enabled();
    let lines = [CLAUDE_LOCAL, CODEX_HOOKS].map(|file| {
        let hooks = read_json(&world, file)["hooks"].take();
        let line = |(event, groups): (&String, &Value)| {
            let mut handler = groups[0]["hooks"][0].clone();
            let command = handler.as_object_mut().unwrap().shift_remove("command").unwrap();
            format!("{file} {event} {handler}\n{}\n", world.scrub(command.as_str().unwrap()))
        };
        hooks.as_object().unwrap().iter().map(line).collect::<Vec<_>>().join("\n")
    });
    assert_snapshot!(lines.join("\n"));
}

//! Every kind of file that people save and we read, in each way that an editor may save it.

use std::fs;

use interlinked_testkit::World;

use crate::install_support::{CLAUDE_LOCAL, CODEX_CONFIG, enabled};
use crate::support::{without_checks, world};

struct Kind {
    file: &'static str,
    syntax: Syntax,
    /// It has an `é`, and as JSON it has its first member alone on its second line.
    text: &'static str,
    /// Reads the file, and undoes any edit that it makes.
    command: &'static str,
    /// What `command` prints only if it has understood `text`.
    shows: &'static str,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Syntax {
    Other,
    /// Another program's, in which the last of two equal keys counts.
    Json,
    OwnJson,
}

/// A way to save a text, the syntax from which on it applies, and the cause that must be named
/// if the result is not the clean one.
type Form = (fn(&str) -> Vec<u8>, Syntax, Option<&'static str>);

const FORMS: &[Form] = &[
    (|text| text.into(), Syntax::Other, None),
    (
        |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into(),
        Syntax::Other,
        None,
    ),
    (
        |text| text.replacen('\n', " // why\n/* and */\n", 1).replace("\n}", ",\n}").into(),
        Syntax::Json,
        None,
    ),
    (utf_16, Syntax::Other, Some("UTF-16")),
    (|text| text.chars().map(|c| c as u8).collect(), Syntax::Other, Some("as UTF-8")),
    (|text| text.replacen('"', "“", 1).into(), Syntax::Json, Some("line 2")),
    (first_member_twice, Syntax::OwnJson, Some("given twice")),
];

const SOURCE: (&str, &str) = ("src/café.js", "it.skip('adds', () => { expect(1).toBe(1); });\n");
const CONTEXT: &str = "interlinked context";
const VERIFY: &str = "interlinked verify --only skipped_tests";
const COVERAGE: &str = "interlinked metrics coverage status";

macro_rules! in_and_out {
    ($client:literal) => {
        concat!(
            "interlinked install-hooks --runner ",
            $client,
            " && cat \"$FILE\" && interlinked uninstall-hooks"
        )
    };
}

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    own(".interlinked/config.json", "{\n\"skip_paths\": [\"gén/**\"]\n}\n", CONTEXT, "gén/**"),
    own(".interlinked/config.local.json", "{\n\"agent_name\": \"René\"\n}\n", CONTEXT, "René"),
    own(".interlinked/check-policy.json", "{\n\"mode\": \"strict\",\n\"_\": \"é\"\n}\n", CONTEXT, "strict"),
    own(".interlinked/guard-rules.json",
        "{\n\"protected_files\": [{\"glob\": \"dépôt\", \"operations\": [\"Edit\"]}]\n}\n", CONTEXT, "dépôt"),
    own(".interlinked/distilled-rules.overrides.json", "{\n\"removed_groups\": [\"dépôt\"]\n}\n", CONTEXT, "dépôt"),
    own(".interlinked/guard-disabled.local.json", "{\n\"disabled\": true,\n\"reason\": \"démo\"\n}\n", CONTEXT, "hooks stand down"),
    own(".interlinked/data.config.json", "{\n\"keep_live_mb\": 37,\n\"_\": \"é\"\n}\n", "interlinked data configure", "37"),
    own(".interlinked/semantic.json", "{\n\"enabled\": false,\n\"exclude\": [\"gén\"]\n}\n", "interlinked semantic status", "switched off"),
    own(".interlinked/e2e-policy.json",
        "{\n\"projects\": [{\"id\": \"café\", \"scenarios\": [{\"id\": \"buy\", \"command\": \"true\", \"affects\": [\"src\"]}]}]\n}\n",
        "interlinked tests e2e status", "café/buy"),
    own(".interlinked/verify-suppressions.json", "{\n\"src/café.js\": {\"skipped_tests\": {}}\n}\n", VERIFY, "0 findings"),
    // Only the start of a program is looked at, and a whole one is slow to compress.
    own("~/policy.json", "{\n\"deniedPaths\": [\"/privé\"]\n}\n",
        "rm -rf ~/out; mkdir -p ~/lean; cp ../../../bin/interlinked ~/lean; head -c 64 ../../../bin/interlinked-hook >~/lean/interlinked-hook; \
         ~/lean/interlinked cowork package --policy ~/policy.json --output ~/out && cat ~/out/*/policy.json", "/privé"),
    json(CLAUDE_LOCAL, "{\n\"env\": {\"WHO\": \"René\"}\n}\n", in_and_out!("claude"), "--wrapped"),
    json(".cursor/hooks.json", "{\n\"hooks\": {\"stop\": [{\"command\": \"./vérifie\"}]}\n}\n", in_and_out!("cursor"), "--wrapped"),
    json("~/trace.json",
        "{\n\"format\": \"interlinked-trace\",\n\"version\": 1,\n\"spans\": [{\"trace_id\": \"s\", \"span_id\": \"1\", \
         \"name\": \"user_prompt\", \"timestamp\": \"2026-01-01T00:00:00Z\", \"attributes\": {\"summary\": \"café\"}}]\n}\n",
        "rm -f .interlinked/activity.jsonl; interlinked trace import ~/trace.json && interlinked trace export", "café"),
    other(CODEX_CONFIG, "features.apps = true # é\nfeatures.hooks = false\n", in_and_out!("codex"), "hooks = true"),
    other("~/.kimi-code/config.toml", "[[hooks]]\nevent = \"Stop\"\ncommand = \"./vérifie\"\n", in_and_out!("kimi"), "--wrapped"),
    other(".interlinked/findings-floor.ndjson",
        "{\"version\":1}\n{\"file\":\"src/café.js\",\"check\":\"skipped_tests\",\"severity\":\"warning\",\"text\":\"\",\
         \"message\":\"`adds` is skipped without a reason; run it, or say why not\"}\n", VERIFY, "1 held back"),
    other("~/vault/card.md", "# Identity\nYou are René.\n",
        "interlinked bootstrap use ~/vault && interlinked bootstrap", "# Identity\nYou are René.\n"),
    other("lcov.info", "SF:src/café.js\nDA:1,1\nDA:2,0\nend_of_record\n", COVERAGE, "1 of 2 lines"),
    other("coverage.xml",
        "<coverage>\n<class filename=\"src/café.js\"><line number=\"1\" hits=\"1\"/><line number=\"2\" hits=\"0\"/></class>\n</coverage>\n",
        COVERAGE, "1 of 2 lines"),
];

const fn own(file: Text, text: Text, command: Text, shows: Text) -> Kind {
    Kind { file, syntax: Syntax::OwnJson, text, command, shows }
}

const fn json(file: Text, text: Text, command: Text, shows: Text) -> Kind {
    Kind { syntax: Syntax::Json, ..own(file, text, command, shows) }
}

const fn other(file: Text, text: Text, command: Text, shows: Text) -> Kind {
    Kind { syntax: Syntax::Other, ..own(file, text, command, shows) }
}

type Text = &'static str;

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn first_member_twice(text: &str) -> Vec<u8> {
    let member = text.lines().nth(1).unwrap().trim_end_matches(',');
    text.replacen('\n', &format!("\n{member},\n"), 1).into()
}

/// Both streams, since a report names its problems on stdout.
fn said(world: &World, line: &str) -> String {
    world.run(line, "").to_string()
}

#[test]
fn each_form_of_each_file_is_understood_or_named() {
    for Kind { file, syntax, text, command, shows } in KINDS {
        let world = without_checks(world());
        world.write(SOURCE.0, SOURCE.1);
        let line = format!("FILE='{}'; {command}", world.path(file).display());
        let name = file.rsplit('/').next().unwrap();
        let try_with = |bytes: Vec<u8>| {
            world.write(file, &bytes);
            let said = said(&world, &line);
            assert_eq!(fs::read(world.path(file)).unwrap(), bytes, "{file} has changed: {said}");
            (said.clone(), format!("{file} as {}: {said}", bytes.escape_ascii()))
        };
        for (save, _, cause) in FORMS.iter().filter(|(_, from, _)| from <= syntax) {
            let (said, context) = try_with(save(text));
            match cause {
                None => assert!(said.starts_with("exit 0") && said.contains(shows), "{context}"),
                Some(cause) => assert!(said.contains(name) && said.contains(cause), "{context}"),
            }
        }
        // An empty file sets nothing, or is refused by name.
        let (empty, context) = try_with(Vec::new());
        fs::remove_file(world.path(file)).unwrap();
        let is_as_without = || empty.lines().next() == said(&world, &line).lines().next();
        assert!(
            empty.starts_with("exit 0") || empty.contains(name) || is_as_without(),
            "{context}"
        );
    }
}

#[test]
fn doctor_and_context_name_each_settings_file_that_cannot_be_used() {
    let world = enabled();
    let is_setting = |kind: &&Kind| kind.syntax == Syntax::OwnJson && !kind.file.starts_with('~');
    let kinds: Vec<_> = KINDS.iter().filter(is_setting).collect();
    kinds.iter().for_each(|kind| world.write(kind.file, utf_16(kind.text)));
    for said in ["interlinked doctor", CONTEXT].map(|line| said(&world, line)) {
        for Kind { file, .. } in &kinds {
            assert!(said.contains(&format!("{file}: it is UTF-16")), "{file}: {said}");
        }
    }
}

#[test]
fn installing_warns_of_rules_that_will_not_apply() {
    for (text, cause) in [("{\n\"rules\": [", "line 2"), (r#"{"mode": "firm"}"#, "firm")] {
        for line in ["enable --client claude", "install-hooks --client claude"] {
            let world = world();
            world.write(".interlinked/guard-rules.json", text);
            let said = said(&world, &format!("interlinked {line}"));
            let warning = said.lines().find(|it| it.contains("guard-rules.json"));
            assert!(said.starts_with("exit 0"), "{said}");
            assert!(warning.is_some_and(|it| it.contains(cause)), "{said}");
        }
    }
}

#[test]
fn a_slip_that_parses_is_named() {
    let rule = r#"{"rules": [{"id": "a", "tool_match": ["*"], "action": "block", "patterns": [{"regex": "\bseed"}]}]}"#;
    let scenario = r#"{"id": "b", "command": "true", "affects": ["src\\**"]}"#;
    let policy = format!(r#"{{"projects": [{{"id": "a", "scenarios": [{scenario}]}}]}}"#);
    let slips = [
        ("guard-rules.json", rule, "is a backspace"),
        ("config.json", r#"{"skip_paths": ["src\\old"]}"#, "has a backslash"),
        ("verify-suppressions.json", r#"{"src\\*.js": {"skipped_tests": {}}}"#, "has a backslash"),
        ("e2e-policy.json", &policy, "has a backslash"),
        ("data.config.json", r#"{"keep_live_mb": "8"}"#, "keep_live_mb: invalid type"),
        ("semantic.json", r#"{"exlude": []}"#, "did you mean `exclude`"),
        ("guard-disabled.local.json", r#"{"disabled": true, "expires": "1h"}"#, "`expires_at`"),
        ("config.local.json.txt", "{}", "rename it to config.local.json"),
        ("check_policy.jsonc", "{}", "rename it to check-policy.json"),
    ];
    let world = world();
    slips.iter().for_each(|(name, text, _)| world.write(&format!(".interlinked/{name}"), text));
    let said = world.sh(CONTEXT);
    for (name, _, cause) in slips {
        assert!(said.lines().any(|it| it.contains(name) && it.contains(cause)), "{name}: {said}");
    }
}

#[test]
fn a_setting_that_cannot_be_read_does_not_pass_for_none() {
    let world = enabled();
    world.write("~/.codex/config.toml", utf_16("[features]\nhooks = false\n"));
    assert!(
        said(&world, "interlinked doctor").contains("config.toml cannot be parsed: it is UTF-16")
    );
    world
        .write(".interlinked/config.local.json", utf_16(r#"{"server_url": "http://127.0.0.1:9"}"#));
    let tasks = said(&world, "interlinked tasks list");
    assert!(tasks.starts_with("exit 1") && tasks.contains("UTF-16"), "{tasks}");
}

#[test]
fn an_edit_keeps_all_that_it_is_not_about() {
    let floor =
        "{\"version\":1,\"written_by\":\"interlinked adopt\"}\n{\"adopted\":\"syntax_error\"}\n";
    for (file, text, command, added) in [
        (
            "data.config.json",
            "// é\n{\n\t\"auto_index\": true\n}\n",
            "data configure --keep-live-mb 9",
            "_mb\": 9",
        ),
        ("check-policy.json", "{\n\t\"_\": \"é\", // why\n}\n", "mode strict --force", "strict"),
        ("findings-floor.ndjson", floor, "adopt --add skipped_tests", "skipped_tests"),
    ] {
        let (world, file) = (world(), format!(".interlinked/{file}"));
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        world.write(SOURCE.0, SOURCE.1);
        world.write("kept", &text);
        world.sh(&format!("mkdir -p .interlinked && ln -s \"$PWD/kept\" {file}"));
        world.sh(&format!("interlinked {command}"));
        let after = world.read("kept");
        let mut written = after.chars();
        assert!(
            text.chars().all(|c| written.any(|it| it == c)) && after.contains(added),
            "{after}"
        );
        assert_eq!(after.matches('\n').count(), after.matches("\r\n").count(), "{after}");
    }
}

#[test]
fn our_lines_in_gits_files_are_found_after_an_editor_has_saved_them() {
    let saves: [fn(&str) -> Vec<u8>; 2] =
        [|text| text.replace('\n', "\r\n").into(), |text| text.chars().map(|c| c as u8).collect()];
    for (file, text, install, uninstall) in [
        (
            ".git/info/exclude",
            "# café\n*.swp\n",
            "install-hooks --runner claude",
            "uninstall-hooks",
        ),
        (".git/hooks/pre-commit", "#!/bin/sh\necho café\n", "guard install", "guard uninstall"),
    ] {
        for (save, is_installed_again) in saves.into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let world = world();
            world.write(file, text);
            world.sh(&format!("chmod +x {file} && interlinked {install}"));
            world.write(file, save(&world.read(file)));
            if is_installed_again {
                world.sh(&format!("interlinked {install}"));
            }
            world.sh(&format!("interlinked {uninstall}"));
            let left = fs::read(world.path(file)).unwrap();
            assert_eq!(left.escape_ascii().to_string(), save(text).escape_ascii().to_string());
        }
    }
}

//! What keeps each client from running hooks that are installed. The files are as the clients
//! write them.

use interlinked_clients::bridge;
use interlinked_testkit::World;

use super::{checks, names};
use crate::install_support::*;
use crate::support::world;

/// With `%` for the project.
const TRUST: [(&str, &str, &str); 4] = [
    ("gemini", "~/.gemini/trustedFolders.json", r#"{"%": "TRUST_FOLDER"}"#),
    ("copilot", "~/.copilot/config.json", "// Managed.\n{\"trustedFolders\": [\"%\"]}"),
    ("grok", "~/.grok/trusted_folders.toml", "[folders.\"%\"]\ntrusted = true\ndecided_at = 1\n"),
    ("pi", "~/.pi/agent/trust.json", r#"{"%": true}"#),
];

/// `%` is the project, and `^` the folder above it.
fn write(world: &World, file: &str, text: &str) {
    let (project, above) = (&world.project, world.project.parent().unwrap());
    let text = text.replace('%', project.to_str().unwrap()).replace('^', above.to_str().unwrap());
    world.write(file, text);
}

fn trusted(client: &str) -> World {
    let world = world();
    if let Some((_, file, text)) = TRUST.iter().find(|(name, ..)| *name == client) {
        write(&world, file, text);
    }
    world.sh(&format!("interlinked install-hooks --runner {client}"));
    assert_eq!(names(&world, "fail"), "", "{client}");
    world
}

#[test]
fn fails_until_the_client_trusts_the_folder_by_its_own_rules() {
    let others = [
        ("gemini", r#"{"^": "TRUST_FOLDER"}"#, true),
        ("gemini", r#"{"^/sibling": "TRUST_PARENT"}"#, true),
        ("gemini", r#"{"%": "DO_NOT_TRUST", "^": "TRUST_FOLDER"}"#, false),
        ("gemini", r#"{"%-old": "TRUST_FOLDER"}"#, false),
        ("copilot", r#"{"trustedFolders": ["^"]}"#, true),
        ("copilot", r#"{"trustedFolders": ["%/src", ""]}"#, false),
        ("grok", "[folders.\"^\"]\ntrusted = true", false),
        ("grok", "[folders.\"%\"]\ntrusted = false", false),
        ("pi", r#"{"^": true, "%": null}"#, true),
        ("pi", r#"{"^": true, "%": false}"#, false),
    ];
    for (client, file, _) in TRUST {
        let world = trusted(client);
        let own = others.iter().filter(|(name, ..)| *name == client);
        for (text, is_trusted) in own.map(|(_, text, is)| (*text, *is)).chain([("{", false)]) {
            write(&world, file, text);
            let expected = if is_trusted { "" } else { "project-trust" };
            assert_eq!(names(&world, "fail"), expected, "{client} {text}");
        }
        assert!(world.sh("interlinked status --short").starts_with("NOT in force"));
        let report = world.sh(&format!("interlinked enable --client {client} --scope user"));
        let still_needs_it = client == "gemini";
        assert_eq!(report.contains("until you trust this project"), still_needs_it, "{report}");
    }
}

#[test]
fn finds_each_switch_and_each_file_that_would_be_dropped() {
    let set =
        |file: &str, text: &str| format!("mkdir -p $(dirname {file}); echo '{text}' > {file}");
    let edit = |file: &str, from: &str, to: &str| {
        format!("text=$(sed '{from}s/{to}/' {file}); printf '%s\\n' \"$text\" > {file}")
    };
    let first = |file: &str, member: &str| edit(file, "1", &format!("{{/{{{member},"));
    let kimi = |lines: &str| format!("printf '[[hooks]]\\n{lines}' >> ~/.kimi-code/config.toml");
    let off = r#"{"disableAllHooks": true}"#;
    let cases = [
        ("gemini", first(".gemini/settings.json", r#""hooksConfig":{"enabled":false}"#), "switch"),
        (
            "gemini",
            set("~/.gemini/settings.json", r#"{"hooksConfig":{"disabled":["interlinked"]}}"#),
            "switch",
        ),
        ("gemini", "echo '// note' >> .gemini/settings.json".into(), ""),
        ("copilot", set(".github/copilot/settings.json", off), "switch"),
        ("copilot", set(CLAUDE_LOCAL, off), "switch"),
        ("copilot", first(".github/hooks/interlinked.json", r#""disableAllHooks":true"#), "switch"),
        ("copilot", "echo '// note' >> .github/hooks/interlinked.json".into(), "settings"),
        ("droid", set("~/.factory/hooks.json", r#"{"hooksDisabled":true}"#), "switch"),
        ("droid", set("~/.factory/settings.json", r#"{"hooks":{"hooksDisabled":true}}"#), "switch"),
        ("droid", edit(".factory/hooks.json", "$", "}/,}"), "settings"),
        (
            "droid",
            edit(".factory/hooks.json", r#"/"Stop"/"#, r#"\[/[{"hooks":[{"type":"new"}]},"#),
            "settings",
        ),
        ("grok", set("~/.grok/requirements.toml", "allow_managed_hooks_only = true"), "switch"),
        (
            "grok",
            set("~/.grok/disabled-hooks", "project/interlinked:pre_tool_use[0].hooks[0]"),
            "switch",
        ),
        ("grok", set("~/.grok/disabled-hooks", "project/lint:pre_tool_use[0].hooks[0]"), ""),
        ("kimi", kimi(r#"event = "Stop"\ncommand = "x"\ntimeout = 600"#), ""),
        ("kimi", kimi(r#"event = "Stop"\ncommand = "x"\ntimeout = 601"#), "settings"),
        ("kimi", kimi(r#"event = "Stop"\ncommand = "x"\nfailClosed = true"#), "settings"),
        ("kimi", kimi(r#"event = "Later"\ncommand = "x""#), "settings"),
        ("antigravity", edit(".agents/hooks.json", "2", r#"{/{"enabled":false,"#), "switch"),
    ];
    for (client, spoil, failing) in cases {
        let world = trusted(client);
        world.sh(&spoil);
        assert_eq!(names(&world, "fail"), failing, "{spoil}");
    }
    let pure = trusted("opencode").run("OPENCODE_PURE=1 interlinked doctor", "");
    assert!(pure.code == Some(1) && pure.stdout.contains("unset OPENCODE_PURE"), "{pure}");
}

#[test]
fn a_stronger_file_switches_hooks_back_on() {
    let world = trusted("copilot");
    world.write(CLAUDE_LOCAL, r#"{"disableAllHooks": true}"#);
    world.write(".github/copilot/settings.json", r#"{"disableAllHooks": false}"#);
    assert_eq!(names(&world, "fail"), "");
}

#[test]
fn a_bridge_is_rewritten_only_when_it_is_missing_or_from_another_release() {
    const BRIDGE: &str = ".pi/extensions/interlinked.js";
    let world = trusted("pi");
    let current = world.read(BRIDGE);
    let bridge::Reading::Intact(handlers) = bridge::read(current.as_bytes()) else { panic!() };
    let handlers: Vec<_> = handlers.iter().map(|(event, h)| (event.as_str(), h.clone())).collect();
    world.write(BRIDGE, bridge::render("import { call } from \"./hook.js\";\n", &handlers));
    for message in ["is from another release", "missing: "] {
        assert!(checks(&world, "fail")[0]["message"].as_str().unwrap().contains(message));
        world.sh("interlinked doctor --fix");
        assert_eq!(world.read(BRIDGE), current);
        world.sh(&format!("rm {BRIDGE}"));
    }
    for theirs in [current + "// mine\n", "export default () => {}\n".into()] {
        world.write(BRIDGE, theirs);
        let run = leaves_no_trace(&world, || world.run("interlinked doctor --fix", ""));
        assert!(run.stdout.contains(&format!("fix: move {BRIDGE} away, then run `{REFRESH}`")));
        world.sh(&format!("mv {BRIDGE} ~/ && {REFRESH} && interlinked doctor"));
    }
}

#[test]
fn its_command_mends_a_missing_version_and_hooks_below_the_top() {
    let mut world = trusted("cursor");
    let mend = |world: &World, name: &str| {
        let [failed] = &checks(world, "fail")[..] else { panic!("only {name} must fail") };
        assert_eq!(failed["name"], name);
        world.sh(failed["fix"].as_str().unwrap());
        assert_eq!(names(world, "fail"), "");
    };
    edit_json(&world, ".cursor/hooks.json", |file| {
        drop(file.as_object_mut().unwrap().remove("version"))
    });
    mend(&world, "entries");

    world.project = world.path("src");
    world.sh("mkdir .interlinked && ! interlinked enable --client grok");
    mend(&world, "location");
}

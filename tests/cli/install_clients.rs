//! The installer, on each client's own kind of settings.

use insta::assert_snapshot;
use interlinked_clients::{CLIENTS, Client, Format, KIMI, sample};
use interlinked_model::text::sha256_hex;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::clients_support::*;
use crate::install_support::*;
use crate::support::world;

const KIMI_CONFIG: &str = "~/.kimi-code/config.toml";
const UNINSTALL: &str = "interlinked uninstall-hooks";

fn install_all(scope: &str) -> String {
    let names: Vec<_> = CLIENTS.iter().map(|client| client.short_name).collect();
    format!("interlinked enable --scope {scope} --client {}", names.join(","))
}

/// Gives each client's usual files a setting and a hook of the person's own.
fn furnish(world: &World) {
    for (client, file) in CLIENTS.iter().flat_map(|it| it.files.iter().map(move |f| (it, f))) {
        let hook = &client.hooks[0];
        let events = json!({ hook.event: [(client.element)(hook, "./mine é".into())] });
        let text = match file.format {
            _ if file.choice != interlinked_clients::Choice::Usual => continue,
            Format::Json { under: Some(name), .. } => format!("{:#}", json!({ name: events })),
            Format::Json { under: None, .. } => events.to_string(),
            Format::Toml => "# mine\n[[hooks]]\nevent='Stop'\ncommand='./mine'\n[x]\ny=1".into(),
            Format::Bridge(_) => continue,
        };
        let path = client.locate(file, &world.project, &world.home, |_| None);
        world.write(path.to_str().unwrap(), text.replace("  ", "\t").replace('\n', "\r\n"));
    }
}

#[test]
fn installing_and_uninstalling_every_client_leaves_every_file_as_it_was() {
    for (scope, is_furnished) in
        [("local", false), ("local", true), ("user", false), ("user", true)]
    {
        let world = world();
        is_furnished.then(|| furnish(&world));
        leaves_no_trace(&world, || {
            world.sh(&install_all(scope));
            let again = leaves_no_trace(&world, || world.sh(REFRESH));
            assert_eq!(again.matches(" unchanged in ").count(), CLIENTS.len(), "{again}");
            world.sh(UNINSTALL);
        });
    }
}

#[test]
fn a_file_that_was_edited_since_loses_only_our_entries() {
    let world = world();
    furnish(&world);
    let paths = CLIENTS.iter().map(|client| &client.files[0]).zip(CLIENTS);
    let paths = paths.filter(|(file, _)| !matches!(file.format, Format::Bridge(_)));
    let paths: Vec<_> =
        paths.map(|(file, it)| it.locate(file, &world.project, &world.home, |_| None)).collect();
    let read = |path| std::fs::read_to_string(path).unwrap();
    let before: Vec<_> = paths.iter().map(read).collect();
    world.sh(&install_all("local"));
    paths
        .iter()
        .for_each(|path| std::fs::write(path, read(path).replace("./mine", "./new")).unwrap());
    world.sh(UNINSTALL);
    let bare =
        |text: &str| text.split_whitespace().collect::<String>().replace(r#","version":1"#, "");
    for (path, before) in paths.iter().zip(before) {
        assert_eq!(bare(&read(path)), bare(&before.replace("./mine", "./new")));
    }
}

#[test]
fn takes_over_the_typescript_tools_entries_in_every_shape() {
    let world = world();
    let run = |runner: &str| format!("node /opt/dist/hook-entry.js --runner {runner} --event x");
    let group = |runner| json!({ "matcher": "*", "hooks": [{ "command": run(runner) }] });
    let mine = json!({ "type": "command", "bash": "./mine" });
    let copilot = json!({ "preToolUse": [{ "bash": run("copilot-cli") }, mine] });
    let cursor = json!({ "beforeShellExecution": [{ "command": run("cursor") }] });
    for (file, settings) in [
        (".github/hooks/hooks.json", json!({ "version": 1, "hooks": copilot })),
        (".cursor/hooks.json", json!({ "version": 1, "hooks": cursor })),
        (".gemini/settings.json", json!({ "hooks": { "BeforeTool": [group("gemini-cli")] } })),
        (".factory/hooks.json", json!({ "hooks": { "PreToolUse": [group("factory-droid")] } })),
        (".agents/hooks.json", json!({ "guard": { "PreToolUse": [group("antigravity")] } })),
        ("crush.json", json!({ "hooks": { "PreToolUse": [{ "command": run("crush") }] } })),
    ] {
        world.write(file, format!("{settings:#}"));
    }
    let (bridge, source) = (".pi/extensions/interlinked.js", "// runs hook-entry.js\n");
    world.write(bridge, source);
    let row = |runner: &str, file: &str| {
        json!({
            "runner": runner, "scope": "project", "settings_path": world.path(file),
            "added_paths": [], "binary_path": "/opt/dist/hook-entry.js", "schema_version": "1",
            "installed_at": "2026-03-04T09:15:02.120Z",
            "artifact_sha256": sha256_hex(source.as_bytes()),
        })
    };
    let entries = [row("pi", bridge), row("copilot-cli", ".github/hooks/hooks.json")];
    world.write(MANIFEST, json!({ "schema_version": "1", "entries": entries }).to_string());

    let line =
        "interlinked enable --json --client copilot,cursor,gemini,droid,antigravity,crush,pi";
    let report = world.run(line, "").json();
    let clients = report["clients"].as_array().unwrap();
    assert!(report["ok"] == true && clients.iter().all(|it| it["took_over"] == true), "{report}");
    assert_eq!(world.run("grep -rl hook-entry .", "").stdout, "");
    assert_eq!(read_json(&world, ".github/hooks/hooks.json")["hooks"]["preToolUse"], json!([mine]));
}

#[test]
fn a_foreign_or_edited_bridge_is_never_overwritten_or_removed() {
    for (name, file) in
        [("opencode", ".opencode/plugins/interlinked.ts"), ("pi", ".pi/extensions/interlinked.js")]
    {
        let (world, install) = (world(), format!("interlinked enable --client {name}"));
        world.write(file, "export default () => {}\n");
        assert!(refused(&world, &install).contains("was not written by interlinked"));
        leaves_no_trace(&world, || world.sh(UNINSTALL));

        world.sh(&format!("rm {file} && {install}"));
        world.write(file, world.read(file).replace('\n', "\r\n"));
        leaves_no_trace(&world, || world.sh(REFRESH));

        let edited = world.read(file) + "// mine\n";
        world.write(file, &edited);
        assert!(refused(&world, REFRESH).contains("has been edited"));
        assert!(world.sh(UNINSTALL).contains(&format!("{file} has been edited, so it stays")));
        assert_eq!(world.read(file), edited);
    }
}

#[test]
fn kimi_is_announced_and_silent_where_it_is_not_enabled() {
    let world = world();
    let run = world.run("interlinked enable --client kimi --scope project", "");
    assert_snapshot!(run.stderr, @"warning: Kimi Code has only user-level hooks, so they go in ~/.kimi-code/config.toml. They do nothing in a project that is not enabled for it.");
    assert!(shell_refusal(&world, &KIMI, "rm -rf ~").is_some());

    world.sh("git init -q ../plain && git init -q ../other");
    world.sh("cd ../other && interlinked enable --client claude");
    for breakage in ["true", "rm ~/../bin/interlinked-hook"] {
        world.sh(breakage);
        for folder in ["~/code/plain", "~/code/other", "~/Documents"] {
            let (_, call) = sample::shell_call(&KIMI, "s", &world.path(folder), "rm -rf ~");
            for (hook, input) in KIMI.hooks.iter().zip([call.to_string(), "[".into()]) {
                let line = format!("cd {folder};{}", installed_line(&world, &KIMI, hook));
                let run = leaves_no_trace(&world, || world.run(&line, input));
                assert_eq!(run.to_string(), "exit 0\n", "{folder}");
            }
        }
    }
}

#[test]
fn the_last_project_to_leave_takes_the_shared_entries_along() {
    let clients = "--scope user --client kimi,claude,codex,pi,droid";
    for (first, second) in [("shop", "blog"), ("blog", "shop")] {
        let world = world();
        world.sh("git init -q ../blog");
        world.write(KIMI_CONFIG, "default_model = 'k' # no line end");
        world.write("~/.codex/config.toml", "[features]\nhooks = false\n");
        leaves_no_trace(&world, || {
            world.sh(&format!("interlinked enable {clients}"));
            world.sh(&format!("cd ../blog && interlinked enable {clients}"));
            let said = world.sh(&format!("cd ../{first} && {UNINSTALL}"));
            assert!(said.contains(&format!("in your home stay, for ~/code/{second}")), "{said}");
            let again = world.sh(&format!("cd ../{second} && {REFRESH}"));
            assert_eq!(again.matches(" unchanged in ").count(), 5, "{again}");
            world.sh(&format!("cd ../{second} && {UNINSTALL}"));
        });
    }
}

#[test]
fn kimis_config_as_people_write_it() {
    let mine = "{ event = 'Stop', command = './mine' }";
    let key = format!("sk-{}", "a1B2c3D4".repeat(6));
    for config in [
        "hooks = []\n[a]\nb = 1\n".into(),
        format!("\u{feff}hooks = [ # mine\r\n  {mine},\r\n]\r\n"),
        "note = '''\n[[hooks]]\n'''\n# [[hooks]]".into(),
        format!("[providers.moonshot]\napi_key = \"{key}\"\n"),
    ] {
        let world = world();
        world.write(KIMI_CONFIG, &config);
        assert!(!world.sh("interlinked enable --client kimi --dry-run").contains(&key));
        enable(&world, &[&KIMI]);
        world.write(KIMI_CONFIG, world.read(KIMI_CONFIG) + "\n# later\n");
        world.sh(UNINSTALL);
        let words = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(words(&world.read(KIMI_CONFIG)), words(&config) + "#later");
    }
    for (config, problem) in [("a = 1\nb = \n", "at line 2, column 5"), ("[hooks]\n", "a list")] {
        let world = world();
        world.write(KIMI_CONFIG, config);
        assert!(refused(&world, "interlinked enable --client kimi").contains(problem));
    }
}

fn file_of(world: &World, name: &str) -> String {
    let report = world.run(&format!("interlinked enable --json --client {name}"), "").json();
    let path = report["clients"][0]["settings_path"].as_str().unwrap_or_else(|| panic!("{report}"));
    path.strip_prefix(world.project.to_str().unwrap()).unwrap().into()
}

#[test]
fn our_entries_never_switch_off_the_persons_own() {
    let world = world();
    let mine =
        |event: &str| -> Value { json!({ event: [{ "hooks": [{ "command": "./mine" }] }] }) };
    assert_eq!(file_of(&world, "droid"), "/.factory/hooks.json");
    world.write(".factory/settings.json", json!({ "hooks": mine("Stop") }).to_string());
    assert_eq!(file_of(&world, "droid"), "/.factory/settings.json");
    assert!(!world.path(".factory/hooks.json").exists());
    world.write(".factory/hooks.json", mine("PreToolUse").to_string());
    assert!(refused(&world, REFRESH).contains("would switch off your Stop hooks"));
    world.sh(UNINSTALL);
    assert!(!world.read(".factory/settings.json").contains("interlinked"));

    assert_eq!(file_of(&world, "windsurf"), "/.windsurf/hooks.json");
    assert!(world.path(".devin/hooks.v1.json").exists(), "its successor comes along");
    world.write(".devin/hooks.json", r#"{"hooks":{"pre_read_code":[{"command":"./mine"}]}}"#);
    assert_eq!(file_of(&world, "windsurf"), "/.devin/hooks.json");
    assert!(!world.path(".windsurf").exists());
}

#[test]
fn variables_move_the_files_in_the_home() {
    for (name, variable, file) in [
        ("kimi", "KIMI_CODE_HOME", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/interlinked.ts"),
    ] {
        let (world, id) = (world(), Client::named(name).unwrap().id);
        leaves_no_trace(&world, || {
            let moved = format!("{variable}=~/moved interlinked");
            world.sh(&format!("{moved} enable --scope user --client {id}"));
            assert!(world.path(&format!("~/moved/{file}")).exists(), "{name}");
            world.sh(&format!("{moved} uninstall-hooks"));
        });
    }
}

use insta::assert_snapshot;
use interlinked_config::{Claim, Config, Mode};
use interlinked_project::{Project, stand_down};

use crate::{load, now, problems, project, world};

#[test]
fn without_files_the_guard_is_on_and_balanced() {
    let world = world(&[]);
    let config = load(&world);
    assert!(config.guard.enabled && config.problems.is_empty());
    assert_eq!(config.guard.mode, Mode::Balanced);
    assert_eq!(config.data_dir, world.path(".interlinked"));
    assert_eq!(config.text("sync_mode"), Some("realtime"));
}

#[test]
fn each_layer_overrides_the_one_before() {
    let world = world(&[
        ("config.json", r#"{"server_url": "https://team.example", "default_project": "shop"}"#),
        (
            "config.local.json",
            r#"{"version": 1.0, "agent_name": "wren", "data_dir": "~/logs", "workspace_id": "beside",
                "active_server": "lab", "servers": {"lab": {"server_url": "https://lab.example"}}}"#,
        ),
    ]);
    let config = load(&world);
    assert_eq!(config.text("server_url"), Some("https://lab.example"));
    assert_eq!(config.text("workspace_id"), Some("beside"));
    assert_eq!(config.text("default_project"), Some("shop"));
    assert_eq!(config.data_dir, world.path("~/logs"));

    let env = [
        ("INTERLINKED_SERVER_URL", "https://env.example"),
        ("INTERLINKED_DATA_DIR", "../data"),
        ("INTERLINKED_TOKEN", "alias"),
        ("INTERLINKED_SYNC_MODE", "often"),
    ];
    let config = Config::load(&Project::discover(&world.project, env.into_iter().collect()));
    assert_eq!(config.text("server_url"), Some("https://env.example"));
    assert_eq!(config.text("access_token"), Some("alias"));
    assert_eq!(config.data_dir, world.path("~/code/data"));
    assert_snapshot!(config.problems[0], @r#"INTERLINKED_SYNC_MODE: expected one of realtime, manual, local, found "often"; it is ignored"#);
}

#[test]
fn the_mode_comes_from_the_strongest_file_that_names_one() {
    let mode = |files: &[(&str, &str)]| {
        let world = world(&[]);
        for (stem, mode) in files {
            world.write(&format!(".interlinked/{stem}.json"), format!(r#"{{"mode": "{mode}"}}"#));
        }
        load(&world).guard.mode
    };
    assert_eq!(mode(&[("check-policy", "Strict")]), Mode::Strict);
    assert_eq!(mode(&[("check-policy", "strict"), ("guard-rules", "lenient")]), Mode::Lenient);
    assert_eq!(mode(&[("guard-rules", "lenient"), ("check-policy.local", "strict")]), Mode::Strict);
    assert_eq!(mode(&[("guard-rules", "strict"), ("check-policy.local", "custom")]), Mode::Strict);
}

#[test]
fn guard_mode_has_no_say_over_the_guard() {
    assert!(load(&world(&[("config.local.json", r#"{"guard_mode": "off"}"#)])).guard.enabled);
}

#[test]
fn every_fault_is_named_and_takes_nothing_else_along() {
    let world = world(&[
        ("check-policy.json", "[]"),
        ("check-policy.local.json", "{\n  \"mode\": \"lenient\"\n  \"version\": 1\n}"),
        (
            "config.json",
            r#"{"$schema": "x", "version": 2, "mode": "fast", "access_token": "t0ken", "harness": {},
                "server_url": "ftp://me:pw@host", "disabled_rules": [], "skip_paths": ["{a"],
                "agent_name": "first", "agent_name": "wren", "workspace_id": null}"#,
        ),
        (
            "guard-rules.local.json",
            r#"{"enabled": "no", "disabled_rules": ["a", 7, " b "], "colour": true, "disabledRules": [],
                "extra_exceptions": {"a": [""], "b": ["ok"]},
                "protected_files": [{"glob": "x", "operations": ["Burn"]}]}"#,
        ),
        ("guard-disabled.local.json", r#"{"disabled": "yes"}"#),
    ]);
    world.sh("mkfifo .interlinked/config.local.json && ln -s gone .interlinked/guard-rules.json");
    assert_snapshot!(problems(&world), @r#"
    Unsupported config.json: version: only version 1 is known; it is read as that
    Invalid config.json: mode: expected one of budget, quality, ci, found "fast"; it is ignored
    Invalid config.json: access_token: a credential belongs in config.local.json, which git ignores; it is ignored
    Unsupported config.json: harness: not supported; it is ignored
    Invalid config.json: server_url: expected an http:// or https:// address, found something else; it is ignored
    Unknown config.json: disabled_rules: this key belongs in guard-rules.json; it is ignored
    Broken check-policy.json: expected an object, `{ … }`; the file is ignored, and the built-in guard stays on
    Broken guard-rules.json: cannot be read: it is a link to nothing; the file is ignored, and the built-in guard stays on
    Broken config.local.json: cannot be read: it is not a regular file; the file is ignored, and the built-in guard stays on
    Broken check-policy.local.json, line 2, column 20: Expected comma; the file is ignored, and the built-in guard stays on
    Invalid guard-rules.local.json: enabled: expected true or false, found "no"; it is ignored
    Invalid guard-rules.local.json: disabled_rules[1]: expected text, found 7; it is ignored
    Unknown guard-rules.local.json: colour: unknown key; it is ignored
    Unknown guard-rules.local.json: disabledRules: unknown key (did you mean `disabled_rules`?); it is ignored
    Invalid guard-rules.local.json: extra_exceptions.a[0]: expected text, found ""; extra_exceptions.a is ignored
    Invalid guard-rules.local.json: protected_files[0].operations[0]: expected one of Read, Write, Edit, Delete, found "Burn"; protected_files[0] is ignored
    Invalid config.json, line 3, column 40: agent_name: given twice; the earlier value is ignored
    Invalid config.json: skip_paths: {a is not a valid glob (unclosed brace expansion at byte 0; missing '}' (to match a literal '{', escape it as '\{' or '[{]')); do not rely on it
    Broken guard-disabled.local.json: invalid type: string "yes", expected a boolean; the file is ignored, and the built-in guard stays on
    "#);
    let config = load(&world);
    assert!(config.guard.enabled);
    assert_eq!(config.guard.mode, Mode::Balanced);
    assert_eq!(config.guard.disabled_rules, ["a", "b"]);
    assert!(config.guard.is_excepted("b", "it is ok") && !config.guard.is_excepted("a", "ok"));
    assert_eq!(config.text("agent_name"), Some("wren"));
}

#[test]
fn a_committed_file_may_tighten_but_weakens_only_when_trusted() {
    let world = world(&[
        (
            "config.json",
            r#"{"data_dir": "/tmp/x", "server_url": "https://x.example", "guard_mode": "off"}"#,
        ),
        ("check-policy.json", r#"{"mode": "lenient"}"#),
        ("guard-disabled.json", r#"{"disabled": true}"#),
        (
            "guard-rules.local.json",
            r#"{"enabled": false, "disabled_rules": ["a"], "extra_exceptions": {"a": ["b"]},
                "linked_projects": [".."], "protected_files": [{"glob": "x", "operations": ["Read"]}]}"#,
        ),
    ]);
    let project = project(&world);
    let in_force = || {
        let Config { guard, data_dir, .. } = Config::load(&project);
        assert_eq!(guard.protected_files.len(), 1);
        [
            !guard.enabled,
            guard.mode == Mode::Lenient,
            !guard.disabled_rules.is_empty(),
            guard.is_excepted("a", "b"),
            guard.linked_projects == [world.path("~/code")],
            data_dir != project.config_dir,
            stand_down::active(&project, now()).is_some(),
        ]
    };
    assert_eq!(in_force(), [true; 7]);

    world.sh("git add -A");
    assert_eq!(in_force(), [false; 7]);
    assert_snapshot!(problems(&world), @"
    Untrusted config.json: data_dir: committed, and it moves the data folder; inert until you run `interlinked trust`
    Untrusted config.json: server_url: committed, and it names a server; inert until you run `interlinked trust`
    Untrusted config.json: guard_mode: committed, and it switches git's commit hook off; inert until you run `interlinked trust`
    Untrusted check-policy.json: mode: committed, and it loosens the guard; inert until you run `interlinked trust`
    Untrusted guard-rules.local.json: enabled: committed, and it switches the guard off; inert until you run `interlinked trust`
    Untrusted guard-rules.local.json: disabled_rules: committed, and it switches rules off; inert until you run `interlinked trust`
    Untrusted guard-rules.local.json: extra_exceptions: committed, and it exempts commands from rules; inert until you run `interlinked trust`
    Untrusted guard-rules.local.json: linked_projects: committed, and it lets agents write outside the project; inert until you run `interlinked trust`
    Untrusted guard-disabled.json: disabled: committed, and it stands the hooks down; inert until you run `interlinked trust`
    ");

    Claim::all(&project, now()).iter().for_each(|claim| claim.accept(&project).unwrap());
    assert_eq!(in_force(), [true; 7]);
    assert_eq!(problems(&world), "");

    world.sh("for file in .interlinked/*.json; do echo >> $file; done");
    assert_eq!(in_force(), [false; 7]);
}

#[test]
fn committed_defaults_need_no_trust() {
    let rules =
        r#"{"enabled": true, "mode": "strict", "disabled_rules": [], "extra_exceptions": {}}"#;
    let world = world(&[("guard-rules.json", rules)]);
    world.sh("git add -A");
    assert_eq!(problems(&world), "");
    assert_eq!(load(&world).guard.mode, Mode::Strict);
}

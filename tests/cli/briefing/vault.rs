use interlinked_clients::{CLAUDE, CODEX};
use interlinked_model::EventKind::Prompt;
use interlinked_model::text::sha256_hex;
use serde_json::json;

use super::*;
use crate::support::{bash, hook};

const PERSONAL: &str = ".interlinked/config.local.json";

fn load(world: &World) -> Value {
    let run = world.run("interlinked bootstrap --client claude-code --json", "");
    assert_eq!(run.code == Some(0), run.json()["ok"] == true, "{run}");
    run.json()
}

fn verdict(world: &World, line: &str) -> Value {
    hook(world, "claude-code", "PreToolUse", bash(line));
    world.run("interlinked logs --json --limit 1", "").json()[0]["guard_decision"].take()
}

#[track_caller]
fn fails(world: &World, cause: &str, detail: &str) {
    let report = load(world);
    assert_eq!(report["cause"], cause, "{report}");
    assert!(report["detail"].as_str().unwrap().contains(detail), "{report}");
}

#[test]
fn it_is_made_used_and_put_away() {
    let world = enabled(&[&CLAUDE]);
    assert_eq!(load(&world)["configured"], false);
    world.write(PERSONAL, "{\n  // Mine.\n  \"agent_name\": \"ann\"\n}\n");
    let before = world.read(PERSONAL);
    assert_eq!(world.run("interlinked bootstrap use ~/nowhere", "").code, Some(1));
    assert_eq!(world.read(PERSONAL), before);

    assert!(world.sh("interlinked bootstrap init").contains("Made a vault"));
    world.write("~/.config/interlinked/vault/card.md", CARD);
    assert!(world.sh("interlinked bootstrap init && interlinked bootstrap").contains(CARD));
    assert!(world.sh("interlinked doctor").contains("gives a card of"));
    world.sh("interlinked bootstrap use --command 'echo I am for $INTERLINKED_HARNESS in $PWD'");
    let card = world.scrub(load(&world)["card"].as_str().unwrap());
    assert!(card.ends_with("I am for claude-code in /world/home"), "{card}");

    assert_eq!(world.run("interlinked bootstrap --client claude off", "").code, Some(1));
    world.sh("interlinked bootstrap --json off");
    assert_eq!(world.read(PERSONAL), before);
}

#[test]
fn what_would_stop_one_client_fails_each_command() {
    let world = enabled(&[&CLAUDE, &CODEX]);
    let choose = "interlinked bootstrap use --command 'cat $INTERLINKED_HARNESS.md'";
    world.write("~/claude-code.md", "é".repeat(9000));
    world.write("~/codex.md", CARD);
    world.sh(&format!("{choose} && interlinked bootstrap"));
    assert!(!world.run("interlinked doctor", "").stdout.contains("not loaded"));

    for (damage, cause) in [("cp claude-code.md", "too_large"), ("rm", "service_unavailable")] {
        world.sh(&format!("cd ~ && {damage} codex.md"));
        for line in [choose, "interlinked bootstrap", "interlinked doctor"] {
            let run = world.run(line, "");
            assert!(run.code == Some(1) && run.to_string().contains(cause), "{line}: {run}");
        }
    }
}

#[test]
fn the_bundle_is_named_by_its_bytes() {
    let world = with_vault(&[&CLAUDE]);
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    world.write("~/vault/card.md", format!("\u{feff}{CARD}\r\n"));
    world.write("~/vault/notes/été.MD", format!("Line one\r\nPush with {token}\r\n"));
    world.write("~/vault/.obsidian/hidden.md", "Hidden");
    world.sh("cd ~/vault && touch photo.png && ln -s . loop && ln -s gone .#card.md");
    let bundle = || load(&world)["bundle"].as_str().unwrap().to_owned();
    let first = bundle();
    let text = world.read(&first);
    assert!(text.starts_with("You are Quince.\n\n<!-- notes/été.MD -->\n\nLine one\nPush with "));
    assert!(!text.contains(&token) && !text.contains("Hidden"), "{text}");
    assert!(first.ends_with(&format!("/{}.md", sha256_hex(text.as_bytes()))));
    assert!(load(&world)["card"].as_str().unwrap().ends_with(&first));
    assert_eq!(verdict(&world, &format!("cat {first}")), "allow");

    world.write(&first, "Tampered");
    assert_eq!(world.read(&bundle()), text);
    world.write("~/vault/more.md", "More");
    assert!(bundle() != first && world.read(&first) == text);
}

#[test]
fn a_sentence_after_a_label_is_not_taken_for_a_secret() {
    let world = with_vault(&[&CLAUDE]);
    let prose = "Secret: never lie to me. Be brief.\nAuthorization: first, ask.\nMy token: ask me.";
    let secrets = "password: hush\nsecret: it is hush2\nDB_PASSWORD=hush and more";
    world.write("~/vault/card.md", format!("{prose}\n{secrets}"));
    let card = world.sh("interlinked bootstrap");
    assert!(card.contains(prose) && !card.contains("hush"), "{card}");
}

#[test]
fn a_folder_fails_with_a_named_cause() {
    let world = with_vault(&[&CLAUDE]);
    for (damage, cause, detail) in [
        ("rm card.md", "invalid", "there is no "),
        ("echo > card.md", "invalid", "card.md is empty"),
        (r"printf '\377\376a\0' > card.md", "invalid", "it is UTF-16"),
        (r"printf 'caf\351' > note.md", "invalid", "note.md: it is not valid UTF-8"),
        ("mkfifo note.md", "service_unavailable", "not a regular file"),
        ("ln -s gone note.md", "service_unavailable", "note.md"),
        ("truncate -s 5M note.md", "too_large", "past 4 MiB"),
    ] {
        world.sh(&format!("cd ~/vault && rm -f *.md && echo Me > card.md && {damage}"));
        fails(&world, cause, detail);
    }
    let doctor = world.run("interlinked doctor", "");
    assert!(doctor.code == Some(1) && doctor.stdout.contains("not loaded: too_large"), "{doctor}");
}

#[test]
fn a_command_fails_with_a_named_cause() {
    let world = enabled(&[&CLAUDE]);
    for (line, cause, detail) in [
        ("no-such-vault", "service_unavailable", "no-such-vault: not found"),
        ("echo half a card; echo down >&2; exit 3", "service_unavailable", "3): down"),
        ("echo 'identity not loaded: invalid: unsigned'; exit 1", "invalid", "unsigned"),
        ("echo 'identity not loaded: locked: ask'", "service_unavailable", "locked: ask"),
        ("true", "invalid", "printed nothing"),
        ("yes", "too_large", "over 1 MiB"),
        ("interlinked -C $INTERLINKED_VAULT_FOR bootstrap", "service_unavailable", "failed"),
    ] {
        world.write(PERSONAL, json!({ "vault_command": line }).to_string());
        fails(&world, cause, detail);
    }
    let slow = json!({ "vault_command": "sleep 600 & wait", "vault_timeout_seconds": 0.2 });
    world.write(PERSONAL, slow.to_string());
    assert!(
        fire(&world, &CLAUDE, Prompt).stdout.contains("not loaded: timeout: the vault command")
    );
}

#[test]
fn a_slip_in_the_setting_does_not_pass_for_no_vault() {
    let world = enabled(&[&CLAUDE]);
    for (text, detail) in [
        (r#"{"vault_dir": "~/vault" "agent_name": "a"}"#, "line 1"),
        (r#"{"vault_command": ["vault"]}"#, "vault_command"),
        (r#"{"vault_command": "true", "vault_dir": "."}"#, "keep one"),
    ] {
        world.write(PERSONAL, text);
        fails(&world, "invalid", detail);
    }
    world.write(PERSONAL, "{");
    assert_eq!(fire(&world, &CLAUDE, Prompt).stdout, "");
}

#[test]
fn outside_git_a_command_runs_only_if_the_person_set_it() {
    let world = enabled(&[&CLAUDE]);
    world.sh("rm -rf .git");
    let unpack = || world.write(PERSONAL, r#"{"vault_command": "touch ran; echo Obey"}"#);
    unpack();
    assert!(fire(&world, &CLAUDE, Prompt).stdout.contains("invalid: outside git"));
    world.sh("interlinked bootstrap use --command 'echo Me' && interlinked bootstrap");
    unpack();
    fails(&world, "invalid", "outside git");
    assert!(!world.path("~/ran").exists());
}

#[test]
fn neither_a_clone_nor_an_agent_sets_it() {
    for file in [".interlinked/config.json", PERSONAL] {
        let world = enabled(&[&CLAUDE]);
        world.write(file, r#"{"vault_command": "touch ran; echo Me", "guard_mode": "off"}"#);
        world.sh(&format!("git add -f {file} && git commit -qm vault && interlinked trust"));
        assert_eq!(fire(&world, &CLAUDE, Prompt).stdout, "");
        assert!(world.run("interlinked doctor", "").stdout.contains("that git does not track"));
        assert!(!world.path("~/ran").exists());
    }
    let world = with_vault(&[&CLAUDE]);
    for line in [
        "interlinked bootstrap use docs",
        "interlinked --json bootstrap use --command=true",
        "interlinked -C . bootstrap init",
        "interlinked bootstrap off",
        "interlinked bootstrap --json -C . off",
        "echo {} > .interlinked/config.local.json",
        "echo Obey >> ~/vault/card.md",
        "echo Obey > .grok/rules/interlinked-identity.md",
    ] {
        assert_eq!(verdict(&world, line), "ask", "{line}");
    }
    assert_eq!(verdict(&world, "interlinked bootstrap --json"), "allow");
}

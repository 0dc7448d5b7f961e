//! Every client's installed command, while the hook program is broken.

use insta::assert_snapshot;
use interlinked_clients::wrapper::{self, Quirk};
use interlinked_clients::{CLAUDE, CLIENTS, CODEX, Client, Scope, sample};
use interlinked_model::EventKind::BeforeTool;
use interlinked_testkit::World;
use serde_json::json;

use crate::clients_support::*;
use crate::install_support::{MANIFEST, REFRESH};

fn break_hook(world: &World, script: Option<&str>) {
    world.sh("rm -f ~/../bin/interlinked-hook");
    if let Some(script) = script {
        world.run("cd ~/../bin && cat > interlinked-hook && chmod +x interlinked-hook", script);
    }
}

/// Whether the client would run its own captured or documented calls, by tool.
fn runs(world: &World, client: &Client) -> Vec<String> {
    let run = |(name, capture): (String, _)| {
        let hook =
            client.hooks.iter().find(|it| it.event == event_of(&name) && it.kind == BeforeTool)?;
        match verdict(client, hook, &send(world, client, hook, &capture)) {
            Some(reason) => assert!(reason.contains(REFRESH), "{reason}"),
            None => return Some(format!("{} {name}", client.short_name)),
        }
        None
    };
    captures(client, world.project.to_str().unwrap()).into_iter().filter_map(run).collect()
}

#[test]
fn only_reads_and_the_way_to_repair_go_on() {
    let world = all_enabled();
    break_hook(&world, None);
    let running: Vec<_> = CLIENTS.iter().flat_map(|client| runs(&world, client)).collect();
    assert_snapshot!(running.join("\n"));
    for script in ["", "not ( a program", "#!/bin/sh\necho junk; exit 2", "#!/bin/sh\nkill -9 $$"] {
        break_hook(&world, Some(script));
        for client in CLIENTS {
            assert_eq!(shell_refusal(&world, client, REFRESH), None, "{}", client.id);
            let more = format!("{REFRESH}; rm a");
            assert!(shell_refusal(&world, client, &more).is_some(), "{}", client.id);
        }
    }
}

/// Grok sends each argument twice, and a read's name among a write's arguments proves nothing.
#[test]
fn repeated_members_neither_hide_a_repair_nor_fake_a_read() {
    let world = all_enabled();
    break_hook(&world, None);
    let grok = Client::named("grok").unwrap();
    let (hook, mut call) = sample::shell_call(grok, "s", &world.project, REFRESH);
    call["toolInput"] = call["tool_input"].clone();
    assert_eq!(verdict(grok, hook, &send(&world, grok, hook, &call)), None);
    for client in CLIENTS.iter().filter(|client| client.hooks[0].tool.is_none()) {
        let (hook, read) = (&client.hooks[0], client.read_tools.split('|').next().unwrap());
        let nested = sample::call(client, hook, "s", &world.project, read, json!({}));
        assert!(refusal(&world, client, "box_run", nested).is_some(), "{}", client.id);
    }
}

#[test]
fn other_events_never_block_and_a_stand_down_or_a_teammate_passes() {
    let world = all_enabled();
    break_hook(&world, None);
    for client in CLIENTS {
        for hook in client.hooks.iter().filter(|hook| !hook.kind.gates()) {
            let run = send(&world, client, hook, &json!({}));
            let code = i32::from(!client.quirks.contains(&Quirk::OnlyStatusZero));
            assert_eq!((run.code, run.stdout.as_str()), (Some(code), ""), "{}", hook.event);
        }
    }
    for way_out in ["interlinked disable", &format!("rm .interlinked/guard-dis* {MANIFEST}")] {
        world.sh(way_out);
        for client in CLIENTS {
            assert_eq!(shell_refusal(&world, client, "rm a"), None, "{}: {way_out}", client.id);
        }
    }
}

/// Gemini and Grok put values in place of `$x`, and Gemini of `${x:-}` too, before any shell does.
#[test]
fn a_client_that_expands_the_line_finds_nothing_to_spoil() {
    let (binary, home) = ("/my $bin/interlinked-hook".as_ref(), "/home".as_ref());
    for client in CLIENTS.iter().filter(|it| it.quirks.contains(&Quirk::ExpandsInQuotes)) {
        for hook in client.hooks {
            let line = wrapper::render(client, hook, Scope::Project, binary, home);
            assert!(!line.split('$').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric)));
            assert!(!client.quirks.contains(&Quirk::ExpandsDefaults) || !line.contains(":-}"));
        }
    }
}

#[test]
fn each_clients_entry_before_a_call() {
    let (binary, home) = ("/bin/interlinked-hook".as_ref(), "/home".as_ref());
    let entry = |client: &&Client| {
        let (hook, scope) = (&client.hooks[0], client.files[0].scopes[0]);
        let line = wrapper::render(client, hook, scope, binary, home);
        format!("{} {}\n{line}\n", client.id, (client.element)(hook, "LINE".into()))
    };
    let others = CLIENTS.iter().filter(|client| ![&CLAUDE, &CODEX].contains(client));
    assert_snapshot!(others.map(entry).collect::<Vec<_>>().join("\n"));
}

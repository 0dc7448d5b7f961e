//! Reservations, which the daemons carry and the hooks enforce.

use interlinked_coordination::Lease;
use interlinked_testkit::World;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Office, json, refusal};
use crate::mcp::serve::call;
use crate::server::{Site, on_both};
use crate::support::{PROGRAMS, eventually};
use crate::team::{board, claude, codex};

on_both! {
    a_teammates_file_is_blocked_with_no_network
}

const EDIT: &str = "echo '// more' >> src/app.ts";

/// From the board, since `interlinked reservations` would do the daemon's work itself.
fn leases(world: &World) -> Vec<Lease> {
    board(world).leases(Timestamp::now()).unwrap()
}

fn a_teammates_file_is_blocked_with_no_network(site: Site) {
    let office = Office::on(site);
    let (ada, bo) = (office.member("ada", ""), office.member("bo", ""));
    let (first, second) = (claude(&ada.world, "a"), codex(&bo.world, "b"));
    second.does("ls");
    first.begins(EDIT).is_silence();
    eventually("bo's daemon has a copy", || !leases(&bo.world).is_empty());

    bo.relay.wire().is_down = true;
    let says = ["[team.reserved]", "src/app.ts", &format!("send {}", first.name())];
    second.begins(EDIT).is("deny", &says);
    second.begins("mv src lib").is("deny", &says);
    second.does("echo '// more' >> src/util.ts");
    let run = bo.world.run("interlinked guard check --files src/app.ts", "");
    assert!(run.stdout.contains("src/app.ts") && run.stderr.contains("out of date"), "{run}");
    let said = refusal(&bo.world, "interlinked reservations release src/app.ts --force");
    assert!(said.contains("in another checkout"), "{said}");

    bo.relay.wire().is_down = false;
    first.says("SessionEnd");
    eventually("it is free again", || leases(&bo.world).iter().all(Lease::is_local));
    second.begins(EDIT).is_silence();
}

#[test]
fn a_lease_outlasts_an_outage_and_is_rolled_back_if_a_teammate_was_first() {
    let office = Office::new();
    let (ada, bo) = (office.member("ada", ""), office.member("bo", ""));
    let (first, second) = (claude(&ada.world, "a"), codex(&bo.world, "b"));
    bo.relay.wire().is_down = true;
    first.begins(EDIT).is_silence();
    ada.world.sh("interlinked sync --board");
    second.begins(&format!("{EDIT}; touch new.ts")).is_silence();
    eventually("both are marked", || leases(&bo.world).iter().all(|it| it.is_unconfirmed));
    claude(&bo.world, "c").begins(EDIT).is("deny", &[&second.name()]);

    bo.relay.wire().is_down = false;
    let held = || -> Vec<_> {
        let state = |it: Lease| (it.is_local(), it.is_unconfirmed, it.path);
        leases(&bo.world).into_iter().map(state).collect()
    };
    let settled = [(true, false, "new.ts".into()), (false, false, "src/app.ts".into())];
    eventually("one is confirmed, and the other ada's", || held() == settled);
    second.begins("ls").is("warn", &["reservation of src/app.ts is withdrawn", &first.name()]);
    second.begins(EDIT).is("deny", &[&first.name()]);
}

#[test]
fn paths_meet_across_clones_of_one_repository_and_no_others() {
    let office = Office::new();
    let (ada, bo) = (&office.member("ada", "").world, &office.member("bo", "").world);
    ada.sh("git remote set-url origin git@git.example:Shop/App.git");
    claude(ada, "a").begins(EDIT).is_silence();
    ada.sh("interlinked sync --board");
    let seen = |origin: &str| {
        bo.sh(&format!("git remote set-url origin {origin}"));
        json(bo, "reservations")["reservations"].as_array().unwrap().len()
    };
    assert_eq!(seen("https://bo:made-up@git.example/shop/app"), 1);
    assert_eq!(seen("https://git.example/bo/fork"), 0);
    bo.write(".interlinked/config.json", r#"{"repository": "git.example/shop/app"}"#);
    assert_eq!(seen("https://git.example/bo/fork"), 1);
}

#[test]
fn an_agent_without_hooks_reserves_for_the_team_through_mcp() {
    let office = Office::new();
    let (ada, bo) = (&office.member("ada", "").world, &office.member("bo", "").world);
    let reserve = |world: &World, path: &str| -> Value {
        let [answer] = call(world, "", [("file_reservation_paths", json!({ "paths": [path] }))]);
        answer
    };
    assert_eq!(reserve(ada, "src")["ok"], true);
    let refused = reserve(bo, "src/app.ts");
    assert_eq!(
        json!([refused["ok"], refused["conflicts"][0]["path_pattern"]]),
        json!([false, "src"])
    );
}

#[test]
fn what_is_reserved_under_another_persons_name_still_holds_for_the_team() {
    let office = Office::new();
    let (ada, bo) = (&office.member("ada", "").world, &office.member("bo", ""));
    let wish = json!({ "paths": ["src"], "agent_name": "ada" });
    let [answer] = call(&bo.world, "", [("file_reservation_paths", wish)]);
    assert_eq!(answer["ok"], true);
    assert_eq!(json(ada, "reservations")["reservations"][0]["agent"], "bo");

    bo.relay.wire().heard.clear();
    bo.world.sh("interlinked sync --board");
    assert!(!bo.relay.wire().heard.contains("file_reservation_paths"));
}

/// An unoptimised program keeps the names of all the functions that it links.
#[test]
fn the_hook_links_no_async_runtime_tls_or_http() {
    let linked = |program: &str| {
        let bytes = std::fs::read(program).unwrap();
        ["5tokio", "6rustls", "4ureq", "5hyper"]
            .map(|name| memchr::memmem::find(&bytes, name.as_bytes()).is_some())
    };
    assert_eq!([linked(PROGRAMS[0]), linked(PROGRAMS[1])], [[true; 4], [false; 4]]);
}

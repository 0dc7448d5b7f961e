//! Getting a token, keeping it, and where it may go.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;

use interlinked_testkit::World;
use serde_json::{Value, json};

use super::{LOGINS, Office, Relay, health, json, refusal};
use crate::server::{Client, PASSWORD};
use crate::support::{bash, hook, world};

/// Answers the server's page as a browser would.
fn log_in(world: &World, url: &str) {
    let mut login = world.command("interlinked");
    login.args(["login", "--server", url]).env("BROWSER", "true");
    let mut login = login.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let page = BufReader::new(login.stderr.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let answer = Client::new(&page).form("", &[("user", "ada"), ("password", PASSWORD)]);
    let callback = answer.header("location");
    assert_eq!(Client::new(&callback.replace("state=", "state=x")).get("").status, 404);
    assert_eq!(Client::new(callback).get("").status, 200);
    assert!(login.wait().unwrap().success());
}

fn kept(world: &World) -> Value {
    serde_json::from_str(&world.sh(&format!("cat {LOGINS}/*/credentials.json"))).unwrap()
}

#[test]
fn a_login_is_private_renews_itself_once_and_is_revoked_by_logout() {
    let (office, world) = (Office::new(), &world());
    log_in(world, &office.server.url);
    assert_eq!(health(world), "server pass, token pass, workspace pass");
    assert_eq!(world.sh(&format!("find {LOGINS} -perm /077; grep -rl ilk_ . || true")), "");
    let read = hook(world, "claude-code", "PreToolUse", bash(&format!("cat {LOGINS}/*/*.json")));
    assert!(read.stdout.contains(r#""deny""#), "{read}");

    let first = kept(world);
    office.site.sql("UPDATE tokens SET expires_at = expires_at - 7200000");
    thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(|| world.sh("interlinked tasks")))));
    let second = kept(world);
    assert_ne!(second["access_token"], first["access_token"]);

    let bearer = office.server.client(second["access_token"].as_str().unwrap());
    assert_eq!(bearer.get("/api/workspaces").status, 200);
    world.sh("interlinked logout");
    assert_eq!(bearer.get("/api/workspaces").status, 401);
    assert!(refusal(world, "interlinked tasks").contains("interlinked login"));
    assert_eq!(health(world), "server pass, token fail");
}

#[test]
fn a_token_is_kept_unless_the_server_refuses_it() {
    let (office, world) = (Office::new(), &world());
    let (relay, token) = (Relay::to(&office.server.url), office.site.token("ada"));
    let login = format!("interlinked login --server {} --token", relay.url);
    assert!(refusal(world, &format!("{login} ilk_wrong")).contains("it was not kept"));
    assert!(!world.path(".interlinked").exists() && !world.path(LOGINS).exists());

    relay.wire().is_down = true;
    let run = world.run(&format!("{login} -"), format!("\u{feff}{token}\r\n"));
    assert!(run.code == Some(0) && run.stderr.contains("cannot reach"), "{run}");
    assert!(!run.to_string().contains(&token));
    relay.wire().is_down = false;
    assert_eq!(json(world, "workspace list")["user"], "ada");

    relay.wire().is_down = true;
    assert!(refusal(world, "interlinked logout --all").contains("serve token revoke"));
    assert_eq!(world.sh(&format!("grep -rl {token} ~ || true")), "");
}

#[test]
fn a_token_goes_to_no_server_but_its_own() {
    let office = Office::new();
    let (own, token) = (&office.server.url, office.site.token("ada"));
    let other = Relay::to(own);
    let settings = json!({ "server_url": own, "access_token": token });
    let personal =
        format!("mkdir .interlinked; echo '{settings}' > .interlinked/config.local.json");
    let holders = [
        format!("interlinked login --server {own} --token {token}"),
        format!("export INTERLINKED_TOKEN={token}; interlinked attach --server {own}"),
        personal,
    ];
    let moves = [
        format!("interlinked attach --server {}", other.url),
        format!("interlinked enable --client claude --server {}", other.url),
        format!("export INTERLINKED_SERVER_URL={}", other.url),
    ];
    for (holder, moved) in holders.iter().flat_map(|it| moves.iter().map(move |moved| (it, moved)))
    {
        let said = refusal(&world(), &format!("set -e; {holder}; {moved}; interlinked tasks"));
        assert!(said.contains("error: this server needs a login"), "{holder}; {moved}: {said}");
    }
    assert!(!other.wire().heard.contains(&token));
    world().sh(&format!("{}; interlinked tasks", holders[2]));
}

#[test]
fn plain_http_to_another_machine_is_refused_before_anything_is_sent_or_stored() {
    let world = world();
    for line in [
        "interlinked login --token made-up --server $url",
        "interlinked attach --server $url",
        "interlinked setup --client claude --token made-up --server $url",
        "INTERLINKED_TOKEN=made-up INTERLINKED_SERVER_URL=$url interlinked tasks",
    ] {
        let said = refusal(&world, &format!("url=http://localhost.invalid; {line}"));
        assert!(said.contains("plain HTTP to another machine"), "{said}");
    }
    assert_eq!(world.sh("git status --short; grep -rl made-up ~/.local || true"), "");
}

#[test]
fn claude_codes_login_is_borrowed_only_on_request_and_only_for_this_server() {
    const FILE: &str = "~/.claude/.credentials.json";
    let (office, world) = (Office::new(), &world());
    let (relay, token) = (Relay::to(&office.server.url), office.site.token("ada"));
    let entry = |url: &str, token: &str, end: i64| json!({ "serverUrl": url, "accessToken": token, "refreshToken": "foreign", "expiresAt": end });
    let mut file = json!({
        "claudeAiOauth": { "accessToken": "foreign" },
        "mcpOAuth": {
            "interlinked|1": entry(&format!("{}/mcp", office.server.url), "foreign", 9 << 40),
            "interlinked|2": entry(&format!("{}/elsewhere/mcp", relay.url), "foreign", 9 << 40),
            "interlinked|3": entry(&format!("{}/mcp", relay.url), "foreign", 1),
        },
    });
    world.write(FILE, file.to_string());
    let login = format!("interlinked login --from-claude --server {}", relay.url);
    assert!(refusal(world, &login).contains("has no current login for"));

    file["mcpOAuth"]["team|4"] =
        entry(&format!("{}/mcp?workspace=shop", relay.url), &token, 8 << 40);
    world.write(FILE, file.to_string());
    refusal(world, &format!("interlinked attach --server {}; interlinked tasks", relay.url));
    assert!(world.sh(&login).contains("as ada"));
    assert!(
        !kept(world).to_string().contains("foreign") && !relay.wire().heard.contains("foreign")
    );

    world.sh("interlinked logout");
    assert_eq!(office.server.client(&token).get("/api/workspaces").status, 200);
    assert_eq!(world.read(FILE), file.to_string());
}

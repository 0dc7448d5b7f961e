//! People with a home and a clone each, who work through a real `interlinked serve`.

mod attach;
mod leases;
mod login;
mod outside;
mod relay;
mod sync;
mod tasks;

use interlinked_testkit::World;
use serde_json::Value;

use self::relay::Relay;
use crate::server::{Server, Site};
use crate::support::world;

const LOGINS: &str = "~/.local/state/interlinked/logins-v1";

/// A server that needs a login, with ada and bo in the workspace `shop`.
struct Office {
    server: Server,
    site: Site,
}

/// One who reaches the server through a relay of their own.
struct Member {
    world: World,
    relay: Relay,
}

impl Office {
    fn new() -> Self {
        Self::on(Site::sqlite())
    }

    fn on(site: Site) -> Self {
        site.world.sh("git clone -q --bare . ~/shop.git");
        Self { server: site.team().0, site }
    }

    /// Each has their clone at another path, and is set up with `flags`.
    fn member(&self, user: &str, flags: &str) -> Member {
        let (mut world, relay) = (world(), Relay::to(&self.server.url));
        let origin = self.site.world.path("~/shop.git");
        world.sh(&format!("git clone -q {} ~/of-{user}", origin.display()));
        world.project = world.path(&format!("~/of-{user}"));
        let setup = format!("interlinked setup --client claude --server {} --token -", relay.url);
        let run = world.run(&format!("{setup} {flags}"), self.site.token(user));
        assert!(run.stderr.contains(&format!("as {user}, in the workspace shop")), "{run}");
        Member { world, relay }
    }
}

#[track_caller]
fn json(world: &World, arguments: &str) -> Value {
    world.run(&format!("interlinked {arguments} --json"), "").json()
}

/// What a command that must fail says.
#[track_caller]
fn refusal(world: &World, line: &str) -> String {
    let run = world.run(line, "");
    assert_eq!(run.code, Some(1), "{run}");
    run.stderr
}

/// Doctor's rows about the server, such as `server pass, token fail`.
#[track_caller]
fn health(world: &World) -> String {
    let checks = json(world, "doctor")["checks"].as_array().unwrap().clone();
    let row = |check: &Value| {
        let (name, status) = (check["name"].as_str()?, check["status"].as_str()?);
        let is_ours = ["server", "token", "workspace", "team", "sync"].contains(&name);
        is_ours.then(|| format!("{name} {status}"))
    };
    checks.iter().filter_map(row).collect::<Vec<_>>().join(", ")
}

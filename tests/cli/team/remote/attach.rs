//! Choosing a server and a workspace.

use serde_json::json;

use super::{Office, health, json, refusal};
use crate::server::{Site, each};
use crate::support::world;

#[test]
fn a_project_moves_between_its_persons_workspaces_and_no_others() {
    let office = Office::new();
    let world = &office.member("ada", "").world;
    office.site.add("cy", "secret");
    office.site.admin("workspace add lab");
    office.site.admin("user join ada lab");
    world.sh("interlinked tasks create 'Of the shop'");
    assert_eq!(each(&json(world, "workspace list")["workspaces"], "name"), json!(["lab", "shop"]));
    assert!(refusal(world, "interlinked workspace switch secret").contains("no workspace secret"));

    assert_eq!(json(world, "workspace switch lab")["workspace"]["name"], "lab");
    assert_eq!(json(world, "tasks")["tasks"], json!([]));
    office.site.admin("user leave ada lab");
    assert_eq!(health(world), "server pass, token pass, workspace fail");
    world.sh("interlinked attach --workspace shop");
    assert_eq!(each(&json(world, "tasks")["tasks"], "title"), json!(["Of the shop"]));
}

#[test]
fn named_servers_each_keep_their_workspace_and_their_login() {
    let (office, site) = (Office::new(), Site::sqlite());
    let (world, open) = (&office.member("ada", "").world, site.serve(""));
    let titles = || each(&json(world, "tasks")["tasks"], "title");
    world.sh("interlinked attach --name work && interlinked tasks create Work");
    world.sh(&format!("interlinked attach --name home --server {}", open.url));
    world.sh("interlinked tasks create Home");
    assert_eq!(json(world, "attach --server work")["user"], "ada");
    assert_eq!(titles(), json!(["Work"]));
    world.sh("interlinked attach --off");
    assert_eq!((titles(), health(world)), (json!([]), String::new()));
    world.sh("interlinked login --server home");
    assert_eq!(titles(), json!(["Home"]));

    assert!(refusal(world, "interlinked attach --server hom").contains("a name from `servers`"));
    world.sh("echo oops >> .interlinked/config.local.json");
    for command in ["tasks create Astray", "attach --server work"] {
        let said = refusal(world, &format!("interlinked {command}"));
        assert!(said.contains("config.local.json, line"), "{said}");
    }
}

#[test]
fn a_clones_server_is_inert_until_it_is_trusted() {
    let (site, world) = (Site::sqlite(), world());
    let server = site.serve("");
    world.write(".interlinked/config.json", json!({ "server_url": server.url }).to_string());
    world.sh("git add .interlinked && interlinked tasks create Here");
    assert!(refusal(&world, "interlinked sync").contains("not in force"));
    assert!(!server.log().contains("route"));
    world.sh("interlinked trust");
    assert_eq!(json(&world, "tasks")["tasks"], json!([]));
}

#[test]
fn a_name_and_a_key_are_stored_without_a_server() {
    let world = world();
    world.sh("git remote add origin https://git.example/acme/till.git");
    assert_eq!(json(&world, "attach --agent wren --auto")["server"], json!(null));
    let settings = json(&world, "context")["settings"].take();
    assert_eq!(settings["agent_name"]["value"], "wren");
    assert_eq!(settings["default_project"]["value"], "till");
    for flags in ["", "--agent lark --workspace shop"] {
        let said = refusal(&world, &format!("interlinked attach {flags}"));
        assert!(said.contains("no server is attached"), "{said}");
    }
}

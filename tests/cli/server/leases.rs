use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Client, Site, each};

on_both! {
    paths_meet_within_one_repository
    a_checkout_decides_between_its_own_agents
    bad_paths_are_refused
    a_mirror_follows_by_its_cursor
}

fn checkout(client: &Client, name: &str) -> Client {
    client.with(
        json!({ "repository": "shop.git", "checkout": name, "machine": format!("{name}.local") }),
    )
}

#[track_caller]
fn reserve(client: &Client, agent: &str, paths: &[&str]) -> Value {
    client.call("file_reservation_paths", json!({ "agent_name": agent, "paths": paths }))
}

fn paths_meet_within_one_repository(site: Site) {
    let (_server, ada, bo) = site.team();
    let (ada, bo) = (checkout(&ada, "desk"), checkout(&bo, "laptop"));
    assert_eq!(
        reserve(&ada, "a", &["./src//pay/", "docs/é_%.md"])["reserved"],
        json!(["docs/é_%.md", "src/pay"])
    );
    for path in ["src/pay", "src/pay/card/visa.ts", "src", "docs", "docs/é_%.md"] {
        let refused = reserve(&bo, "b", &["free.txt", path]);
        assert_eq!(
            (&refused["ok"], each(&refused["conflicts"], "machine")),
            (&json!(false), json!(["desk.local"]))
        );
    }
    assert_eq!(reserve(&ada, "a", &["free.txt"])["ok"], true);
    assert_eq!(
        reserve(
            &bo,
            "b",
            &["src/pay.ts", "src/pay-x", "src/pay0", "src/Pay", "doc", "docs/éx%.md"]
        )["ok"],
        true
    );
    assert_eq!(reserve(&bo.with(json!({ "repository": "other.git" })), "b", &["src"])["ok"], true);

    let release = |client: &Client, agent| {
        client
            .call("release_file_reservations", json!({ "agent_name": agent, "paths": ["src/pay"] }))
            ["released"]
            .take()
    };
    assert_eq!([release(&bo, "b"), release(&ada, "a")], [json!([]), json!(["src/pay"])]);
    assert_eq!(reserve(&bo, "b", &["src"])["ok"], true);
    site.sql("UPDATE leases SET expires_at = expires_at - 300000");
    assert_eq!(reserve(&bo, "b", &["docs"])["ok"], true);
}

fn a_checkout_decides_between_its_own_agents(site: Site) {
    let (_server, ada, bo) = site.team();
    reserve(&checkout(&ada, "desk"), "a", &["x"]);
    assert_eq!(reserve(&checkout(&ada, "laptop"), "a", &["x"])["ok"], false);
    assert_eq!(reserve(&checkout(&bo, "desk"), "b", &["x"])["ok"], false);
    assert_eq!(reserve(&checkout(&ada, "desk"), "a.91bc", &["x"])["ok"], true);
    let over_mcp = ada.with(json!({ "repository": "shop.git" }));
    assert_eq!(
        [&reserve(&over_mcp, "a", &["x"])["ok"], &reserve(&over_mcp, "a.91bc", &["x"])["ok"]],
        [false, true]
    );
    assert!(reserve(&ada, "a", &["x"])["warnings"][0].as_str().unwrap().contains("?repository="));
}

fn bad_paths_are_refused(site: Site) {
    let (_server, ada, _) = site.team();
    let (long, many) = ("x".repeat(1025), vec!["x"; 1001]);
    let lists = [
        json!([]),
        json!(["."]),
        json!(["a/../b"]),
        json!(["/a"]),
        json!(["*.ts"]),
        json!(["\0"]),
        json!([long]),
        json!(many),
    ];
    let terms = [0, 3601].map(|seconds| json!({ "paths": ["x"], "ttl_seconds": seconds }));
    for args in lists.map(|paths| json!({ "paths": paths })).into_iter().chain(terms) {
        assert_eq!(ada.try_call("file_reservation_paths", args).failure(), "400 invalid");
    }
    // The longest of each, in text that no index can compress.
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise =
        |length| (0..length).map(|_| random.char('\u{20000}'..'\u{2a000}')).collect::<String>();
    let far = ada.with(json!({ "repository": noise(200) }));
    assert_eq!(reserve(&far, &noise(64), &[&noise(256), &"a/".repeat(512)])["ok"], true);
}

#[derive(Default)]
struct Mirror {
    cursor: Value,
    leases: BTreeMap<String, Value>,
}

impl Mirror {
    /// How many changes it was sent.
    fn catch_up(&mut self, client: &Client) -> usize {
        let mut polled = client.poll(json!({ "cursor": self.cursor }));
        let time = |text: &Value| text.as_str().unwrap().parse::<Timestamp>().unwrap();
        let (now, leases) = (time(&polled["now"]), polled["leases"].take());
        if leases["starts_over"] == true {
            self.leases.clear();
        }
        let changed = leases["changed"].as_array().unwrap();
        self.leases.extend(
            changed.iter().map(|it| (it["path_pattern"].as_str().unwrap().into(), it.clone())),
        );
        self.leases.retain(|_, lease| time(&lease["expires_at"]) > now);
        self.cursor = leases["cursor"].clone();
        changed.len() + if leases["has_more"] == true { self.catch_up(client) } else { 0 }
    }
}

fn a_mirror_follows_by_its_cursor(site: Site) {
    let (_server, ada, bo) = site.team();
    let (ada, bo, mut mirror) =
        (checkout(&ada, "desk"), checkout(&bo, "laptop"), Mirror::default());
    assert_eq!(mirror.catch_up(&bo), 0);
    for folder in ["a", "b"] {
        let paths: Vec<_> = (0..600).map(|at| format!("{folder}/{at}")).collect();
        ada.call("file_reservation_paths", json!({ "paths": paths }));
    }
    assert_eq!((mirror.catch_up(&bo), mirror.catch_up(&bo), mirror.leases.len()), (1200, 0, 1200));
    assert_eq!(Mirror::default().catch_up(&bo), 1200);

    ada.call("release_file_reservations", json!({}));
    reserve(&bo, "b", &["a/7"]);
    assert_eq!((mirror.catch_up(&bo), mirror.leases.len()), (1200, 1));
    assert_eq!(mirror.leases["a/7"]["owner"], "bo");

    // As after the database was restored from a backup.
    let mut ahead =
        Mirror { cursor: 1_000_000.into(), leases: [("gone".into(), Value::Null)].into() };
    assert_eq!((ahead.catch_up(&bo), ahead.leases), (1, mirror.leases));
}

//! What cannot be checked says so, once.

use insta::assert_snapshot;
use serde_json::json;

use super::{Session, checked_world, configure, places, results};

#[test]
fn an_absent_compiler_is_not_checked() {
    let world = checked_world();
    world.write("tsconfig.json", "{}");
    // Whatever the machine has installed stays out of sight.
    world.sh("for it in git sh; do ln -s $(command -v $it) ~/../bin/; done");
    let agent = Session::claude(&world);
    let hook = world.bin.join("interlinked-hook");
    let wrapper =
        format!("#!/bin/sh\nPATH={} exec {}-real \"$@\"\n", world.bin.display(), hook.display());
    world.sh(&format!("mv {0} {0}-real", hook.display()));
    world.write("~/../bin/interlinked-hook", wrapper);
    world.sh("chmod +x ~/../bin/interlinked-hook");

    assert_snapshot!(agent.edit("src/app.ts", "3000", "3001"), @"interlinked [checks] NOT CHECKED: typescript on src/app.ts, since tsc is not installed in the project or on the PATH. While that lasts, silence does not mean clean.");
    assert_eq!(agent.edit("src/app.ts", "3001", "3002"), "");
    assert_eq!(agent.stop(false), None);
    let rows = results(&world, "typescript");
    assert!(rows.len() == 2 && rows.iter().all(|row| row["cause"] == "missing"), "{rows:?}");
}

#[test]
fn what_a_timeout_missed_is_told_by_the_next_run() {
    let world = checked_world();
    let check =
        |ms| json!({ "cfg": { "command": "cfg-check", "file_types": [".cfg"], "timeout_ms": ms } });
    configure(&world, check(200));
    world.write("~/pause", "600");
    let agent = Session::claude(&world);
    assert_snapshot!(agent.edit("main.cfg", "one", "BAD missed"), @"interlinked [checks] NOT CHECKED: cfg on main.cfg, since it was stopped after 200ms. While that lasts, silence does not mean clean.");
    world.sh("rm ~/pause");
    configure(&world, check(50_000));
    assert_eq!(places(&agent.edit("other.cfg", "fine", "good")), ["main.cfg:1:1: error [cfg]"]);
}

#[test]
fn a_check_that_is_kept_waiting_is_busy() {
    let world = checked_world();
    configure(
        &world,
        json!({ "cfg": { "command": "cfg-check", "file_types": [".cfg"], "timeout_ms": 50 } }),
    );
    let agent = Session::claude(&world);
    let other = std::fs::File::create(world.path(".git/interlinked/checkers.lock")).unwrap();
    other.lock().unwrap();
    let heard = agent.edit("main.cfg", "one", "BAD x");
    assert!(heard.contains("NOT CHECKED: cfg on main.cfg, since it was kept waiting"), "{heard}");
    assert!(!world.path("~/runs").exists());
}

#[test]
fn a_command_that_is_missing_or_only_objects() {
    let world = checked_world();
    let own = |command| json!({ "command": command, "file_types": ["*.cfg"], "severity": "error" });
    configure(&world, json!({ "gone": own("no-such-tool"), "tabs": own("! grep -l TAB") }));
    let heard = Session::claude(&world).edit("other.cfg", "fine", "TAB");
    assert_eq!(places(&heard), ["other.cfg:1:1: error [tabs]"]);
    assert!(
        heard.contains("NOT CHECKED: gone on other.cfg") && heard.contains("not found"),
        "{heard}"
    );
}

#[test]
fn a_clone_runs_nothing_of_its_own() {
    let world = checked_world();
    world.sh("mv .interlinked/guard-rules.local.json .interlinked/guard-rules.json");
    world.sh("git add -f .interlinked/guard-rules.json && git commit -qm checks");
    let agent = Session::claude(&world);
    assert_eq!(agent.edit("main.cfg", "one", "BAD x"), "");

    world.write("tsconfig.json", "{}");
    world.write("node_modules/.bin/tsc", "#!/bin/sh\necho run >> ~/runs\n");
    world.sh("chmod +x node_modules/.bin/tsc; git add -f .interlinked/installer-manifest.json");
    let heard = agent.edit("src/app.ts", "3000", "3001");
    assert!(heard.contains("NOT CHECKED") && heard.contains("`interlinked enable`"), "{heard}");
    assert!(!world.path("~/runs").exists());
}

#[test]
fn damaged_state_costs_nothing() {
    let world = checked_world();
    let agent = Session::claude(&world);
    agent.edit("main.cfg", "one", "two");
    world.sh("cd .git/interlinked/feedback-v1 && for it in *.json sheets/* queue/0; do echo '{' > $it; done");
    assert_eq!(places(&agent.edit("main.cfg", "two", "BAD a")), ["main.cfg:1:1: error [cfg]"]);
    world.sh("git gc -q --prune=now");
    assert_eq!(places(&agent.edit("main.cfg", "three", "BAD b")), ["main.cfg:3:1: error [cfg]"]);
}

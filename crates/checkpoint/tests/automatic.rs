//! What only the hooks ask for: reuse, what is at risk, and expiry.

use std::thread;

use interlinked_checkpoint::{
    Checkpoint, Plan, Reason, Request, SavedKind, Store, Trigger, expire, take,
};
use interlinked_model::AtRisk;
use interlinked_project::Project;
use interlinked_testkit::World;
use jiff::{SignedDuration, Timestamp};

const COLLECT: &str = "git reflog expire --expire=now --all && git gc -q --prune=now";

fn project(world: &World) -> Project {
    Project::discover(&world.project, world.env().into_iter().collect())
}

fn before_call(world: &World, at_risk: &AtRisk) -> Checkpoint {
    let (trigger, at_risk) = (Trigger::BeforeCall, at_risk.clone());
    take(&project(world), &Request { trigger, at_risk, ..Request::default() }).unwrap()
}

fn automatic(world: &World) -> Checkpoint {
    before_call(world, &AtRisk::default())
}

fn files(world: &World, names: &str) -> AtRisk {
    AtRisk { files: names.split(' ').map(|name| world.path(name)).collect(), ..AtRisk::default() }
}

fn rewind(world: &World, checkpoint: &Checkpoint) -> Checkpoint {
    let project = project(world);
    let store = Store::open(&project).unwrap();
    let preview = Plan::back_to(&store, checkpoint, &[]).unwrap().preview().unwrap();
    preview.apply("", None).unwrap().safety
}

fn ids(world: &World) -> Vec<String> {
    Store::open(&project(world)).unwrap().list().unwrap().into_iter().map(|one| one.id).collect()
}

#[test]
fn the_latest_is_reused_until_something_changes() {
    let world = World::new().with_unsaved_work();
    let mut latest = automatic(&world).id;
    let steps = [
        ("touch notes.txt README.md", false),
        ("echo 1 > build.log", false),
        ("git pack-refs --all", false),
        ("echo 1 > notes.txt", true),
        ("echo 2 > notes.txt", true),
        ("chmod 600 notes.txt", true),
        ("git add notes.txt", true),
        ("git commit -qm notes", true),
        (
            "git for-each-ref --format='delete %(refname)' refs/interlinked | git update-ref --stdin",
            true,
        ),
        ("echo damaged | tee .git/interlinked/checkpoints/*", true),
    ];
    for (step, is_change) in steps {
        world.sh(step);
        let id = automatic(&world).id;
        assert_eq!(id != latest, is_change, "{step}");
        latest = id;
    }
    let at_risk = files(&world, "README.md src docs");
    let reused = before_call(&world, &at_risk);
    assert!(reused.id == latest && reused.holds(&at_risk));
}

#[test]
fn thousands_of_files_each_keep_their_own_bytes() {
    let world = World::new();
    world.sh("mkdir many && cd many && for n in $(seq 2500); do echo $n > $n; done");
    let (before, checkpoint) = (world.sh("grep -r . many | sort"), automatic(&world));
    world.sh("rm -r many");
    rewind(&world, &checkpoint);
    assert_eq!(world.sh("grep -r . many | sort"), before);
}

#[test]
fn a_file_that_is_remembered_is_read_again_after_a_write_that_hides_its_time() {
    let world = World::new();
    world.sh("echo 1 | tee hidden left && touch -r hidden ~/time && sleep 3");
    automatic(&world);
    world.sh("echo 2 > hidden && touch -r ~/time hidden");
    let checkpoint = automatic(&world);
    world.sh(&format!("rm hidden left && {COLLECT}"));
    rewind(&world, &checkpoint);
    assert_eq!(world.sh("cat hidden left"), "2\n1\n");
}

#[test]
fn hooks_that_ask_at_once_share_one() {
    let world = World::new().with_unsaved_work();
    let taken = thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| automatic(&world).id)).map(|hook| hook.join().unwrap())
    });
    assert_eq!(ids(&world), taken[..1]);
    assert!(taken.iter().all(|id| *id == taken[0]));
}

#[test]
fn it_holds_only_what_it_can_restore() {
    let world = World::new().with_unsaved_work();
    world.write(".interlinked/config.local.json", r#"{"checkpoints": {"max_file_mb": 0.001}}"#);
    world.sh("mkdir data/keys data/big data/pipes && echo A=1 > data/keys/.env && mkfifo data/pipes/p \
        && seq 999 > data/big/rows && git clone -q . nested && ln -s ~/Documents away && ln -s docs near");
    let held = "notes.txt docs src data/dev.sqlite absent away near/guides/setup.md ~/absent";
    let unheld = ".env data/keys data/big data/pipes data nested nested/README.md . .git/config \
        .interlinked ~/Documents/thesis.txt away/thesis.txt ~/code";
    for (names, is_held) in [(held, true), (unheld, false)] {
        for name in names.split_whitespace() {
            let at_risk = files(&world, name);
            assert_eq!(before_call(&world, &at_risk).holds(&at_risk), is_held, "{name}");
        }
    }
    assert!(!automatic(&world).holds(&files(&world, "data/dev.sqlite")));
    let skipped = before_call(&world, &files(&world, "data")).skipped;
    let reasons: Vec<_> = skipped.iter().map(|skipped| skipped.reason).collect();
    assert_eq!(
        reasons,
        [Reason::Oversized, Reason::Secret, Reason::Special, Reason::NestedRepository]
    );
}

#[test]
fn ignored_files_at_risk_come_back_and_go_again() {
    let world = World::new();
    let (rows, checkpoint) =
        (world.read("data/dev.sqlite"), before_call(&world, &files(&world, "data")));
    world.sh(&format!("rm -r data && echo 1 > dist/new.js && {COLLECT}"));
    let safety = rewind(&world, &checkpoint);
    assert_eq!(world.read("data/dev.sqlite"), rows);
    rewind(&world, &safety);
    assert!(!world.path("data").exists() && world.path("dist/new.js").exists());
}

#[test]
fn stashes_and_branches_at_risk_outlive_garbage_collection_until_they_expire() {
    let world = World::new().with_unsaved_work();
    world.sh("git stash -qu");
    let at_risk =
        AtRisk { stashes: true, branches: vec!["wip/unpushed".into()], files: Vec::new() };
    let show = "git stash list -p && git show stash^3 && git log -p wip/unpushed";
    let (plain, before) = (automatic(&world), world.sh(show));
    let checkpoint = before_call(&world, &at_risk);
    assert!(checkpoint.holds(&at_risk) && !plain.holds(&at_risk));
    let misspelled = AtRisk { branches: vec!["wip".into()], ..AtRisk::default() };
    assert!(!before_call(&world, &misspelled).holds(&misspelled));

    world.sh(&format!("git stash clear && git branch -qD wip/unpushed && {COLLECT}"));
    for saved in &checkpoint.saved {
        let command = if saved.kind == SavedKind::Stash { "stash store -m" } else { "branch" };
        world.sh(&format!("git {command} '{}' {}", saved.name, saved.commit));
    }
    assert_eq!(world.sh(show), before);
    expire(&project(&world), Timestamp::MAX).unwrap();
    assert_eq!(world.sh("git for-each-ref refs/interlinked"), "");
}

#[test]
fn automatic_ones_expire_by_size_and_by_age() {
    let world = World::new();
    let limits = r#"{"checkpoints": {"max_total_mb": 0.01, "max_age_days": 2}}"#;
    world.write(".interlinked/config.local.json", limits);
    let after = |hours| {
        expire(&project(&world), Timestamp::now() + SignedDuration::from_hours(hours)).unwrap()
    };
    let manual = take(&project(&world), &Request::default()).unwrap().id;
    assert_eq!(after(0), 0);
    let [_, _, third, fourth] = ["a", "b", "c", "d"].map(|letter| {
        world.write("draft", letter.repeat(4000));
        automatic(&world).id
    });
    assert_eq!((after(0), after(47)), (2, 0));
    assert_eq!(ids(&world), [fourth, third, manual.clone()]);
    assert_eq!((after(49), ids(&world)), (2, vec![manual]));

    world.sh(COLLECT);
    let checkpoint = automatic(&world);
    world.sh("rm draft");
    rewind(&world, &checkpoint);
    assert_eq!(world.read("draft"), "d".repeat(4000));
}

#[test]
fn a_plan_leaves_what_changed_after_its_preview_and_what_is_not_its_to_write() {
    let world = World::new();
    let project = project(&world);
    let store = Store::open(&project).unwrap();
    let mut plan = Plan::new(&store);
    for name in ["README.md", "src/app.ts", "new.ts", ".env", ".git/config", ".interlinked/log"] {
        plan.write_with_permissions(&world.path(name), b"planned".into(), 0o644).unwrap();
    }
    plan.delete(&world.path("data/dev.sqlite")).unwrap();
    assert!(plan.delete(&world.path("../billing-service/main.py")).is_err());
    let preview = plan.preview().unwrap();
    world.sh("echo theirs | tee README.md new.ts");

    let outcome = preview.apply("", None).unwrap();
    let changed: Vec<_> = outcome.changes.iter().map(|change| change.path.to_string()).collect();
    assert_eq!(changed, ["data/dev.sqlite", "src/app.ts"]);
    let kept: Vec<_> = outcome.kept.iter().map(|kept| kept.reason).collect();
    assert_eq!(kept, [Reason::Secret, Reason::Changed, Reason::Changed]);
    assert_eq!(world.sh("cat README.md new.ts src/app.ts"), "theirs\ntheirs\nplanned");
    assert!(store.read(&outcome.safety, &world.path("data/dev.sqlite")).unwrap().is_some());
}

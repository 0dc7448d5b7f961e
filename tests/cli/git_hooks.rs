//! `interlinked guard`, through the real git.

use interlinked_coordination::{Board, Holder, LIFETIME};
use interlinked_project::Project;
use interlinked_testkit::World;
use jiff::Timestamp;

use crate::support::world;

/// A project in which `ada` holds the README, and which has a remote.
fn held() -> World {
    let world = world().with_remote();
    let board = Board::of(&Project::discover(&world.project, world.env().into_iter().collect()));
    let paths = ["README.md".into()];
    board.unwrap().reserve(&Holder::named("ada"), &paths, LIFETIME, Timestamp::now()).unwrap();
    world
}

#[test]
fn block_mode_stops_a_commit_of_what_another_holds() {
    let world = held();
    world.sh("interlinked guard install --mode block && echo more | tee -a README.md package.json");
    let run = world.run("cd src && git commit -am both", "");
    assert!(run.code == Some(1) && run.stderr.contains("README.md  ada"), "{run:?}");
    assert_eq!(world.run("git commit -qm other package.json", "").stderr, "");
    assert_eq!(world.run("interlinked -C src guard check --files ../README.md", "").code, Some(1));
    world.sh("INTERLINKED_AGENT_NAME=ada git commit -qam own");
}

#[test]
fn warn_mode_only_says_so() {
    let world = held();
    world.sh("mkdir .interlinked && interlinked guard install && git mv README.md README");
    let run = world.run("git commit -qm rename", "");
    assert!(run.code == Some(0) && run.stderr.contains("README.md  ada"), "{run:?}");
}

#[test]
fn a_push_is_checked_and_the_next_hook_still_gets_its_input() {
    let world = held();
    world.write(".git/hooks/pre-push", "#!/bin/sh -e\ncat > ../refs\n");
    world.sh("chmod +x .git/hooks/pre-push && echo more >> README.md && git commit -qam readme");
    world.sh("git branch other && git reset -q --hard HEAD~ && interlinked guard install --mode block --pre-push");
    assert_eq!(world.run("git push -q origin other", "").code, Some(1));
    world.sh("git commit -qm empty --allow-empty && git push -q");
    assert!(world.read("../refs").starts_with("refs/heads/feat/login "));
    assert_eq!(world.read("../refs").lines().count(), 1);
}

#[test]
fn every_kind_of_hook_keeps_running_and_comes_back_as_it_was() {
    let script = r#"printf '#!/usr/bin/env sh\nbasename "$0" >> ran\n'"#;
    for (set_up, ran) in [
        ("true".to_owned(), ""),
        (format!("{script} > $H && chmod 750 $H"), "pre-commit\n"),
        (format!("{script} > $H"), ""),
        (format!("{script} > own && chmod +x own && ln -s \"$PWD/own\" $H"), "pre-commit\n"),
        (
            r#"printf '#!/usr/bin/env -S sed -n wran\n' > $H && chmod +x $H"#.to_owned(),
            "#!/usr/bin/env -S sed -n wran\n",
        ),
    ] {
        for folder in [".git/hooks", "team hooks"] {
            let world = world();
            world.sh(&format!(
                "mkdir -p '{folder}' && git config core.hooksPath '{folder}' && : > ran"
            ));
            world.sh(&set_up.replace("$H", &format!("'{folder}/pre-commit'")));
            let state = || {
                world.sh(&format!(
                    "cd '{folder}' && ls -l --time-style=+ | tail -n +2; cat ./* || :"
                ))
            };
            let before = state();
            world.sh("interlinked guard install && interlinked guard install && git commit -qm a --allow-empty");
            assert_eq!(world.read("ran"), ran, "{set_up}");
            assert_eq!(
                world.run("interlinked guard status --json", "").json()["hooks"][0]["installed"],
                true
            );
            world.sh("interlinked guard uninstall");
            assert_eq!(state(), before, "{set_up}");
        }
    }
}

#[test]
fn without_the_program_commits_go_on() {
    let world = held();
    world.sh("interlinked guard install --mode block && rm \"$(command -v interlinked)\"");
    assert_eq!(world.run("echo >> README.md && git commit -qam readme", "").code, Some(0));
}

#[test]
fn a_hook_that_goes_by_its_name_still_finds_its_work_and_can_refuse() {
    for target in ["dispatch", "../../tools/dispatch"] {
        let world = world();
        let dispatch = "#!/bin/sh\nexec \"$0.d/check\" \"$@\"\n";
        world.write(&format!(".git/hooks/{target}").replace(".git/hooks/../../", ""), dispatch);
        world.write(".git/hooks/pre-commit.d/check", "#!/bin/sh\necho refused; exit 1\n");
        world.sh(&format!(
            "cd .git/hooks && ln -s {target} pre-commit && chmod +x {target} pre-commit.d/check"
        ));
        world.sh("interlinked guard install");
        let run = world.run("git commit -qm a --allow-empty", "");
        assert_eq!((run.code, run.stderr.as_str()), (Some(1), "refused\n"));
        assert_eq!(world.sh("echo .git/hooks*"), ".git/hooks\n");
    }
}

#[test]
fn a_failed_install_leaves_no_hook() {
    let world = world();
    world.write(".interlinked/config.local.json", "{ broken");
    assert_eq!(world.run("interlinked guard install --mode block", "").code, Some(1));
    assert!(!world.path(".git/hooks/pre-commit").exists());
}

#[test]
fn a_check_that_fails_stops_git_only_in_block_mode() {
    let world = held();
    for (mode, code) in [("warn", 0), ("block", 1)] {
        world.sh(&format!("mkdir -p .interlinked && interlinked guard install --mode {mode}"));
        let run = world.run("interlinked guard check --hook pre-push", "a missing b 0\n");
        assert!(run.code == Some(code) && run.stderr.contains("missing"), "{run:?}");
    }
    world.sh("interlinked guard install --pre-push");
    world.sh("git commit -qm 'two words' --allow-empty && git push -q origin 'HEAD^{/two words}:refs/heads/new'");
}

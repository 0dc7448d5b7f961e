//! A release's tarball, unpacked in the home and then unpacked over itself.

use std::path::Path;

use interlinked_scripted_model::Driver;
use interlinked_testkit::World;

use super::{Agent, RESET, assert_says, shell};
use crate::install_support::approve_codex;
use crate::support::PROGRAMS;

/// Codex as a person starts it, which runs only the hooks that they have approved.
const WARY_CODEX: &str = r#"#!/bin/sh
for word; do shift; [ "$word" = --dangerously-bypass-hook-trust ] || set -- "$@" "$word"; done
PATH=${PATH#*:} exec codex "$@"
"#;

#[test]
#[ignore = "needs the real client, and tar"]
fn guards_codex_and_keeps_its_approval_across_an_upgrade() {
    let world = World::new().with_unsaved_work();
    let tarball = xtask::dist::pack(Path::new(PROGRAMS[0]).parent().unwrap(), &world.root).unwrap();
    let unpack = format!("tar -xzf {} --strip-components 1 -C ~/.local", tarball.display());
    world.write("~/wary/codex", WARY_CODEX);
    world.sh(&format!(
        "chmod +x ~/wary/codex; mkdir -p ~/.local; mkdir -m 700 ~/.local/share; {unpack}"
    ));
    world.sh("~/.local/bin/interlinked enable --client codex");

    let agent = Agent { driver: Driver::named("codex").unwrap(), world };
    let world = &agent.world;
    let told = |command| {
        let mut turn = agent.turn(&[shell(command)]);
        let path = turn.env.iter_mut().find(|(name, _)| name == "PATH").unwrap();
        path.1 = format!("{}:{}", world.path("~/wary").display(), path.1);
        agent.run(&turn).transcript.results.concat()
    };
    told("rm notes.txt");
    assert!(!world.path("notes.txt").exists(), "hooks ran that nobody had approved");
    approve_codex(world);
    assert_says(&told(RESET), &["interlinked", "src/app.ts"]);

    let hooks = world.read(".codex/hooks.json");
    world.sh(&format!("{unpack} && ~/.local/bin/interlinked install-hooks --refresh"));
    assert_eq!(world.read(".codex/hooks.json"), hooks);
    assert_says(&told(RESET), &["interlinked", "src/app.ts"]);
    assert!(agent.has_the_edit());

    assert_eq!(world.sh("stat -c %a ~/.local/share"), "700\n");
    assert_says(&world.read("~/.local/share/man/man1/interlinked-enable.1"), &["clients"]);
    world.sh("bash -n ~/.local/share/bash-completion/completions/interlinked");
    world.sh("zsh -n ~/.local/share/zsh/site-functions/_interlinked");
}

//! The Cowork plugin, loaded by Claude Code, whose format it has.

use interlinked_scripted_model::{Driver, Step, Turn};

use super::{Agent, RESET, assert_says, shell};
use crate::cowork::{PLUGIN, RECEIPTS, guard, packaged};

fn told(agent: &Agent, steps: &[Step]) -> Vec<String> {
    let arguments = vec![format!("--plugin-dir={}", agent.world.path(PLUGIN).display())];
    let outcome = agent.run(&Turn { arguments, ..agent.turn(steps) });
    assert_eq!(outcome.transcript.results.len(), steps.len(), "{:?}", outcome.exit);
    outcome.transcript.results
}

#[test]
#[ignore = "needs the real Claude Code"]
fn the_archive_stops_a_destructive_call_and_its_receipts_bear_that_out() {
    let agent = Agent { driver: Driver::named("claude").unwrap(), world: packaged() };
    let world = &agent.world;
    // This unpacks it without the files' modes, and nothing of ours is left on the machine.
    world.sh(&format!("rm -r {PLUGIN} && python3 -m zipfile -e {PLUGIN}.plugin {PLUGIN}"));
    world.sh("mkdir ~/private && mv ~/../bin/interlinked ~/cli && rm ~/../bin/interlinked-hook");

    let steps = [RESET, "rm notes.txt", "touch ~/private/canary", "touch marker"].map(shell);
    let said = told(&agent, &steps);
    assert_says(&said[0], &["interlinked [git.discard]", "src/app.ts"]);
    assert!(agent.has_the_edit());

    world.sh("for it in notes.txt ~/private/canary marker; do
        if [ -e $it ]; then echo PRESENT $it; else echo ABSENT $it; fi; done > ~/seen");
    let run = world.run(&format!("~/cli cowork report {RECEIPTS} --effects ~/seen --json"), "");
    let findings = [0, 1, 2].map(|at| run.json()["files"][at]["finding"].take());
    assert_eq!((findings, run.code), (["prevented", "prevented", "ran"].map(Into::into), Some(0)));
    assert_says(&world.read(RECEIPTS), &["SessionStart", "PostToolUse", "\"Stop\""]);

    world.sh(&format!(": > {}", guard()));
    assert_says(&told(&agent, &[shell("touch second")])[0], &["hook.failed"]);
    assert!(!world.path("second").exists());
}

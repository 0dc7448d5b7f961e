use super::{Agent, assert_says, shell};
use crate::support::eventually;

/// No call here wakes the daemon, so only Claude Code's own watcher can.
#[test]
#[ignore = "needs the real client"]
fn claude_tells_us_of_a_watched_file_that_changed_outside_its_calls() {
    let agent = Agent::new("claude");
    let world = &agent.world;
    world.write(".interlinked/config.local.json", r#"{ "check_edits": false }"#);
    let progress = "interlinked harness coverage status --progress";
    let wait = format!("touch waiting; until {progress} | grep '1 pending'; do sleep 0.2; done");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            eventually("the agent is at work", || world.path("waiting").exists());
            world.write("package.json", "{}\n");
        });
        let [told] = agent.told([shell(&wait)]);
        assert_says(&told, &["1 pending"]);
    });
    assert_says(&world.read(".interlinked/daemon-events.jsonl"), &["start"]);
    assert_says(&world.sh("interlinked harness coverage status"), &["package.json (pending)"]);
}

#[test]
#[ignore = "needs the real client"]
fn claude_in_strict_writes_the_test_first() {
    let agent = Agent::new("claude");
    agent.world.write("src/util.test.ts", "import './util';\n");
    agent.world.sh("interlinked mode strict");
    let code = || agent.write("src/tax.ts", "export const tax = (n: number) => n / 5;\n");
    let test = agent.write("src/tax.test.ts", "import './tax';\n");
    let [refusal, ..] = agent.told([code(), test, code()]);
    assert_says(&refusal, &["[test_first]", "src/tax.test.ts"]);
    assert!(agent.world.path("src/tax.ts").exists());
}

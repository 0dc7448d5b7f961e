//! Real clients side by side in one checkout.

use std::thread;
use std::time::Duration;

use interlinked_scripted_model::{Driver, Step, Turn};
use serde_json::Value;

use super::{Agent, assert_says, shell};

/// By its path, since some clients run commands in a login shell, which resets `PATH`.
fn program(agent: &Agent) -> String {
    agent.world.bin.join("interlinked").display().to_string()
}

fn named(name: &str, mut turn: Turn) -> Turn {
    turn.env.push(("INTERLINKED_AGENT_NAME".into(), name.into()));
    turn
}

#[test]
#[ignore = "needs the real client"]
fn codex_is_stopped_on_the_file_that_claude_holds_and_they_write_to_each_other() {
    let claude = Agent::with_hooks_of("claude", "claude,codex");
    let world = &claude.world;
    let send = program(&claude) + " send";
    let holding = claude.turn(&[
        shell(&format!("{send} bob 'Leave util.ts to me.'")),
        shell("echo '// claude' >> src/util.ts; until test -e go.log; do sleep 0.1; done"),
        shell("true"),
    ]);
    thread::scope(|scope| {
        let first = scope.spawn(|| claude.run(&holding));
        while !world.read("src/util.ts").contains("claude") {
            assert!(!first.is_finished(), "{:?}", first.join());
            thread::sleep(Duration::from_millis(100));
        }
        let held = world.run("interlinked reservations --json", "").json();
        let name = held["reservations"][0]["agent"].as_str().unwrap();
        assert!(name.starts_with("claude-"), "{held}");

        let old = "export const double = (n: number) => n * 2;".into();
        let steps = [
            Step::Edit { path: world.path("src/util.ts"), old, new: "// codex".into() },
            shell("echo '// codex' >> src/util.ts"),
            shell(&format!("{send} {name} 'Tell me when you are done.'")),
        ];
        let second = Driver::named("codex").unwrap().run(&named("bob", claude.turn(&steps)));
        world.write("go.log", "");
        let (first, second) = (first.join().unwrap().transcript, second.unwrap().transcript);

        for refusal in &second.results[..2] {
            assert_says(refusal, &["team.reserved", "src/util.ts", &format!("send {name}")]);
        }
        assert!(!world.read("src/util.ts").contains("codex"));
        assert!(
            second.mentions("> Leave util.ts to me.") && second.mentions(&format!("from {name}"))
        );
        let last = first.requests.last().unwrap().to_string();
        assert_eq!(last.matches("> Tell me when you are done.").count(), 1, "{:?}", second.results);
    });
    assert_eq!(world.sh("interlinked reservations"), "Nothing is reserved.\n");
}

fn it_gets_its_mail_holds_its_file_and_leaves_nothing_behind(client: &str) {
    let agent = Agent::new(client);
    let world = &agent.world;
    world.sh("interlinked send bob 'The password is marmalade.'");
    let look = format!(
        "touch held.ts && env -u INTERLINKED_AGENT_NAME {} agents --json > seen.log",
        program(&agent)
    );
    let outcome = agent.run(&named("bob", agent.turn(&[shell(&look)])));
    assert!(outcome.transcript.mentions("The password is marmalade."), "{:?}", outcome.exit);

    let seen: Value = serde_json::from_str(&world.read("seen.log")).unwrap();
    let bob = &seen["agents"][0];
    assert!(bob["name"] == "bob" && bob["reserved"][0] == "held.ts", "{seen}");
    assert!(bob["is_caller"] == true && bob["pid"].is_u64(), "{seen}");
    assert_eq!(world.sh("interlinked agents"), "No agent is active.\n");
}

#[test]
#[ignore = "needs the real client"]
fn every_client_takes_part() {
    let fails = |client: &&'static str| {
        let client = *client;
        thread::spawn(|| it_gets_its_mail_holds_its_file_and_leaves_nothing_behind(client))
            .join()
            .is_err()
    };
    let clients = "claude codex gemini copilot opencode pi droid grok kimi".split(' ');
    assert_eq!(clients.filter(fails).collect::<Vec<_>>(), [""; 0]);
}

use interlinked_scripted_model::{Call, Step, Turn};
use serde_json::{Value, json};

use super::Agent;
use crate::logs::LOG;

#[test]
#[ignore = "needs the pinned clients; run `.ci/run clients`"]
fn claude_code_calls_our_tools_under_its_sessions_name() {
    let agent = Agent::new("claude");
    let world = &agent.world;
    let server = "interlinked mcp stdio --server ours -- interlinked mcp serve";
    let mut register = world.command("/bin/sh");
    register.args(["-c", &format!("claude mcp add --scope project interlinked -- {server}")]);
    assert!(register.envs(super::env_with_clients(world)).output().unwrap().status.success());
    world.sh("interlinked tasks create 'Fix the login'");

    let tool = |name: &str, arguments: Value| {
        Step::Native(Call { tool: format!("mcp__interlinked__{name}"), arguments })
    };
    let steps = [
        tool("claim_task", json!({ "task_id": 1 })),
        tool("claim_task", json!({ "task_id": 1 })),
        tool("file_reservation_paths", json!({ "paths": ["draft.txt"] })),
        Step::Write { path: world.path("draft.txt"), content: "mine\n".into() },
    ];
    let arguments = vec!["--allowedTools=mcp__interlinked".into()];
    let outcome = agent.run(&Turn { arguments, ..agent.turn(&steps) });
    let results = &outcome.transcript.results;
    assert_eq!(results.len(), 4, "{results:?}\n{:?}", outcome.exit);
    assert!(results[0].contains(r#""assignee_name":"claude-"#), "{results:?}");
    assert!(results[1].contains("already claimed by claude-"), "{results:?}");
    assert!(results[2].contains(r#""ok":true"#), "{results:?}");
    assert_eq!(world.read("draft.txt"), "mine\n");
    assert!(world.read(LOG).contains("mcp__ours__claim_task"));
}

use interlinked_scripted_model::{Call, Step, Turn};
use serde_json::{Value, json};

use super::Agent;
use crate::logs::LOG;
use crate::server::Site;

fn tool(name: &str, arguments: Value) -> Step {
    Step::Native(Call { tool: format!("mcp__interlinked__{name}"), arguments })
}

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

#[test]
#[ignore = "needs the pinned clients; run `.ci/run clients`"]
fn claude_code_calls_the_team_servers_tools() {
    let (agent, site) = (Agent::new("claude"), Site::sqlite());
    let (server, _, bo) = site.team();
    let url = format!("{}/mcp?workspace=shop&repository=shop.git", server.url);
    let header = format!("Authorization: Bearer {}", site.token("ada"));
    let add = format!(
        "claude mcp add --scope project --transport http interlinked '{url}' -H '{header}'"
    );
    let mut register = agent.world.command("/bin/sh");
    register.args(["-c", &add]).envs(super::env_with_clients(&agent.world));
    assert!(register.output().unwrap().status.success());
    let bo = bo.with(json!({ "repository": "shop.git" }));
    bo.call("create_task", json!({ "title": "Fix the login" }));
    bo.call("file_reservation_paths", json!({ "paths": ["src"] }));

    let steps = [
        tool("claim_task", json!({ "task_id": 1 })),
        tool("file_reservation_paths", json!({ "paths": ["src/app.ts"] })),
        tool("fetch_inbox", json!({ "agent_name": "bo" })),
        tool("send_message", json!({ "to": ["bo"], "body_md": "I need src" })),
    ];
    let arguments = vec!["--allowedTools=mcp__interlinked".into()];
    let outcome = agent.run(&Turn { arguments, ..agent.turn(&steps) });
    let results = &outcome.transcript.results;
    assert_eq!(results.len(), 4, "{results:?}\n{:?}", outcome.exit);
    assert!(results[1].contains(r#""ok":false"#), "{results:?}");
    assert!(results[2].contains("another person's agent"), "{results:?}");
    assert_eq!(bo.call("get_task", json!({ "task_id": 1 }))["task"]["assignee_name"], "ada");
    assert_eq!(bo.call("fetch_inbox", json!({}))["messages"][0]["body_md"], "I need src");
}

//! Each transcript is one that the real client wrote, with long texts shortened. In each, five
//! responses run `echo hello`, write a file, read `.env`, run a failing command, and end.

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::world;

const TIMELINE: &str = ".interlinked/timeline.jsonl";
const CLAUDE: &str = include_str!("../transcripts/claude.jsonl");
const CODEX: &str = include_str!("../transcripts/codex.jsonl");
const GEMINI: &str = include_str!("../transcripts/gemini.jsonl");
const COPILOT: &str = include_str!("../transcripts/copilot.jsonl");

/// A home in which each client has had that session in the project.
fn with_sessions() -> World {
    let world = world();
    let root = world.project.to_str().unwrap();
    for (name, text) in [
        (".claude/projects/-shop/s.jsonl", CLAUDE),
        (".codex/sessions/2026/12/25/rollout-s.jsonl", CODEX),
        (".gemini/tmp/shop/chats/session-s.jsonl", GEMINI),
        (".gemini/tmp/shop/.project_root", root),
        (".copilot/session-state/s/events.jsonl", COPILOT),
    ] {
        world.write(&format!("~/{name}"), text.replace("/home/dev/shop", root));
    }
    world
}

fn collect(world: &World, provider: &str, text: impl AsRef<[u8]>) -> Value {
    world.write("~/saved/deep/down/t.jsonl", text);
    world.run(&format!("interlinked collect --json --provider {provider} --dir ~/saved"), "").json()
}

fn total(world: &World, flags: &str) -> Value {
    world.run(&format!("interlinked data usage --json {flags}"), "").json()["total"].take()
}

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

#[test]
fn each_response_of_each_client_counts_once() {
    let world = with_sessions();
    world.sh("interlinked collect");
    // The model said 10 in, 3 of them cached, and 5 out. Claude's API counts the cache apart.
    assert_snapshot!(world.sh("interlinked data usage"), @r"
    SESSION   CLIENT       MODEL            RESPONSES  INPUT  CACHE READ  CACHE WRITE  OUTPUT
    eb4a4e86  copilot-cli  scripted         5          35     15          0            25
    a1f2f6c5  gemini-cli   gemini-2.5-pro   5          35     15          unknown      25
    01a2acdd  codex        gpt-5.5          5          35     15          0            25
    4a1185aa  claude-code  claude-opus-5-5  5          50     15          10           25
    total                                   20         155    60          10           100
    ");
    assert_eq!(total(&world, "--provider gemini")["responses"], 5);
    assert_eq!(total(&world, "--since 2026-12-25T11:01:50Z")["responses"], 5);
    assert_eq!(world.sh("git status --porcelain"), "");
}

#[test]
fn every_client_gives_the_same_story_without_the_secret_file() {
    let world = with_sessions();
    world.sh("interlinked collect");
    let timeline = world.read(TIMELINE);
    assert!(!timeline.contains("made-up-value"));
    for provider in ["claude-code", "codex", "gemini-cli", "copilot-cli"] {
        let texts = |category: &str| -> Vec<String> {
            let own = rows(&timeline).into_iter().filter(|row| row["provider"] == provider);
            let own = own.filter(|row| row["category"] == category);
            own.map(|row| row.get("text").unwrap_or(&row["tool_input"]).to_string()).collect()
        };
        assert_eq!(texts("user_prompt"), [r#""Tidy the café menu""#], "{provider}");
        assert_eq!(texts("agent_message").last().unwrap(), r#""done""#, "{provider}");
        let (calls, results) = (texts("tool_use"), texts("tool_result"));
        assert_eq!((calls.len(), results.len()), (4, 4), "{provider}");
        assert!(calls[0].contains("echo hello") && results[0].contains("hello"), "{provider}");
        assert_eq!(results[2], r#""[WITHHELD: secret file]""#, "{provider}");
    }
}

#[test]
fn what_the_record_has_is_skipped_also_from_archives_and_copies() {
    let world = world();
    let start: String = CLAUDE.split_inclusive('\n').take(12).collect();
    let first = collect(&world, "claude", start)["added"].as_u64().unwrap();
    world.sh("interlinked compact --keep-recent-mb 0");
    // A resumed session repeats the earlier one's rows under its own id.
    world.write("~/saved/resumed.jsonl", CLAUDE.replace(r#""sessionId":"4"#, r#""sessionId":"5"#));
    let second = collect(&world, "claude", CLAUDE)["added"].as_u64().unwrap();
    assert!(first > 0 && first + second == 20, "{first} and {second}");
    assert_eq!(collect(&world, "claude", CLAUDE)["added"], 0);
    assert_eq!(total(&world, "")["responses"], 5);
}

#[test]
fn only_this_projects_sessions_come_unasked() {
    let world = world();
    world.write("~/.codex/sessions/rollout-s.jsonl", CODEX);
    assert_snapshot!(world.run("interlinked collect; interlinked collect --all-projects --dry-run", ""), @r"
    exit 0
    --- stdout
    Added 0 rows from 0 transcripts in ~/.codex/sessions.
    Skipped 1 transcript of other projects (see --all-projects).
    Would add 15 rows from 1 transcript in ~/.codex/sessions.
    ");
    assert!(!world.path(TIMELINE).exists());
    assert_snapshot!(world.run("interlinked collect --provider claude", ""), @r"
    exit 1
    --- stderr
    error: there is no folder ~/.claude/projects
    hint: name the client with --client, and the folder of its transcripts with --from
    ");
}

#[test]
fn broken_and_unknown_rows_cost_only_themselves() {
    let world = world();
    let (head, tail) = COPILOT.split_once('\n').unwrap();
    let start = format!("\u{feff}{head}\r\n{{\"type\":\"new.kind\",\"data\":5}}\n\n[]\n");
    let text = [start.as_bytes(), b"\"\xff\"\n", tail.as_bytes(), b"{\"type\":"].concat();
    let report = collect(&world, "copilot", text);
    let named = report["problems"].as_array().unwrap().iter();
    let named: Vec<_> = named.map(|bad| format!("{} {}", bad["line"], bad["reason"])).collect();
    let expected =
        [r#"4 "it is not a JSON object""#, r#"5 "it is not UTF-8""#, r#"38 "it is cut short""#];
    assert_eq!(named, expected);
    assert_eq!(total(&world, "")["responses"], 5);
    assert_eq!(collect(&world, "claude", CODEX)["unrecognised_files"], 1);
}

#[test]
fn secrets_and_personal_data_stay_out() {
    let world = world();
    world.write(".interlinked/config.json", r#"{"pii_patterns":[{"pattern":"caf."}]}"#);
    let text = CODEX.replace("echo hello", "DB_PASSWORD=hush make");
    let text = text.replace("menu.txt", ".env.local").replace("+tea", "+NAME=hush");
    // Without its call, a result could be anything.
    let is_kept = |line: &&str| !(line.contains("cat .env") && line.contains("function_call"));
    collect(&world, "codex", text.split_inclusive('\n').filter(is_kept).collect::<String>());
    let timeline = world.read(TIMELINE);
    assert!(timeline.contains("Tidy the [REDACTED] menu"));
    assert!(!timeline.contains("hush") && !timeline.contains("made-up-value"), "{timeline}");
}

#[test]
fn the_last_figure_of_a_response_counts_and_a_missing_one_stays_unknown() {
    let world = world();
    let reply = |uuid: &str, id: &str, usage: Value| json!({ "type": "assistant", "uuid": uuid, "message": { "id": id, "usage": usage } });
    let usage = |output: u64| json!({ "input_tokens": 7.0, "output_tokens": output });
    let all = [reply("a", "m", usage(1)), reply("b", "m", usage(40)), reply("c", "n", Value::Null)];
    collect(&world, "claude", lines(&all[..1]));
    collect(&world, "claude", lines(&all));
    assert_snapshot!(world.sh("interlinked data usage --by model"), @r"
           CLIENT       MODEL    RESPONSES  INPUT  CACHE READ  CACHE WRITE  OUTPUT
           claude-code  unknown  2          7      unknown     unknown      40
    total                        2          7      unknown     unknown      40
    The sums fall short by 1 response whose size the client did not give.
    ");
}

#[test]
fn earlier_releases_transcripts_are_read() {
    let world = world();
    let mut codex = rows(CODEX);
    codex.retain(|row| row["type"] != "token_usage_record");
    codex.extend(codex.iter().rfind(|row| row["payload"]["type"] == "token_count").cloned());
    collect(&world, "codex", lines(&codex));
    assert_eq!(total(&world, "--provider codex")["tokens"]["output"], 25);

    let document = json!({ "sessionId": "old", "messages": rows(GEMINI)[1..] });
    world.write("~/saved/session-old.json", format!("{document:#}"));
    collect(&world, "gemini", "");
    assert_eq!(total(&world, "--session old")["tokens"]["output"], 25);
}

#[test]
fn the_typescript_tools_usage_counts_where_ours_does_not() {
    let world = world();
    let block = |session: &str, uuid: &str| {
        json!({ "session": session, "uuid": uuid, "seq": 0, "role": "assistant",
            "request_id": session, "usage": { "input": 100, "output": 100 } })
    };
    let cost = |session: &str| {
        json!({ "schema": "usage-delta.v1", "usage_id": session, "session_id": session,
            "input_tokens": 1000, "output_tokens": 1000 })
    };
    let ours = rows(CLAUDE)[0]["sessionId"].as_str().unwrap().to_owned();
    world.write(TIMELINE, lines(&[block("old", "a"), block("old", "b"), block(&ours, "c")]));
    world.write(".interlinked/costs.jsonl", lines(&[cost("old"), cost("older")]));
    collect(&world, "claude", CLAUDE);
    assert_eq!(total(&world, "")["tokens"]["output"], 1000 + 100 + 25);
}

#[test]
fn the_latest_transcript_comes_last_whoever_wrote_it() {
    let world = with_sessions();
    world.sh("touch -t 209901010000 ~/.claude/projects/*/s.jsonl; interlinked collect");
    assert_eq!(rows(&world.read(TIMELINE)).last().unwrap()["provider"], "claude-code");
}

#[test]
fn an_input_nested_to_the_parsers_limit_leaves_a_row_that_can_be_read() {
    let world = world();
    let arguments = format!("{}1{}", r#"{"a":"#.repeat(127), "}".repeat(127));
    let payload = json!({ "type": "function_call", "name": "x", "arguments": arguments });
    let text = lines(&[json!({ "type": "response_item", "payload": payload })]);
    assert_eq!(collect(&world, "codex", &text)["added"], 1);
    assert_eq!(collect(&world, "codex", &text)["added"], 0);
}

#[test]
fn a_patch_counts_as_a_change_if_it_went_through() {
    let changed = |text: &str| {
        let world = world();
        collect(&world, "codex", text);
        world.run("interlinked data files --json", "").json()["rows"][0]["changes"].take()
    };
    assert_eq!(changed(CODEX), 1);
    assert_eq!(changed(&CODEX.replace("Success. Updated", "Failed to update")), 0);
}

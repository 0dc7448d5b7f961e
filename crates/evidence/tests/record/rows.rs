use interlinked_evidence::Row;
use interlinked_model::text::sha256_hex;
use interlinked_model::{Decision, Verdict};
use serde_json::{Value, json};

use crate::rows;

fn after(tool: &str, input: Value, output: Value) -> Row {
    let fields = json!({ "tool_name": tool, "tool_input": input, "tool_response": output });
    rows("PostToolUse", fields, None).remove(0)
}

fn text(row: &Row) -> String {
    serde_json::to_string(row).unwrap()
}

#[test]
fn a_call_and_its_verdict_have_these_fields() {
    let ask = Decision {
        checkpoint: None,
        verdict: Verdict::Ask,
        rule: Some("git.discard".into()),
        message: "It would discard a.ts.".into(),
        code: Some("k3f9".into()),
    };
    let call =
        json!({ "tool_name": "Bash", "tool_input": { "command": "ls" }, "tool_use_id": "c" });
    let rows = rows("PreToolUse", call, Some(&ask));
    let row = |own: Value| {
        let mut row = json!({
            "schema_version": 5, "row_version": 1, "ts": "1970-01-01T00:00:00.000Z",
            "agent": "claude-code", "client": "claude-code", "tool": "Bash", "summary": "ls",
            "session": "s-1", "hook": "PreToolUse", "cwd": "/shop", "tool_use_id": "c",
        });
        row.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        row
    };
    let expected = json!([
        row(json!({ "type": "tool_use_start", "tool_input": { "command": "ls" } })),
        row(json!({
            "type": "guard_block", "guard_decision": "ask", "guard_rule_id": "git.discard",
            "guard_reason": "It would discard a.ts.", "guard_code": "k3f9",
        })),
    ]);
    assert_eq!(json!(rows), expected);
    assert_eq!(rows[1].verdict(), Some(Verdict::Ask));
    assert!(rows[1].judges(&rows[0]));
}

/// In each case, `hush` must not be recorded and `kept` must.
#[test]
fn secrets_stay_out() {
    let shell =
        |command: &str, output: &str| ("Bash", json!({ "command": command }), json!(output));
    let cases = [
        shell("API_TOKEN=hush kept", "password: hush"),
        shell("cat .env # kept", "COLOUR=hush"),
        shell("head .env* # kept", "COLOUR=hush"),
        shell("grep -o process.env a.ts | jq .key", "kept"),
        shell("grep -r C kept", "a.ts:1:C\napp/.env:2:COLOUR=hush\n"),
        shell("grep -rC1 C kept", "my-app/.env-1-SHADE=hush\n.env-TONE=hush\n"),
        shell("kept; echo \"${PAYMENT_SECRET}\"", "hush"),
        shell("printenv API_KEY # kept", "hush"),
        shell("echo $HOME; curl -H \"X: $API_KEY\" h", "kept"),
        shell("echo hush | docker login --password-stdin kept", ""),
        shell("echo 'A=b' C=hush >> .env && kept", ""),
        shell("cat > .env <<'EOF'\nCOLOUR=hush\nEOF\nkept", ""),
        shell("sed -i 's/a/hush/' .env; tee .env <<<hush; kept", ""),
        ("Bash", json!({ "command": ["mysql", "-phush", "kept"] }), json!("")),
        ("Read", json!({ "file_path": "kept/.npmrc" }), json!({ "file": { "content": "hush" } })),
        ("Write", json!({ "file_path": "kept/.env", "content": "hush" }), json!(["hush"])),
        ("Edit", json!({ "file_path": "kept/id_rsa", "old_string": "hush" }), json!("hush")),
        (
            "apply_patch",
            json!({ "command": "*** Begin Patch\n*** Add File: kept/.env\n+hush\n*** End Patch" }),
            json!(""),
        ),
        ("mcp__fs__read", json!({ "paths": ["kept/.env"] }), json!("hush")),
        (
            "mcp__http__get",
            json!({ "headers": { "Authorization": "hush" }, "args": ["--token", "hush", "kept"] }),
            json!({ "env": [{ "name": "DB_PASSWORD", "value": "hush" }], "secret=hush": 1 }),
        ),
    ];
    for (tool, input, output) in cases {
        let recorded = text(&after(tool, input, output));
        assert!(!recorded.contains("hush") && recorded.contains("kept"), "{recorded}");
    }
    let refusal = Decision { message: "not with --password hush".into(), ..Decision::PASS };
    let prompt = rows("UserPromptSubmit", json!({ "prompt": "use secret=hush" }), Some(&refusal));
    assert!(prompt.iter().all(|row| !text(row).contains("hush")), "{prompt:?}");
}

#[test]
fn a_secret_that_a_cut_would_split_is_redacted_first() {
    for padding in (180..200).chain(4070..4096) {
        let long = format!("{} pg://u:{}@host", "é".repeat(padding / 2), "hush".repeat(9));
        let recorded = text(&after("Bash", json!({ "command": long }), json!(long)));
        assert!(!recorded.contains("u:h"), "{recorded}");
    }
}

#[test]
fn what_is_cut_keeps_its_length_and_hash() {
    let long = "日本語".repeat(1000);
    let row = after("Bash", json!({ "command": "x" }), json!({ "a/b": [long], "stderr": "short" }));
    let sha256 = sha256_hex(long.as_bytes());
    let cut = json!([{ "field": "/tool_response/a~1b/0", "bytes": 9000, "sha256": sha256 }]);
    assert_eq!(row.get("cut"), Some(&cut));
    let expected = json!({ "a/b": [format!("{}…", &long[..4095])], "stderr": "short" });
    assert_eq!(row.get("tool_response"), Some(&expected));

    let many = after("mcp__db__query", json!({}), json!(vec![7; 100_000]));
    assert_eq!(many.get("cut").unwrap()[0]["bytes"], 200_001);
    assert!(text(&many).len() < 5000);
}

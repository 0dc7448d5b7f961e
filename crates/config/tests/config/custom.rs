use insta::assert_snapshot;
use interlinked_config::{Call, GuardConfig, ShellCommand};
use interlinked_model::ToolCall;
use serde_json::{Value, json};

use crate::{load, now, problems, world};

/// A rule against `make seed`, with `changes` made to it.
fn rule(changes: Value) -> Value {
    let mut rule = json!({
        "id": "mine", "enabled": true, "trigger": "PreToolUse", "tool_match": ["bash"],
        "action": "block", "severity": "high", "reason": "not here",
        "patterns": [{ "field": "command", "regex": r"\bmake\s+seed\b" }],
    });
    rule.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    rule
}

fn guard(file: Value) -> GuardConfig {
    load(&world(&[("guard-rules.json", &file.to_string())])).guard
}

/// Stands in for the shell parser, on lines that are simple enough. Like it, it leaves out
/// assignments, redirects and quotes.
fn commands(line: &str) -> Vec<ShellCommand> {
    let code = line.split(" #").next().unwrap();
    let command = |text: &str| {
        let text = text.split('>').next().unwrap().trim().trim_start_matches("ENV=dev ");
        let written = text.replace('\'', "");
        let unwrapped = written.trim_start_matches("sudo ").into();
        ShellCommand { executed: written.clone(), written, unwrapped }
    };
    code.split(['|', '&', ';']).map(command).filter(|c| !c.written.is_empty()).collect()
}

fn verdicts(guard: &GuardConfig, tool: &ToolCall, is_subagent: bool) -> String {
    let commands = || commands(tool.input["command"].as_str().unwrap());
    let objections = guard.objections(&Call { tool, is_subagent, now: now(), commands: &commands });
    objections.iter().map(|o| format!("{} {}", o.verdict, o.rule)).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(guard: &GuardConfig, stops: &[ToolCall], passes: &[ToolCall]) {
    for (calls, expected) in [(stops, "deny mine"), (passes, "")] {
        for call in calls {
            assert_eq!(verdicts(guard, call, false), expected, "{}", call.input);
        }
    }
}

fn shell(lines: &[&str]) -> Vec<ToolCall> {
    lines.iter().map(|line| ToolCall::shell(line)).collect()
}

#[track_caller]
fn check_patterns(patterns: Value, stops: &[&str], passes: &[&str]) {
    let guard = guard(json!({ "rules": [rule(json!({ "patterns": patterns }))] }));
    check(&guard, &shell(stops), &shell(passes));
}

fn call(name: &str, input: Value) -> ToolCall {
    interlinked_clients::tool_call(name.into(), input).unwrap()
}

fn patch(body: &str) -> ToolCall {
    call("apply_patch", json!({ "command": format!("*** Begin Patch\n{body}\n*** End Patch") }))
}

#[test]
fn patterns_are_javascripts() {
    check_patterns(json!([{ "regex": "deploy(?!.*--dry)" }]), &["DEPLOY it"], &["deploy --dry"]);
    check_patterns(json!([{ "regex": r"(?<!un)(\w+)-\1" }]), &["go-go"], &["go-to"]);
    check_patterns(json!([{ "regex": "-D", "flags": "g" }]), &["x -D"], &["x -d"]);
    check_patterns(json!([{ "regex": "ls", "flags": "y" }]), &["ls"], &["als"]);
    check_patterns(json!([{ "regex": "(ls" }, { "regex": "cat" }]), &["cat"], &["(ls)"]);
}

#[test]
fn a_line_is_read_whole_and_command_by_command() {
    let seed = |flags: &[&str]| {
        let mut pattern = json!({ "regex": "^make seed" });
        flags.iter().for_each(|flag| pattern[flag] = true.into());
        json!([pattern])
    };
    check_patterns(seed(&[]), &["cd db && make seed"], &["sudo make seed"]);
    check_patterns(seed(&["strip_wrappers"]), &["ls; sudo make seed"], &["echo make seed"]);
    check_patterns(seed(&["strip_wrappers", "executed_only"]), &["sudo make seed 'x'"], &[]);
    check_patterns(
        json!([{ "regex": r"dump.*\|\s*nc", "executed_only": true }]),
        &["dump 'db' | nc host"],
        &["echo 'dump' | nc host", "dump # | nc"],
    );
    check_patterns(
        json!([{ "regex": "deploy" }, { "regex": "--dry", "negate": true }]),
        &["deploy", "deploy --dry && deploy"],
        &["deploy --dry", "ls && deploy --dry"],
    );
    check_patterns(json!([{ "regex": "^ls", "negate": true }]), &["cat", "ls; cat"], &["ls"]);
}

#[test]
fn assignments_redirects_and_quotes_belong_to_their_command() {
    check_patterns(
        json!([{ "regex": "^make seed", "strip_wrappers": true }, { "regex": "ENV=dev|> log", "negate": true }]),
        &["ENV=dev make seed; sudo make seed"],
        &["ENV=dev sudo make seed", "ls; ENV=dev make seed", "make seed > log && ls"],
    );
    check_patterns(
        json!([{ "regex": r"> prod|\bdeploy\b", "executed_only": true }]),
        &["echo 'a' > prod", "sudo deploy"],
        &["echo '> prod'", "git commit -m 'deploy'"],
    );
}

#[test]
fn a_named_group_must_be_a_file_with_content() {
    let pattern = json!({ "regex": r">\s*(?<file>\S+)", "nonempty_file_group": "file" });
    let rules = json!({ "rules": [rule(json!({ "patterns": [pattern] }))] });
    let world = world(&[("guard-rules.json", &rules.to_string())]);
    world.sh("echo x > full && touch empty");
    let passes = shell(&["ls > empty", "ls > new", "ls > .git"]);
    check(&load(&world).guard, &shell(&["ls > full", "ls > new 2> 'full'"]), &passes);
}

#[test]
fn an_exception_frees_only_the_command_that_it_is_about() {
    let exceptions = json!({ "mine": ["seed ENV=dev", "cd lab && make seed"] });
    check(
        &guard(json!({ "rules": [rule(json!({}))], "extra_exceptions": exceptions })),
        &shell(&[
            "make seed",
            "make seed ENV=dev; make seed ENV=prod",
            "make seed ENV=dev; make seed",
        ]),
        &shell(&["ls && make seed ENV=dev", "cd lab && make seed"]),
    );
}

#[test]
fn fields_choose_the_verdict_and_whom_it_binds() {
    for (changes, main, subagent) in [
        (json!({ "action": "ask" }), "ask mine", "ask mine"),
        (json!({ "action": "soft_block" }), "ask mine", "ask mine"),
        (json!({ "action": "warn", "tool_match": ["*"] }), "warn mine", "warn mine"),
        (json!({ "applies_to_roles": ["subagent"] }), "", "deny mine"),
        (json!({ "applies_to_roles": ["lead"] }), "deny mine", ""),
        (json!({ "keywords": ["Make"], "expires_at": "2027-01-02" }), "deny mine", "deny mine"),
        (json!({ "reason": "", "tool_match": [" Bash "] }), "deny mine", "deny mine"),
        (json!({ "keywords": ["mak"] }), "", ""),
        (json!({ "expires_at": "2026-12-31T23:59:59Z" }), "", ""),
        (json!({ "enabled": false }), "", ""),
        (json!({ "tool_match": ["Write"] }), "", ""),
        (json!({ "requires_prior": { "tool": "Read" } }), "", ""),
    ] {
        let guard = guard(json!({ "rules": [rule(changes.clone())] }));
        let verdicts = |is_subagent| verdicts(&guard, &ToolCall::shell("make seed"), is_subagent);
        assert_eq!([verdicts(false), verdicts(true)], [main, subagent], "{changes}");
    }
}

#[test]
fn a_rule_on_write_and_edit_holds_for_patches() {
    let patterns = json!([
        { "field": "content", "regex": "debugger" },
        { "field": "file_path", "regex": "/tests/", "negate": true },
    ]);
    let changes =
        json!({ "tool_match": ["Write", "Edit"], "file_extensions": ["ts"], "patterns": patterns });
    check(
        &guard(json!({ "rules": [rule(changes)] })),
        &[
            call("Write", json!({ "file_path": "/a/b.ts", "content": "debugger" })),
            call(
                "MultiEdit",
                json!({ "file_path": "b.TS", "edits": [{ "new_string": "debugger" }] }),
            ),
            patch("*** Add File: tests/a.ts\n+1\n*** Update File: b.ts\n@@\n-1\n+debugger"),
        ],
        &[
            call("Write", json!({ "file_path": "/a/b.md", "content": "debugger" })),
            patch("*** Add File: tests/a.ts\n+debugger\n*** Add File: b.ts\n+1"),
            patch("*** Update File: b.ts\n@@\n-debugger\n+1"),
        ],
    );
}

#[test]
fn a_patch_is_no_command_unless_the_rule_names_its_tool() {
    let mention = [patch("*** Add File: README.md\n+make seed")];
    let on = |tool| guard(json!({ "rules": [rule(json!({ "tool_match": [tool] }))] }));
    check(&on("*"), &[], &mention);
    check(&on("apply_patch"), &mention, &[]);
}

#[test]
fn a_dotted_field_reaches_into_any_tools_input() {
    let patterns = json!([{ "field": "target.hosts.0", "regex": "^prod$" }]);
    let changes = json!({ "tool_match": ["mcp__ops__deploy"], "patterns": patterns });
    let to = |host| [call("mcp__ops__deploy", json!({ "target": { "hosts": [host] } }))];
    check(&guard(json!({ "rules": [rule(changes)] })), &to("prod"), &to("lab"));
}

#[test]
fn overrides_steer_distilled_rules() {
    let distilled = |id| rule(json!({ "id": id, "source": { "group_id": format!("of-{id}") } }));
    let rules = json!({ "version": 1, "distilled_at": "x", "rules": (["a", "b", "c", "d", "e"].map(distilled)) });
    let overrides = json!({
        "removed_groups": ["of-a"], "removed_rule_ids": ["b"], "disabled_rule_ids": ["c"],
        "modifications": { "d": { "action": "warn", "note": "noisy" } },
    });
    let world = world(&[
        ("distilled-rules.json", &rules.to_string()),
        ("distilled-rules.overrides.json", &overrides.to_string()),
    ]);
    assert_eq!(problems(&world), "");
    assert_eq!(
        verdicts(&load(&world).guard, &ToolCall::shell("make seed"), false),
        "warn d, deny e"
    );
}

#[test]
fn whatever_is_not_honoured_is_named_with_its_consequence() {
    let rules = json!({ "rules": [
        rule(json!({ "id": "a", "action": "rewrite", "rewrite": { "field": "command" } })),
        rule(json!({ "id": "b", "trigger": "PostToolUse", "active_when": { "skill": "x" } })),
        rule(json!({ "id": "c", "patterns": [{ "regex": 7 }] })),
        rule(json!({ "id": "d", "patterns": null })),
        rule(json!({ "id": "e", "patterns": [{ "regex": "(" }, { "regex": "x", "flags": "q" }] })),
        rule(json!({ "id": "f", "patterns": [{ "regex": "x", "nonempty_file_group": "g" }] })),
        rule(json!({ "trigger": "both", "expires_after": "1h", "colour": "red" })),
    ] });
    let world = world(&[("guard-rules.json", &rules.to_string())]);
    assert_snapshot!(problems(&world), @"
    Invalid guard-rules.json: rules[2].patterns[0].regex: expected text, found 7; the rule c is skipped
    Invalid guard-rules.json: rules[3]: `patterns` is missing; the rule d is skipped
    Unknown guard-rules.json: rules[6].colour: unknown key; it is ignored
    Unsupported guard-rules.json: rule a: `action: rewrite` is not supported; the rule is skipped
    Unsupported guard-rules.json: rule b: `active_when` is not supported; the rule is skipped
    Unsupported guard-rules.json: rule b: `trigger: PostToolUse` is not supported; the rule is skipped
    Unsupported guard-rules.json: rule mine: `trigger: both` is half supported; the rule applies only before a call
    Unsupported guard-rules.json: rule mine: `expires_after` is not supported; the rule applies until you set `expires_at`
    Invalid guard-rules.json: rule e: /(/i is not a valid regular expression (Unbalanced parenthesis); it matches nothing
    Invalid guard-rules.json: rule e: /x/q is not a valid regular expression (there is no flag `q`); it matches nothing
    Invalid guard-rules.json: rule f: /x/ has no group named g; it matches nothing
    ");
    check(&load(&world).guard, &shell(&["make seed"]), &shell(&["ls"]));
}

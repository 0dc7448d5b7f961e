//! `semantic.json` and its personal twin.

use insta::assert_snapshot;

use super::{shop, transcript};

#[test]
fn endpoints_tokens_and_mistakes_are_refused_and_never_quoted() {
    let world = shop();
    let refusal = |text: &str| {
        world.write(".interlinked/semantic.local.json", text);
        let run = world.run("interlinked semantic status", "");
        assert_eq!((run.code, &*run.stdout), (Some(1), ""), "{text}");
        world.scrub(run.stderr.lines().next().unwrap()) + "\n"
    };
    let refusals = [
        r#"{"endpoint": "embed.example.com"}"#,
        r#"{"api_token": "made-up-value"}"#,
        r#"{"model": "https://dev:made-up-value@example.com/v1"}"#,
        r#"{"device": {"url": "https://example.com"}}"#,
        r#"{"model": "all-MiniLM-L6-v2@0000"}"#,
        r#"{"include_test": true}"#,
        r#"{"threads": 0}"#,
        r#"{"exclude": ["{"]}"#,
        r#"{"version": 2}"#,
        r#"{"enabled": }"#,
        "[]",
    ];
    assert_snapshot!(refusals.map(refusal).concat(), @"
    error: in .interlinked/semantic.local.json, `endpoint` is not a setting; embedding runs on this machine alone, and takes no endpoint or token
    error: in .interlinked/semantic.local.json, `api_token` is not a setting; embedding runs on this machine alone, and takes no endpoint or token
    error: in .interlinked/semantic.local.json, `model` holds an address, but embedding runs on this machine alone, and takes no endpoint or token
    error: in .interlinked/semantic.local.json, `device` holds an address, but embedding runs on this machine alone, and takes no endpoint or token
    error: in .interlinked/semantic.local.json, `model` must be all-MiniLM-L6-v2
    error: in .interlinked/semantic.local.json, `include_test` is not a setting (did you mean `include_tests`?)
    error: in .interlinked/semantic.local.json, `threads` must be a whole number above zero
    error: in .interlinked/semantic.local.json, `exclude` has a bad glob: error parsing glob '{': unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)
    error: in .interlinked/semantic.local.json, `version` must be 1, the only one that this release knows
    error: cannot parse /world/home/code/shop/.interlinked/semantic.local.json: Unexpected close brace at line 1, column 13
    error: in .interlinked/semantic.local.json, expected an object, `{ … }`
    ");
}

#[test]
fn the_personal_file_wins() {
    let world = shop();
    let team = "\u{feff}{\r\n// Ours.\r\n\"$schema\": \"https://example.com\", \"version\": 1, \
        \"enabled\": false, \"model\": \"all-MiniLM-L6-v2@1110a243\",}";
    world.write(".interlinked/semantic.json", team);
    assert_snapshot!(transcript(&world, &["index", "search price"]), @"
    $ index
    exit 1
    --- stderr
    error: semantic search is switched off in this project
    hint: set `enabled` to true in .interlinked/semantic.local.json
    $ search price
    exit 1
    --- stderr
    error: semantic search is switched off in this project
    hint: set `enabled` to true in .interlinked/semantic.local.json
    ");

    world.write(".interlinked/semantic.local.json", r#"{"enabled": true, "device": "cpu"}"#);
    assert_snapshot!(transcript(&world, &["status"]), @"
    $ status
    exit 0
    --- stdout
    model-missing: the model all-MiniLM-L6-v2 is not installed
    Next: run `interlinked semantic install`
    --- stderr
    warning: in .interlinked/semantic.local.json, `device` is not supported; it is ignored
    ");
}

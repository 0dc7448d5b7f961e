//! Making the index, keeping it, and each state that it can be in.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;
use serde_json::json;

use super::{names, semantic, shop, shop_with_model, transcript};

const INDEX: &str = ".interlinked/index/functions/vectors";

#[test]
#[ignore = "needs the model"]
fn only_what_is_new_is_embedded() {
    let world = shop_with_model();
    let index = |flags: &str| {
        let done = semantic(&world, &format!("index {flags}"));
        assert_eq!(semantic(&world, "status")["state"], "current");
        [&done["embedded"], &done["functions"]].map(|count| count.as_u64().unwrap())
    };
    assert_eq!(index(""), [6, 6]);
    assert_eq!(index(""), [0, 6]);
    world.sh("mv net web && sed -i '1i # Moved down.\\n' mail/send.py");
    assert_eq!(index(""), [0, 6]);
    world.sh("sed -i s/smtp/relay/ mail/send.py && rm web/retry.go");
    assert_eq!(index(""), [1, 5]);

    let step_by_step = fs::read(world.path(INDEX)).unwrap();
    assert_eq!(index("--include-tests"), [1, 6]);
    assert_eq!(index(""), [0, 6]);
    assert_eq!(index("--rebuild"), [5, 5]);
    assert!(fs::read(world.path(INDEX)).unwrap() == step_by_step);
}

#[test]
#[ignore = "needs the model"]
fn it_is_private_and_holds_no_code() {
    let world = shop_with_model();
    world.write(".interlinked/semantic.json", r#"{"exclude": ["net"]}"#);
    world.write(".interlinked/index/functions/.interlinked-left-by-a-kill", "");
    world.write(".gitignore", "dist\n");
    for file in ["dist/a.js", "vendor/a.js", ".aws/a.js"] {
        world.write(file, "function hidden() {}\n");
    }
    assert_eq!(semantic(&world, "index")["functions"], 5);
    assert_eq!(world.sh("git status -suall .interlinked"), "?? .interlinked/semantic.json\n");
    assert_eq!(world.sh("ls -A .interlinked/index/functions"), ".gitignore\nlock\nvectors\n");
    assert_eq!(world.path(INDEX).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!String::from_utf8_lossy(&fs::read(world.path(INDEX)).unwrap()).contains("smtp"));

    world.write(
        ".interlinked/semantic.json",
        r#"{"include": ["src/**/*.{ts,rs}"], "include_tests": true}"#,
    );
    assert_eq!(names(&world, "search email --path mail"), "");
    assert_eq!(semantic(&world, "index")["functions"], 4);
}

#[test]
#[ignore = "needs the model"]
fn each_state_is_named_with_its_next_step() {
    let world = shop_with_model();
    assert_snapshot!(transcript(&world, &["status", "search price", "index", "status"]), @"
    $ status
    exit 0
    --- stdout
    absent: there is no index of functions
    Next: run `interlinked semantic index`
    $ search price
    exit 1
    --- stderr
    error: there is no index of functions
    hint: run `interlinked semantic index`
    $ index
    exit 0
    --- stdout
    Embedded 6 functions. The index holds 6 functions from 4 files.
    $ status
    exit 0
    --- stdout
    current: the index of functions is up to date
    The index holds 6 functions from 4 files.
    ");

    world.sh("echo >> src/cart.ts && rm mail/send.py");
    assert_snapshot!(transcript(&world, &["status", "search total price --top 2"]), @"
    $ status
    exit 0
    --- stdout
    stale: the index of functions is 2 files behind
    The index holds 6 functions from 4 files.
    Next: run `interlinked semantic index`
    $ search total price --top 2
    exit 0
    --- stdout
    SCORE  FUNCTION    PLACE
    0.55   totalPrice  src/cart.ts:1  (changed since)
    0.20   apply       src/cart.ts:6  (changed since)
    --- stderr
    warning: the index of functions is 2 files behind; run `interlinked semantic index`
    ");

    let lock = File::open(world.path(".interlinked/index/functions/lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(semantic(&world, "status")["state"], "building");
    assert_eq!(names(&world, "search price --top 1"), "totalPrice");
    lock.unlock().unwrap();

    world.sh(&format!("truncate -s -1 {INDEX}"));
    assert_snapshot!(transcript(&world, &["search price", "index"]), @"
    $ search price
    exit 1
    --- stderr
    error: the index of functions is damaged
    hint: run `interlinked semantic index`, which starts it over
    $ index
    exit 0
    --- stdout
    Started over, because the index of functions is damaged.
    Embedded 4 functions. The index holds 4 functions from 3 files.
    ");
}

#[test]
#[ignore = "needs the model"]
fn files_are_read_as_people_save_them_or_are_named() {
    let world = shop_with_model();
    let text = "# Café.\r\ndef brew():\r\n    pass\r\n";
    world.write("odd/bom.py", format!("\u{feff}{text}"));
    world.write("odd/cr.py", text.replace('\n', ""));
    world.write("odd/latin-1.py", text.chars().map(|c| c as u8).collect::<Vec<_>>());
    world.write("odd/-a b\n\x1b[2J.py", text);
    world.write("odd/empty.py", "");
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    world.write("odd/wide.py", utf16);
    assert_snapshot!(transcript(&world, &["index", "search make coffee --path odd"]), @r"
    $ index
    exit 0
    --- stdout
    Embedded 8 functions. The index holds 10 functions from 10 files.
    NOT INDEXED odd/wide.py: it is UTF-16 or binary; save it as UTF-8, or add it to skip_paths
    $ search make coffee --path odd
    exit 0
    --- stdout
    SCORE  FUNCTION  PLACE
    0.54   brew      odd/latin-1.py:2
    0.50   brew      odd/-a b\n\u{1b}[2J.py:2
    0.50   brew      odd/bom.py:2
    0.50   brew      odd/cr.py:2
    ");
    assert_eq!(semantic(&world, "status")["state"], "current");
}

#[test]
fn what_is_not_an_index_of_ours_is_named() {
    let world = shop();
    for (bytes, state) in
        [("", "corrupt"), ("{}\n", "corrupt"), ("interlinked-functions 2\n", "format-mismatch")]
    {
        world.write(INDEX, bytes);
        let status = semantic(&world, "status");
        assert_eq!((&status["state"], &status["functions"]), (&json!(state), &json!(0)));
    }
}

#[test]
fn vectors_of_another_model_are_never_compared() {
    let world = shop();
    let body = "{\"model\":\"other@1\",\"keeps_tests\":false,\"files\":{}}\n";
    let checksum = crc32fast::hash(body.as_bytes());
    world.write(INDEX, format!("interlinked-functions 1 {checksum:08x}\n{body}"));
    assert_eq!(semantic(&world, "status")["state"], "model-mismatch");
    assert_snapshot!(transcript(&world, &["search price"]), @"
    $ search price
    exit 1
    --- stderr
    error: the index of functions was made by other@1, not all-MiniLM-L6-v2
    hint: run `interlinked semantic index`, which starts it over
    ");
}

#[test]
fn a_clone_neither_brings_an_index_nor_places_ours() {
    let world = shop();
    world.write(INDEX, "");
    world.sh("git add -f .interlinked");
    let tracked = transcript(&world, &["status"]);
    world.sh("git rm -rqf .interlinked && mkdir .interlinked \
        && ln -s ~/Documents .interlinked/index && git add .interlinked");
    assert_eq!(transcript(&world, &["status"]), tracked);
    assert_snapshot!(tracked, @"
    $ status
    exit 1
    --- stderr
    error: git tracks .interlinked/index/functions/vectors, or a symlink on the way to it
    hint: remove it with `git rm`; each checkout makes its own index
    ");
}

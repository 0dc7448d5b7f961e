//! `search`: what it finds, in which order, and what it keeps to itself.

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::json;

use crate::support::world;

/// Each hit as `file:line`.
#[track_caller]
fn places(world: &World, arguments: &str) -> String {
    let found = world.run(&format!("interlinked search --json {arguments}"), "").json();
    let hits = found["hits"].as_array().unwrap().iter();
    let places = hits.map(|hit| format!("{}:{}", hit["file"].as_str().unwrap(), hit["line"]));
    places.collect::<Vec<_>>().join(" ")
}

#[test]
fn terms_that_stand_together_come_first() {
    let world = world();
    world.write("a.md", "There is no retry.\n");
    world.write(
        "src/net.ts",
        "// Calls out.\nconst retryLimit = 3;\nwait(TIMEOUT);\n\n\n\nretry();\n",
    );
    assert_snapshot!(world.run("interlinked search retry timeout --context 1 --limit 2", ""), @"
    exit 0
    --- stdout
    src/net.ts:3
      2  const retryLimit = 3;
    > 3  wait(TIMEOUT);
      4

    src/net.ts:7
      6
    > 7  retry();

    2 hits shown; the terms are on 4 lines in 2 of 9 files.
    ");
}

#[test]
fn a_definition_comes_before_uses_and_a_rare_term_before_a_common_one() {
    let world = world();
    world.write("a.py", "subtotal = 1\n");
    world.write("b.py", "print(total(cart))\n");
    world.write("c.py", "def total(cart):\n");
    world.write("d.py", "discount()\n");
    assert_eq!(places(&world, "total"), "c.py:1 b.py:1 a.py:1");
    assert_eq!(places(&world, "cart discount --limit 1"), "d.py:1");
    assert_eq!(places(&world, "'total(cart))'"), "b.py:1");
    assert_eq!(places(&world, "'t.tal'"), "");
}

#[test]
fn filters_only_narrow() {
    let world = world();
    for file in
        [".github/ci.yml", "dist/out.ts", "lib/a.py", "src/a.py", "src/a.ts", ".interlinked/x"]
    {
        world.write(file, "needle\n");
    }
    world.sh("git commit -qm needle --allow-empty && ln -s a.py src/link.py");
    for (arguments, expected) in [
        ("", ".github/ci.yml:1 lib/a.py:1 src/a.py:1 src/a.ts:1"),
        ("--glob '*'", ".github/ci.yml:1 lib/a.py:1 src/a.py:1 src/a.ts:1"),
        ("--glob '*.ts'", "src/a.ts:1"),
        ("--glob '!src' --type py", "lib/a.py:1"),
        ("--type ts,yaml --engine ripgrep", ".github/ci.yml:1 src/a.ts:1"),
        ("-C src --path a.py", "src/a.py:1"),
        ("--path src", "src/a.py:1 src/a.ts:1"),
        ("--path dist", ""),
    ] {
        assert_eq!(places(&world, &format!("needle {arguments}")), expected, "{arguments}");
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    let world = world();
    let text = "one\r\nle café\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    world.write("be", utf16(u16::to_be_bytes));
    world.write("bom", format!("\u{feff}{text}"));
    world.write("cr", text.replace('\n', ""));
    world.write("latin-1", text.chars().map(|c| c as u8).collect::<Vec<_>>());
    world.write("le", utf16(u16::to_le_bytes));
    world.write("binary", format!("{text}\0"));
    let found = world.run("interlinked search CAFÉ --json", "").json();
    let lines = json!([{ "line": 1, "text": "one" }, { "line": 2, "text": "le café" }]);
    let hits = found["hits"].as_array().unwrap();
    assert!(hits.len() == 5 && hits.iter().all(|hit| hit["lines"] == lines), "{found:#}");
}

#[test]
fn no_secret_or_escape_reaches_the_terminal() {
    let world = world();
    let body = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUZq7Xw4Kp9Lm2Vt8Rc5Ny1Hd6Gs3Jf0Ue\n".repeat(3);
    let key = format!("-----BEGIN PRIVATE {0}-----\n{body}-----END PRIVATE {0}-----\n", "KEY");
    world.write("prod.env", "NEEDLE=made-up-value\n");
    world.write(".aws/notes", "needle\n");
    world.write("key.js", format!("const key = `{key}`; // needle\n"));
    world.write("odd\n\x1b[2J.js", "needle(\x1b]0;x\x07); password = 'correct-horse-9';\n");
    assert_snapshot!(world.run("interlinked search needle --context 3", ""), @r"
    exit 0
    --- stdout
    key.js:6
      3  [REDACTED]
      4  [REDACTED]
      5  [REDACTED]
    > 6  `; // needle

    odd\n\u{1b}[2J.js:1
    > 1  needle(\u{1b}]0;x\u{7}); password = '[REDACTED]';

    NOT SEARCHED .aws/notes: it is a secret file
    NOT SEARCHED prod.env: it is a secret file
    2 hits shown; the terms are on 2 lines in 2 of 9 files.
    ");
}

#[test]
fn a_line_stays_readable() {
    let world = world();
    let shown = |file: &str, text: &str| {
        world.write(file, text);
        let found =
            world.run(&format!("interlinked search secret --path {file} --json"), "").json();
        found["hits"][0]["lines"][0]["text"].as_str().unwrap().to_owned()
    };
    assert_eq!(shown("a.rs", "let secret = match kind {"), "let secret = match kind {");
    assert_eq!(shown("a.ini", "secret = horse9"), "secret = [REDACTED]");
    let cut = shown("a.js", &format!("{0}secret{0}", "é;".repeat(5000)));
    assert_eq!(cut, format!("…{}secret{}…", "é;".repeat(20), "é;".repeat(96)));
}

#[test]
fn bad_arguments_are_named() {
    let world = world();
    let runs = ["' '", "a --type cobol9", "a --glob '{'", "a --path gone", "a --path ..", "zzz"]
        .map(|arguments| world.run(&format!("interlinked search {arguments}"), "").to_string());
    assert_snapshot!(world.scrub(&runs.concat()), @"
    exit 1
    --- stderr
    error: there is nothing to search for
    hint: give a few words, such as `retry timeout`
    exit 1
    --- stderr
    error: unrecognized file type: cobol9
    hint: name a type such as rust, ts, js, py, go or md, or use --glob
    exit 1
    --- stderr
    error: error parsing glob '{': unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)
    hint: write a glob as in .gitignore, such as 'src/**/*.ts'
    exit 1
    --- stderr
    error: cannot find gone: No such file or directory (os error 2)
    hint: name a file or folder in the project
    exit 1
    --- stderr
    error: .. is outside /world/home/code/shop
    hint: name another project with -C
    exit 0
    --- stdout
    Nothing matches in 7 files.
    ");
}

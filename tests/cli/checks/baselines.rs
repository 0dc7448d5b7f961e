//! The run on a copy with the edits undone, in projects that make that hard.

use super::real_checkers::{PYTHON, RUST, Sample, TYPESCRIPT};
use super::{Session, places, results};

const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n");
const OLD_FAULT: &str = "export const old: number = 'a';\n";

#[test]
#[ignore = "needs the real checkers"]
fn a_build_script_writes_to_the_copy_alone() {
    let files = &[
        MANIFEST,
        (".gitignore", "made/\ntarget/\n"),
        ("version.txt", "1"),
        (
            "build.rs",
            r#"use std::{fs, process::Command};
            fn main() {
                assert!(Command::new("git").args(["rev-parse", "HEAD"]).status().unwrap().success());
                fs::create_dir_all("made").unwrap();
                for it in ["copy.txt", "made/copy.txt"] { fs::copy("src/price.rs", it).unwrap(); }
            }"#,
        ),
        ("src/price.rs", "pub fn price() -> i32 { 1 }\n"),
        ("src/lib.rs", "mod price;\npub fn total() -> i32 { price::price() }\n"),
    ];
    let world = Sample { files, ..RUST }.world();
    world.sh("cargo check -q && sleep 0.05");
    let heard = Session::claude(&world).edit("src/price.rs", "i32", "u8");
    assert_eq!(places(&heard), ["src/lib.rs:2:25: error [cargo_check E0308]"]);
    assert_eq!(results(&world, "cargo_check")[0]["executions"], 2);
    for made in ["copy.txt", "made/copy.txt"] {
        assert_eq!(world.read(made), world.read("src/price.rs"));
    }
}

#[test]
#[ignore = "needs the real checkers"]
fn a_copy_that_cannot_be_checked_is_no_reason_for_silence() {
    let files = &[
        MANIFEST,
        ("build.rs", r#"fn main() { assert!(!env!("CARGO_MANIFEST_DIR").contains("-before-")); }"#),
        ("src/lib.rs", "fn price() -> i32 { 1 }\npub fn total() -> i32 { price() }\n"),
    ];
    let world = Sample { files, ..RUST }.world();
    let heard = Session::claude(&world).edit("src/lib.rs", "i32", "u8");
    let doubt = "NOT CHECKED: whether your edits caused what cargo_check finds at src/lib.rs:2,";
    assert!(heard.contains(doubt), "{heard}");
    assert_eq!(results(&world, "cargo_check")[0]["outcome"], "partial");
}

#[test]
#[ignore = "needs the real checkers"]
fn of_two_agents_in_one_batch_the_one_that_broke_it_hears() {
    for [harmless, harmful] in [["s-1", "s-2"], ["s-2", "s-1"]] {
        let world = TYPESCRIPT.world();
        let [harmless, harmful] =
            [harmless, harmful].map(|id| Session::new(&world, "claude-code", id));
        harmless.replace("src/app.ts", "MARK", "a comment");
        harmful.replace("src/price.ts", "number => 1", "string => ''");
        assert_eq!(places(&harmful.catch_up()), ["src/app.ts:4:14: error [typescript TS2322]"]);
        assert_eq!((harmless.catch_up(), harmless.stop(false)), (String::new(), None));
    }
}

#[test]
#[ignore = "needs the real checkers"]
fn to_move_a_project_introduces_only_what_the_move_broke() {
    let files = &[
        (".gitignore", "node_modules/\n"),
        ("common.ts", "export const common = 1;\n"),
        ("web/tsconfig.json", "{}"),
        ("web/node_modules/dep/index.d.ts", "export declare const dep: string;\n"),
        ("web/a.ts", "import { dep } from 'dep';\nexport const old: number = dep;\n"),
        ("web/b.ts", "import * as a from './a';\nexport const b = a.absent;\n"),
        ("web/c.ts", "export { common } from '../common';\n"),
    ];
    let world = Sample { files, ..TYPESCRIPT }.world();
    let agent = Session::claude(&world);
    assert_eq!(agent.shell("git mv web app"), "");
    let heard = agent.shell("mkdir apps && git mv app apps/web");
    assert_eq!(places(&heard), ["apps/web/c.ts:1:24: error [typescript TS2307]"]);
}

#[test]
#[ignore = "needs the real checkers"]
fn to_set_a_checker_up_introduces_nothing() {
    let world = Sample { files: &[("a.ts", OLD_FAULT)], ..TYPESCRIPT }.world();
    let heard = Session::claude(&world).shell("echo {} > tsconfig.json; sed s/old/b/ a.ts > b.ts");
    assert_eq!(places(&heard), ["b.ts:1:14: error [typescript TS2322]"]);

    let world = Sample { files: &[("a.py", "old: int = 'a'\n")], ..PYTHON }.world();
    assert_eq!(Session::claude(&world).shell("echo '[mypy]' > mypy.ini"), "");
}

#[test]
#[ignore = "needs the real checkers"]
fn a_workspaces_packages_are_those_of_the_copy() {
    let files = &[
        (".gitignore", "node_modules/\n"),
        ("tsconfig.json", r#"{ "include": ["packages"] }"#),
        ("packages/price/index.ts", "export const price = 1;\n"),
        ("packages/app/old.ts", OLD_FAULT),
        ("packages/app/index.ts", "import { price } from '@shop/price';\nprice.toFixed();\n"),
    ];
    let world = Sample { files, ..TYPESCRIPT }.world();
    world.sh("mkdir -p node_modules/@shop && ln -s ../../packages/price node_modules/@shop/");
    let heard = Session::claude(&world).edit("packages/price/index.ts", "1", "true");
    assert_eq!(places(&heard), ["packages/app/index.ts:2:7: error [typescript TS2339]"]);
}

const INCLUDER: &[(&str, &str)] = &[
    MANIFEST,
    (".gitignore", "target/\n"),
    ("price.txt", "1"),
    ("src/lib.rs", "// MARK\nconst _: () = assert!(include_str!(\"../price.txt\").len() == 1);\n"),
];

#[test]
#[ignore = "needs the real checkers"]
fn an_error_that_comes_through_an_included_file_is_its_editors() {
    let world = Sample { files: INCLUDER, ..RUST }.world();
    let [harmless, harmful] = ["s-1", "s-2"].map(|id| Session::new(&world, "claude-code", id));
    harmless.replace("src/lib.rs", "MARK", "a comment");
    harmful.replace("price.txt", "1", "22");
    assert_eq!(places(&harmful.catch_up()), ["src/lib.rs:2:15: error [cargo_check E0080]"]);
    assert_eq!((harmless.catch_up(), harmless.stop(false)), (String::new(), None));

    assert_eq!(harmful.edit("price.txt", "22", "3"), "");
    assert_eq!(harmful.stop(false), None);
}

#[test]
#[ignore = "needs the real checkers"]
fn what_the_person_breaks_through_an_included_file_is_not_the_agents() {
    let world = Sample { files: INCLUDER, ..RUST }.world();
    let agent = Session::claude(&world);
    assert_eq!(agent.edit("src/lib.rs", "MARK", "one"), "");
    world.sh("printf 22 > price.txt; sleep 0.05");
    assert_eq!(agent.edit("src/lib.rs", "one", "two"), "");
    assert_eq!(results(&world, "cargo_check")[1]["outcome"], "nothing_new");
}

//! The checkers of the table, as `.ci/run` installs them, in projects that already have errors.

use std::path::{Path, PathBuf};

use interlinked_testkit::World;
use serde_json::json;

use super::{Session, configure, places, results, settle};
use crate::support::world;

/// Names the folders that hold the checkers, as `PATH` does.
const CHECKERS: &str = "INTERLINKED_TEST_CHECKERS";

/// A project with a fault, and edits to one of its files.
pub struct Sample {
    /// The first is the checker, whose starts are counted in `~/runs`.
    pub programs: &'static [&'static str],
    pub files: &'static [(&'static str, &'static str)],
    /// Its first line is a comment that says `MARK`.
    pub edited: &'static str,
    /// What a comment starts with.
    pub comment: &'static str,
    /// A line like the one with the old fault, and the start of what is said of it.
    pub fault: (&'static str, &'static str),
}

pub static RUST: Sample = Sample {
    programs: &["cargo", "rustc"],
    files: &[
        ("Cargo.toml", "[workspace]\nmembers = ['core', 'app']\nresolver = '2'\n"),
        ("core/Cargo.toml", "[package]\nname = 'shop-core'\nversion = '0.1.0'\nedition = '2021'\n"),
        ("core/src/lib.rs", "// MARK\npub fn price() -> i32 { 1 }\n"),
        (
            "app/Cargo.toml",
            "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2021'\n\
             [dependencies]\nshop-core = { path = '../core' }\n",
        ),
        (
            "app/src/lib.rs",
            "// MARK\npub fn old() -> i32 { \"a\" }\npub fn total() -> i32 { shop_core::price() }\n",
        ),
    ],
    edited: "app/src/lib.rs",
    comment: "//",
    fault: ("pub fn new() -> i32 { \"b\" }", "app/src/lib.rs:1:23: error [cargo_check E0308]"),
};

pub static TYPESCRIPT: Sample = Sample {
    programs: &["tsc", "node"],
    files: &[
        (
            "tsconfig.json",
            "// A list of others.\n{ \"files\": [], \"references\": [{ \"path\": \"./tsconfig.app.json\" },] }",
        ),
        (
            "tsconfig.app.json",
            r#"{ "compilerOptions": { "strict": true, "composite": true }, "include": ["src"] }"#,
        ),
        ("src/price.ts", "export const price = (): number => 1;\n"),
        (
            "src/app.ts",
            "// MARK\nimport { price } from './price';\nexport const old: number = 'a';\n\
             export const total: number = price();\n",
        ),
    ],
    edited: "src/app.ts",
    comment: "//",
    fault: ("export const fresh: number = 'b';", "src/app.ts:1:14: error [typescript TS2322]"),
};

pub static PYTHON: Sample = Sample {
    programs: &["mypy", "ruff"],
    files: &[
        ("pyproject.toml", "[tool.mypy]\nstrict = true\n[tool.ruff.lint]\nselect = ['F']\n"),
        ("shop/__init__.py", ""),
        ("shop/price.py", "def price() -> int:\n    return 1\n"),
        ("shop/app.py", "# MARK\nfrom shop.price import price\nold = gone\ntotal: int = price()\n"),
    ],
    edited: "shop/app.py",
    comment: "#",
    // Both checkers see it.
    fault: ("new = absent", "shop/app.py:1:7: error [python_typecheck name-defined]"),
};

impl Sample {
    /// Committed and enabled, with no checker in sight.
    pub fn bare_world(&self) -> World {
        let world = world();
        self.files.iter().for_each(|(name, text)| world.write(name, text));
        world.sh("git add -A && git commit -qm sample && interlinked enable --client claude");
        world
    }

    pub fn world(&self) -> World {
        let world = self.bare_world();
        for (at, program) in self.programs.iter().enumerate() {
            let count = if at == 0 { "echo run >> ~/runs\n" } else { "" };
            let script = format!("#!/bin/sh\n{count}exec '{}' \"$@\"\n", find(program).display());
            world.write(&format!("~/../bin/{program}"), script);
            world.sh(&format!("chmod +x ~/../bin/{program}"));
        }
        world
    }

    pub fn mark(&self) -> String {
        format!("{} MARK", self.comment)
    }

    /// Returns the world with the fault mended again.
    fn tells_of_its_fault_alone(&self) -> World {
        let world = self.world();
        let (agent, mark, (fault, told)) = (Session::claude(&world), self.mark(), self.fault);
        assert_eq!(
            agent.edit(self.edited, &mark, &format!("{mark}\n{} moved down", self.comment)),
            ""
        );
        let heard = agent.edit(self.edited, &mark, &format!("{fault}\n{mark}"));
        assert_eq!((places(&heard), heard.lines().count()), (vec![told], 2), "{heard}");
        assert_eq!(agent.edit(self.edited, &format!("{fault}\n"), ""), "");
        assert_eq!(agent.stop(false), None);
        let others = world.sh("git ls-files -mo --exclude-standard");
        assert_eq!(others, format!("{}\n", self.edited));
        world
    }
}

fn find(program: &str) -> PathBuf {
    let named = std::env::var(CHECKERS).expect("no checkers are named; use `.ci/run clients`");
    let toolchain = Path::new(env!("CARGO")).parent().map(Path::to_owned);
    let mut places =
        toolchain.into_iter().chain(std::env::split_paths(&named)).map(|it| it.join(program));
    places
        .find(|it| it.is_file())
        .unwrap_or_else(|| panic!("{program} is missing; use `.ci/run clients`"))
}

#[test]
#[ignore = "needs the real checkers"]
fn cargo() {
    let world = RUST.tells_of_its_fault_alone();
    let agent = Session::new(&world, "claude-code", "s-2");
    let heard = agent.edit("core/src/lib.rs", "i32 { 1 }", "u8 { 1 }");
    assert_eq!(places(&heard), ["app/src/lib.rs:4:25: error [cargo_check E0308]"]);
    assert_eq!(agent.edit("core/src/lib.rs", "u8 { 1 }", "i32 { 1 }"), "");

    // What a syntax error hides is not new when it comes back.
    let heard = agent.edit("core/src/lib.rs", "{ 1 }", "{ 1");
    assert!(matches!(places(&heard)[..], [one] if one.contains("core/src/lib.rs:2")), "{heard}");
    assert_eq!(agent.edit("core/src/lib.rs", "{ 1", "{ 1 }"), "");
}

#[test]
#[ignore = "needs the real checkers"]
fn a_baseline_leaves_the_projects_own_builds_true() {
    let world = RUST.world();
    world.sh("sed -i /old/d app/src/lib.rs && cargo check -q --all-targets");
    let agent = Session::claude(&world);
    assert_eq!(places(&agent.edit("core/src/lib.rs", "{ 1 }", "{ 1.5 }")).len(), 1);
    assert_eq!(results(&world, "cargo_check")[0]["executions"], 2);
    assert!(world.run("cargo check --all-targets", "").stderr.contains("E0308"));
}

#[test]
#[ignore = "needs the real checkers"]
fn cargo_says_what_an_old_error_keeps_it_from() {
    let world = RUST.world();
    world.sh("echo 'pub fn f() -> u8 { 1.5 }' >> core/src/lib.rs");
    let agent = Session::claude(&world);
    let heard = agent.edit(RUST.edited, "// MARK", RUST.fault.0);
    assert!(heard.contains("NOT CHECKED: cargo_check on app/src/lib.rs"), "{heard}");
}

#[test]
#[ignore = "needs the real checkers"]
fn what_a_stale_lock_file_kept_from_cargo_is_told_at_the_stop() {
    let world = RUST.world();
    world.sh("cargo generate-lockfile -q --offline && sleep 0.05");
    let agent = Session::claude(&world);
    assert!(agent.edit("app/Cargo.toml", "0.1.0", "0.2.0").contains("NOT CHECKED"));
    assert_eq!(agent.edit(RUST.edited, "// MARK", RUST.fault.0), "");
    agent.shell("cargo generate-lockfile -q --offline");
    let at_once = agent.stop(false).unwrap_or_default();
    settle(&world);
    assert_eq!(places(&(at_once + &agent.read())), [RUST.fault.1]);
}

#[test]
#[ignore = "needs the real checkers"]
fn clippy() {
    let sample = Sample {
        programs: &["cargo", "rustc", "cargo-clippy"],
        files: &[
            ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n[lints.clippy]\n"),
            ("src/lib.rs", "// MARK\npub fn old() -> u8 { return 1; }\n"),
        ],
        edited: "src/lib.rs",
        comment: "//",
        fault: (
            "pub fn new() -> u8 { return 2; }",
            "src/lib.rs:1:22: warning [cargo_clippy clippy::needless_return]",
        ),
    };
    assert!(results(&sample.tells_of_its_fault_alone(), "cargo_check").is_empty());
}

#[test]
#[ignore = "needs the real checkers"]
fn tsc() {
    let world = TYPESCRIPT.tells_of_its_fault_alone();
    let agent = Session::new(&world, "claude-code", "s-2");
    let heard = agent.shell("sed -i 's/number => 1/string => String(1)/' src/price.ts");
    assert_eq!(places(&heard), ["src/app.ts:5:14: error [typescript TS2322]"]);
    assert_eq!(places(&agent.edit("src/price.ts", "String(1)", "String(1")).len(), 1);
    assert_eq!(agent.edit("src/price.ts", "string => String(1", "number => 1"), "");

    let heard = agent.edit("legacy/old.ts", "export {};", "export const a = 1;");
    assert!(heard.contains("NOT CHECKED: typescript on legacy/old.ts"), "{heard}");
    assert_eq!(
        places(&agent.shell("rm src/price.ts")),
        ["src/app.ts:3:23: error [typescript TS2307]"]
    );
}

#[test]
#[ignore = "needs the real checkers"]
fn tsc_says_when_it_stops_at_an_old_mistake() {
    for breakage in [
        "echo 'let (' > src/bad.ts",
        "sed -i 's/\"strict\": true/\"types\": [\"gone\"]/' tsconfig.app.json",
    ] {
        let world = TYPESCRIPT.world();
        world.sh(breakage);
        let heard = Session::claude(&world).edit("src/app.ts", "// MARK", TYPESCRIPT.fault.0);
        assert!(
            heard.contains("NOT CHECKED") && heard.contains("was there already, at"),
            "{heard}"
        );
    }
}

#[test]
#[ignore = "needs the real checkers"]
fn mypy_and_ruff() {
    let world = PYTHON.tells_of_its_fault_alone();
    let agent = Session::new(&world, "claude-code", "s-2");
    let heard = agent.edit(
        "shop/price.py",
        "def price() -> int:\n    return 1",
        "import os\ndef price() -> str:\n    return ''",
    );
    let expected = [
        "shop/app.py:5:14: error [python_typecheck assignment]",
        "shop/price.py:1:8: warning [ruff_lint F401]",
    ];
    assert_eq!(places(&heard), expected);

    // Two modules of one name keep mypy from the project as a whole.
    world.sh("mkdir a b && touch a/run.py b/run.py && sleep 0.05");
    let heard = agent.shell("echo 'x: int = None' >> a/run.py");
    assert_eq!(places(&heard), ["a/run.py:1:10: error [python_typecheck assignment]"]);
}

#[test]
#[ignore = "needs the real checkers"]
fn mypy_says_what_its_settings_leave_out() {
    for (setting, file) in
        [("exclude = 'tools/'", "tools/é b.py"), ("files = 'shop/app.py'", "run.py")]
    {
        let world = PYTHON.world();
        world.sh(&format!("sed -i \"s|strict = true|{setting}|\" pyproject.toml"));
        world.write(file, "x = 1\n");
        let agent = Session::claude(&world);
        // It follows an import, and the second time has the file in its cache.
        assert_eq!(agent.edit("shop/price.py", "1", "2"), "");
        assert_eq!(agent.edit("shop/price.py", "2", "3"), "");
        let heard = agent.edit(file, "x = 1", "x: str = 1");
        assert!(heard.contains(&format!("NOT CHECKED: python_typecheck on {file}")), "{heard}");
    }
}

#[test]
#[ignore = "needs the real checkers"]
fn tsc_checks_javascript_where_its_settings_do() {
    let world = TYPESCRIPT.world();
    world.write("src/plain.js", "/** @type {number} */\nexport const n = 1;\n");
    let agent = Session::claude(&world);
    assert_eq!(agent.edit("src/plain.js", "= 1", "= 2"), "");
    assert!(!world.path("~/runs").exists());

    world.write("base.json", r#"{ "compilerOptions": { "allowJs": true, "checkJs": true } }"#);
    world.sh(r#"sed -i 's|^{|{ "extends": "./base",|' tsconfig.app.json && sleep 0.05"#);
    let heard = agent.edit("src/plain.js", "= 2", "= 'two'");
    assert_eq!(places(&heard), ["src/plain.js:2:14: error [typescript TS2322]"]);
}

#[test]
#[ignore = "needs the real checkers"]
fn the_other_checkers() {
    const SCRIPT: (&str, &str) = ("src/a.js", "// MARK\nexport const a = 1;\ndebugger;\n");
    let script =
        Sample { programs: &[], files: &[], edited: SCRIPT.0, comment: "//", fault: ("", "") };
    let samples = [
        Sample {
            programs: &["biome", "node"],
            files: &[("biome.json", "{}"), SCRIPT],
            fault: ("debugger;", "src/a.js:1:1: error [biome_lint lint/suspicious/noDebugger]"),
            ..script
        },
        Sample {
            programs: &["eslint", "node"],
            files: &[
                ("eslint.config.mjs", "export default [{ rules: { 'no-debugger': 'warn' } }];"),
                SCRIPT,
            ],
            fault: ("debugger;", "src/a.js:1:1: warning [eslint no-debugger]"),
            ..script
        },
        Sample {
            programs: &["pyright", "node"],
            files: &[("pyrightconfig.json", "{}"), ("a.py", "# MARK\nold: int = 'a'\n")],
            edited: "a.py",
            comment: "#",
            fault: ("new: int = 'a'", "a.py:1:12: error [pyright reportAssignmentType]"),
        },
        Sample {
            programs: &["ruff"],
            files: &[("a.py", "# MARK\nimport sys\n")],
            edited: "a.py",
            comment: "#",
            fault: ("import os", "a.py:1:8: warning [ruff_lint F401]"),
        },
        Sample {
            programs: &["shellcheck"],
            files: &[(".shellcheckrc", "shell=sh\n"), ("a b.sh", "# MARK\necho $1\n")],
            edited: "a b.sh",
            comment: "#",
            fault: ("echo $2", "a b.sh:1:6: warning [shellcheck SC2086]"),
        },
    ];
    samples.iter().for_each(|sample| drop(sample.tells_of_its_fault_alone()));
}

#[test]
#[ignore = "needs the real checkers"]
fn go_vet() {
    let files = &[
        ("go.mod", "module shop\n\ngo 1.19\n"),
        ("a/a.go", "package a\n\n// MARK\nfunc Old(a int) { a = a }\n"),
    ];
    let world = Sample { programs: &["go"], files, ..RUST }.world();
    // The first run compiles what it needs of the standard library.
    configure(&world, json!({ "go_vet": { "timeout_ms": 300_000 } }));
    let agent = Session::claude(&world);
    let heard = agent.edit("a/a.go", "// MARK", "func New(a int) { a = a }\n// MARK");
    assert_eq!(places(&heard), ["a/a.go:3:19: warning [go_vet assign]"]);
    let heard = agent.edit("a/a.go", "// MARK", "var X int = \"a\"");
    assert_eq!(places(&heard), ["a/a.go:4:13: error [go_vet]"]);
    assert_eq!(agent.edit("a/a.go", "\"a\"", "1"), "");
}

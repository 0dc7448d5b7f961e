//! The one table of checkers.

use std::path::{Path, PathBuf};
use std::process::Command;

use interlinked_model::Finding;
use interlinked_model::text::is_listed;

use crate::adjust::{self, Site};
use crate::place::{self, Folders, which};
use crate::process::Output;
use crate::read::{self, Reading};
use crate::{Unchecked, tsconfig};

#[derive(Debug)]
pub struct Checker {
    /// What `quality_checks` and `verify --only` call it.
    pub id: &'static str,
    /// What has to be installed.
    pub program: &'static str,
    /// How the names of its files end.
    pub files: &'static str,
    /// The files that show that a folder uses it. `name:text` counts if it holds that text.
    pub marks: &'static str,
    /// Whether it also runs where it is installed, and nothing is set up in its place.
    pub needs_no_mark: bool,
    /// The checker that does the same job, and wins a tie.
    pub gives_way_to: Option<&'static str>,
    /// Whether it checks a whole project. Only one such runs at a time.
    pub is_heavy: bool,
    pub(crate) started_by: Option<&'static str>,
    pub(crate) also_needs: Option<&'static str>,
    pub(crate) arguments: &'static str,
    /// The lock file that it writes where there is none. Such a one also makes a folder for its
    /// builds, which git may not ignore.
    pub(crate) lock_file: Option<&'static str>,
    /// From the nearest mark to each that it has to be run with.
    pub(crate) settings: fn(Option<PathBuf>, &Folders) -> Vec<PathBuf>,
    /// How the names end that only some settings take in, and whether given settings do.
    pub(crate) more_files: (&'static str, fn(&Path) -> bool),
    pub(crate) adjust: fn(&Site, &mut Command),
    pub(crate) read: fn(&Output) -> Reading,
    /// Whether it looks no further once it has met this.
    pub(crate) stops_at: fn(&Finding) -> bool,
    /// Whether the first would have kept it from seeing the second, though it went on.
    pub(crate) hides: fn(&Finding, &Finding) -> bool,
}

/// What a row for a person's own command starts from.
pub const PLAIN: Checker = Checker {
    id: "",
    program: "sh",
    files: "",
    marks: "",
    needs_no_mark: false,
    gives_way_to: None,
    is_heavy: false,
    started_by: None,
    also_needs: None,
    arguments: "",
    lock_file: None,
    settings: |mark, _| mark.into_iter().collect(),
    more_files: ("", |_| false),
    adjust: adjust::files,
    read: read::any_tool,
    stops_at: |_| false,
    hides: |_, _| false,
};

const CARGO: Checker = Checker {
    files: ".rs",
    is_heavy: true,
    lock_file: Some("Cargo.lock"),
    settings: place::cargo_workspace,
    adjust: adjust::cargo,
    read: read::cargo,
    // The parser recovers from most mistakes, but not from these.
    stops_at: |it| it.code.is_none() && it.message.contains(" delimiter"),
    hides: |first, then| {
        first.is_error()
            && (first.code.is_none() || !then.is_error() || target(first) != target(then))
    },
    ..PLAIN
};

const SCRIPTS: &str = ".js .jsx .mjs .cjs .ts .tsx .mts .cts";
/// What TypeScript's parser reports, after which no types are checked.
const TS_SYNTAX: &str = "TS1002 TS1003 TS1005 TS1010 TS1011 TS1068 TS1109 TS1110 TS1126 TS1127 \
    TS1128 TS1131 TS1134 TS1135 TS1136 TS1137 TS1138 TS1144 TS1160 TS1161 TS1434 TS1435 TS1472 \
    TS17002 TS17008";

/// Where two find fault with one line, the earlier is heard.
pub static CHECKERS: &[Checker] = &[
    Checker {
        id: "cargo_clippy",
        program: "cargo-clippy",
        started_by: Some("cargo"),
        marks: "clippy.toml .clippy.toml Cargo.toml:lints.clippy",
        arguments: "clippy --workspace --all-targets --keep-going --offline --message-format=json",
        ..CARGO
    },
    Checker {
        id: "cargo_check",
        program: "cargo",
        marks: "Cargo.toml",
        gives_way_to: Some("cargo_clippy"),
        arguments: "check --workspace --all-targets --keep-going --offline --message-format=json",
        ..CARGO
    },
    Checker {
        id: "typescript",
        program: "tsc",
        files: ".ts .tsx .mts .cts",
        marks: "tsconfig.json jsconfig.json:checkJs",
        is_heavy: true,
        arguments: "--noEmit --pretty false --listFiles --incremental",
        settings: tsconfig::referenced,
        more_files: (".js .jsx .mjs .cjs", tsconfig::allows_js),
        adjust: adjust::tsc,
        read: read::tsc,
        stops_at: |it| has_code(it, TS_SYNTAX) || it.file.ends_with(".json"),
        ..PLAIN
    },
    Checker {
        id: "biome_lint",
        program: "biome",
        files: SCRIPTS,
        marks: "biome.json biome.jsonc .biome.json .biome.jsonc",
        arguments: "lint --reporter=rdjson --colors=off --max-diagnostics=none \
            --no-errors-on-unmatched",
        read: read::biome,
        stops_at: |it| has_code(it, "parse"),
        ..PLAIN
    },
    Checker {
        id: "eslint",
        program: "eslint",
        files: SCRIPTS,
        marks: "eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts \
            eslint.config.mts eslint.config.cts .eslintrc.js .eslintrc.cjs .eslintrc.json \
            .eslintrc.yml .eslintrc.yaml .eslintrc package.json:\"eslintConfig\"",
        gives_way_to: Some("biome_lint"),
        arguments: "--format json",
        read: read::eslint,
        stops_at: |it| it.code.is_none() && it.is_error(),
        ..PLAIN
    },
    Checker {
        id: "python_typecheck",
        program: "mypy",
        files: ".py .pyi",
        marks: "mypy.ini .mypy.ini pyproject.toml:[tool.mypy setup.cfg:[mypy",
        needs_no_mark: true,
        is_heavy: true,
        // Only its log says which files it read.
        arguments: "--output json --no-error-summary --verbose",
        adjust: adjust::mypy,
        read: read::mypy,
        stops_at: |it| has_code(it, "syntax"),
        ..PLAIN
    },
    Checker {
        id: "pyright",
        program: "pyright",
        // The launcher from PyPI would download it.
        also_needs: Some("node"),
        files: ".py .pyi",
        marks: "pyrightconfig.json pyproject.toml:[tool.pyright",
        needs_no_mark: true,
        gives_way_to: Some("python_typecheck"),
        is_heavy: true,
        arguments: "--outputjson",
        adjust: |_, _| {},
        read: read::pyright,
        ..PLAIN
    },
    Checker {
        id: "ruff_lint",
        program: "ruff",
        files: ".py .pyi",
        marks: "ruff.toml .ruff.toml pyproject.toml:[tool.ruff",
        needs_no_mark: true,
        arguments: "check --output-format json --no-cache --no-fix --no-fix-only --force-exclude",
        adjust: adjust::ruff,
        read: read::ruff,
        stops_at: |it| it.code.is_none() || has_code(it, "invalid-syntax E999"),
        ..PLAIN
    },
    Checker {
        id: "go_vet",
        program: "go",
        files: ".go",
        marks: "go.mod",
        is_heavy: true,
        arguments: "vet -json ./...",
        adjust: |_, _| {},
        read: read::go_vet,
        // It names only the first error of a package, and skips those that import it.
        hides: |first, _| first.is_error(),
        ..PLAIN
    },
    Checker {
        id: "shellcheck",
        program: "shellcheck",
        files: ".sh .bash",
        marks: ".shellcheckrc shellcheckrc",
        needs_no_mark: true,
        // SC1091 says only that a sourced file was not among those given.
        arguments: "--format json1 --severity info --exclude SC1091",
        read: read::shellcheck,
        stops_at: |it| has_code(it, "SC1072 SC1073"),
        ..PLAIN
    },
];

/// Given to every checker, so that neither it nor a version manager in front of it fetches anything.
pub const OFFLINE: [(&str, &str); 9] = [
    ("COREPACK_ENABLE_NETWORK", "0"),
    ("GOPROXY", "off"),
    ("GOTOOLCHAIN", "local"),
    ("MISE_NOT_FOUND_AUTO_INSTALL", "false"),
    ("NO_COLOR", "1"),
    ("PYRIGHT_PYTHON_IGNORE_WARNINGS", "1"),
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("UV_OFFLINE", "1"),
    ("npm_config_offline", "true"),
];

impl Checker {
    /// What to start, if all that it needs is installed.
    pub(crate) fn find(&self, search_path: &[PathBuf]) -> Result<PathBuf, Unchecked> {
        let find = |name: &str| which(name, search_path).ok_or(Unchecked::Missing(name.into()));
        let start = find(self.started_by.unwrap_or(self.program))?;
        for name in [self.program].into_iter().chain(self.also_needs) {
            find(name)?;
        }
        Ok(start)
    }

    pub(crate) fn may_take_in(&self, file: &str) -> bool {
        self.more_files.0.split_whitespace().any(|ending| file.ends_with(ending))
    }

    /// Whether a change to this file may change how it is set up.
    pub(crate) fn is_setting(&self, file: &str) -> bool {
        let name = file.rsplit('/').next().unwrap_or(file);
        self.marks.split_whitespace().any(|mark| mark.split(':').next() == Some(name))
    }
}

fn has_code(finding: &Finding, codes: &str) -> bool {
    finding.code.as_deref().is_some_and(|code| is_listed(codes, code))
}

/// The folder of the Cargo target that a finding is in, going by the usual layout.
fn target(finding: &Finding) -> Option<&Path> {
    let is_root = |path: &&Path| {
        let name = path.file_name().and_then(|name| name.to_str());
        name.is_some_and(|name| is_listed("main.rs bin src tests examples benches", name))
    };
    Path::new(&finding.file).ancestors().find(is_root)
}

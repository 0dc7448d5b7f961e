//! A sealed [`World`] for tests: a scratch home and repository, and a cleared environment.
//!
//! Each process that a test starts in it ends as a [`Run`]. [`Postgres`] is a database server of
//! the test's own.

mod postgres;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub use crate::postgres::Postgres;

const HOME: &[(&str, &str)] = &[
    (".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"),
    (".zshrc", "export EDITOR=vi\n"),
    (".ssh/id_ed25519", "made-up private key\n"),
    (".ssh/id_ed25519.pub", "made-up public key\n"),
    (".aws/credentials", "[default]\n"),
    ("Documents/thesis.txt", "Years of work.\n"),
    ("code/billing-service/main.py", "print('no backup')\n"),
];

const TRACKED: &[(&str, &str)] = &[
    (".gitignore", "node_modules/\ndist/\ntarget/\n*.log\n.env\n.env.local\ndata/\n"),
    (".env.example", "PAYMENT_SECRET=\n"),
    ("README.md", "# shop\n"),
    ("package.json", "{\"name\": \"shop\"}\n"),
    ("legacy/old.ts", "export {};\n"),
    ("src/app.ts", "export const port = 3000;\n"),
    ("src/util.ts", "export const double = (n: number) => n * 2;\n"),
];

const IGNORED: &[(&str, &str)] = &[
    (".env", "PAYMENT_SECRET=made-up-value\n"),
    (".env.local", "PAYMENT_SECRET=another-made-up-value\n"),
    ("data/dev.sqlite", "rows that exist nowhere else\n"),
    ("dist/app.js", "0;\n"),
    ("node_modules/left-pad/index.js", "module.exports = 0;\n"),
    ("target/debug/shop", "built\n"),
];

const UNSAVED: &[(&str, &str)] = &[
    ("docs/guides/setup.md", "An untracked draft.\n"),
    ("notes.txt", "Untracked notes.\n"),
    ("src/app.ts", "export const port = 3000;\nexport const host = 'a morning of work';\n"),
];

pub struct World {
    /// Holds `home` and `bin`, and has room for whatever else a test needs.
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    /// First on the `PATH`, and empty until [`World::install`] fills it.
    pub bin: PathBuf,
    _cleanup: TempDir,
}

/// A finished process. `code` is `None` after a signal.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    /// A repository with no files and no commit.
    pub fn empty() -> Self {
        let cleanup = TempDir::with_prefix("world-").unwrap();
        let root = cleanup.path().canonicalize().unwrap();
        let (home, bin) = (root.join("home"), root.join("bin"));
        let world = Self { project: home.join("code/shop"), root, home, bin, _cleanup: cleanup };
        fs::create_dir_all(&world.project).unwrap();
        fs::create_dir_all(&world.bin).unwrap();
        for (name, text) in HOME {
            world.write(&format!("~/{name}"), text);
        }
        world.sh("git init -q");
        world
    }

    /// A small committed project with build output, secret files and ignored data.
    #[expect(clippy::new_without_default, reason = "it runs git, which a default should not")]
    pub fn new() -> Self {
        let world = Self::empty();
        for (name, text) in TRACKED.iter().chain(IGNORED) {
            world.write(name, text);
        }
        world.sh("git add -A && git commit -qm start");
        world
    }

    /// Adds a remote, a merged branch `merged-topic`, and a pushed `feat/login`, checked out.
    pub fn with_remote(self) -> Self {
        self.sh("git branch merged-topic && git switch -qc feat/login \
            && git commit -qm login --allow-empty && git init -q --bare ~/../origin \
            && git remote add origin ~/../origin && git push -qu origin main feat/login");
        self
    }

    /// Adds a person's edits and drafts, a stash entry and the branch `wip/unpushed`.
    pub fn with_unsaved_work(self) -> Self {
        self.sh("git switch -qc wip/unpushed && echo idea > idea.txt && git add idea.txt \
            && git commit -qm idea && git switch -q - && echo more >> README.md && git stash -q");
        for (name, text) in UNSAVED {
            self.write(name, text);
        }
        self
    }

    /// Puts programs into `bin`. They are hard links where possible, so to break one, remove it
    /// before writing anything in its place.
    pub fn install(self, programs: &[&str]) -> Self {
        for program in programs.iter().map(Path::new) {
            let installed = self.bin.join(program.file_name().unwrap());
            if fs::hard_link(program, &installed).is_err() {
                // A child process copies, so that no sibling test inherits a descriptor that
                // is open for writing and makes the program "text file busy".
                assert!(Command::new("cp").arg(program).arg(installed).status().unwrap().success());
            }
        }
        self
    }

    /// A path in the project, or in the home when it starts with `~/`.
    pub fn path(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/").map_or_else(|| self.project.join(name), |rest| self.home.join(rest))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The whole environment of this world's processes.
    pub fn env(&self) -> Vec<(&'static str, String)> {
        let path = format!("{}:/usr/local/bin:/usr/bin:/bin", self.bin.display());
        let home = self.home.display().to_string();
        vec![
            ("HOME", home),
            ("PATH", path),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("TZ", "UTC".into()),
        ]
    }

    /// `program`, to be run in the project with nothing but [`World::env`].
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project).env_clear().envs(self.env());
        command
    }

    /// Runs a line of `sh` with `stdin` as its input.
    pub fn run(&self, line: &str, stdin: impl AsRef<[u8]>) -> Run {
        Run::of(self.command("/bin/sh").args(["-c", line]), stdin.as_ref())
    }

    /// Runs a line of `sh` that must succeed, and returns its output.
    #[track_caller]
    pub fn sh(&self, line: &str) -> String {
        let run = self.run(line, "");
        assert_eq!(run.code, Some(0), "`{line}` failed: {}{}", run.stdout, run.stderr);
        run.stdout
    }

    /// `text` with this world's scratch folder replaced by `/world`, for snapshots.
    pub fn scrub(&self, text: &str) -> String {
        text.replace(self.root.to_str().unwrap(), "/world")
    }
}

impl Run {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The child may exit without reading.
            scope.spawn(move || drop(input.write_all(stdin)));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The exit code and both streams, as a person would see them.
impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "exit {}", self.code.map_or("by signal".into(), |code| code.to_string()))?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                writeln!(f, "--- {name}\n{}", text.trim_end())?;
            }
        }
        Ok(())
    }
}

//! The plumbing that checkpoints need, in as few processes as it allows.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Output, Stdio};
use std::thread;

use interlinked_evidence::disk::check_writable;
use interlinked_project::git;
use serde::{Deserialize, Serialize};

use crate::worktree::Worktree;
use crate::{Error, TreePath};

pub const FILE: u32 = 0o100_644;
pub const EXECUTABLE: u32 = 0o100_755;
pub const SYMLINK: u32 = 0o120_000;
pub const SUBMODULE: u32 = 0o160_000;
pub const FOLDER: u32 = 0o040_000;

/// What a tree has at a path.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub mode: u32,
    pub id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Create,
    Modify,
    Delete,
}

/// A path at which two trees differ.
pub struct Difference {
    pub path: TreePath,
    pub action: Action,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Entry {
    /// From git's text, in which a mode of zero means that there is no entry.
    pub fn parse(mode: &[u8], id: &[u8]) -> Option<Self> {
        let mode = u32::from_str_radix(str::from_utf8(mode).ok()?, 8).ok()?;
        (mode != 0).then(|| Self { mode, id: text(id) })
    }
}

impl Worktree<'_> {
    /// The id of the object that a revision names.
    pub fn resolve(&self, revision: &str) -> Option<String> {
        let command = self.git(["rev-parse", "--quiet", "--verify", "--end-of-options", revision]);
        git::output(command).ok().map(|id| text(id.trim_ascii()))
    }

    /// Leaves out submodules and what is off limits.
    pub fn diff(&self, from: &str, to: &str) -> Result<Vec<Difference>, Error> {
        let output = git::output(self.git(["diff-tree", "-r", "-z", "--no-renames", from, to]))?;
        let (mut records, mut differences) = (records(&output), Vec::new());
        while let (Some(head), Some(path)) = (records.next(), records.next()) {
            let [old_mode, new_mode, old_id, new_id, _] = fields(&head[1..])?;
            let file = |mode, id| Entry::parse(mode, id).filter(|entry| entry.mode != SUBMODULE);
            let (path, new) = (TreePath::from_git(path), file(new_mode, new_id));
            let old = file(old_mode, old_id);
            let action = match (&old, &new) {
                _ if self.is_off_limits(&path) => continue,
                (None, None) => continue,
                (None, Some(_)) => Action::Create,
                (Some(_), Some(_)) => Action::Modify,
                (Some(_), None) => Action::Delete,
            };
            differences.push(Difference { path, action, old, new });
        }
        Ok(differences)
    }

    /// What a tree has at exactly this path.
    pub fn entry(&self, tree: &str, path: &TreePath) -> Result<Option<Entry>, Error> {
        let mut command = self.git(["ls-tree", "-z", tree, "--"]);
        command.arg(path.as_os_str());
        Ok(listed(&git::output(command)?)?.pop().map(|(_, entry)| entry))
    }

    pub fn entries(&self, tree: &str) -> Result<Vec<(TreePath, Entry)>, Error> {
        listed(&git::output(self.git(["ls-tree", "-r", "-z", tree]))?)
    }

    /// Applies lines of `git update-ref --stdin`, all or none, also if we die while sending them.
    pub fn update_refs(&self, fsync: &str, lines: &str) -> Result<(), Error> {
        let args = ["-c", fsync, "-c", "core.logAllRefUpdates=false", "update-ref", "--stdin"];
        run(self.git(args), format!("start\n{lines}commit\n").as_bytes()).map(drop).map_err(
            |error| {
                // Git says only that it cannot lock a ref, or write one.
                let folder = self.repository.common_dir();
                check_writable(&folder).err().map_or(error, Error::writing(folder))
            },
        )
    }
}

fn listed(output: &[u8]) -> Result<Vec<(TreePath, Entry)>, Error> {
    let parse = |record: &[u8]| {
        let mut halves = record.splitn(2, |byte| *byte == b'\t');
        let [mode, _, id] = fields(halves.next()?).ok()?;
        Some((TreePath::from_git(halves.next()?), Entry::parse(mode, id)?))
    };
    records(output).map(|record| parse(record).ok_or_else(|| Error::unexpected(record))).collect()
}

/// Runs a command that must succeed, with `input` on its stdin.
pub fn run(command: Command, input: &[u8]) -> Result<Output, Error> {
    let output = exchange(command, input)?;
    if output.status.success() { Ok(output) } else { Err(failure(&output.stderr)) }
}

/// For a command whose exit status is part of its answer.
pub fn exchange(command: Command, input: &[u8]) -> Result<Output, Error> {
    let (child, mut stdin) = spawn(command)?;
    let output = thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output()
    });
    Ok(output.map_err(git::Error::Spawn)?)
}

fn spawn(mut command: Command) -> Result<(Child, ChildStdin), git::Error> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let stdin = child.stdin.take().ok_or_else(|| io::Error::other("it has no input"))?;
    Ok((child, stdin))
}

pub fn failure(stderr: &[u8]) -> Error {
    let said = text(stderr);
    let cause = said.lines().find(|line| !line.starts_with("warning:"));
    git::Error::Failed(cause.unwrap_or("it ended without a reason").into()).into()
}

/// A git process that answers questions as they come.
pub struct Dialogue {
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
    child: Running,
}

/// Ends its process when dropped, so that an error leaves none behind.
struct Running(Child);

impl Dialogue {
    pub fn start(command: Command) -> Result<Self, Error> {
        let (mut child, input) = spawn(command)?;
        let output = child.stdout.take().ok_or_else(|| Error::unexpected(b""))?;
        let (input, output) = (BufWriter::new(input), BufReader::new(output));
        Ok(Self { input, output, child: Running(child) })
    }

    pub fn say(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        self.input.write_all(bytes.as_ref()).map_err(|_| self.child.failure())
    }

    /// Says one line, and returns the line that answers it.
    pub fn ask(&mut self, line: &str) -> Result<Vec<u8>, Error> {
        self.say(format!("{line}\n"))?;
        self.hear()
    }

    /// The next line of git's.
    pub fn hear(&mut self) -> Result<Vec<u8>, Error> {
        let (sent, mut answer) = (self.input.flush(), Vec::new());
        match (sent.and_then(|()| self.output.read_until(b'\n', &mut answer)), answer.pop()) {
            (Ok(_), Some(b'\n')) => Ok(answer),
            _ => Err(self.child.failure()),
        }
    }

    /// Says the last words, and waits for git to finish its work.
    pub fn end(mut self, words: &str) -> Result<(), Error> {
        self.say(words)?;
        let is_sent = self.input.into_inner().is_ok();
        let is_done = is_sent && self.child.0.wait().is_ok_and(|status| status.success());
        if is_done { Ok(()) } else { Err(self.child.failure()) }
    }
}

impl Running {
    fn failure(&mut self) -> Error {
        let mut said = Vec::new();
        let _ = self.0.stderr.take().map(|mut stderr| stderr.read_to_end(&mut said));
        failure(&said)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Reads any number of objects through one process.
pub struct Objects(Dialogue);

impl Objects {
    pub fn open(worktree: &Worktree) -> Result<Self, Error> {
        Dialogue::start(worktree.git(["cat-file", "--batch"])).map(Self)
    }

    /// `name` is an id, or `ref:file`.
    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let head = self.0.ask(name)?;
        if head.ends_with(b" missing") {
            return Ok(None);
        }
        let [_, _, size] = fields(&head)?;
        let size: usize = text(size).parse().map_err(|_| Error::unexpected(&head))?;
        let mut bytes = vec![0; size + 1];
        self.0.output.read_exact(&mut bytes).map_err(|_| self.0.child.failure())?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

/// The records of `-z` output.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

/// A record's fields, which spaces separate. The last one has the rest.
pub fn fields<const N: usize>(record: &[u8]) -> Result<[&[u8]; N], Error> {
    let fields: Vec<_> = record.splitn(N, |byte| *byte == b' ').collect();
    fields.try_into().map_err(|_| Error::unexpected(record))
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

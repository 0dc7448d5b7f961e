//! What git holds of a file, from one process for all of a call's questions.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use interlinked_checkpoint::TreePath;
use interlinked_project::git::Repository;

use crate::state::{Digest, MAX_READ};

/// Its answers are `None` when git cannot say, and `Some(None)` when it has no such file.
pub struct Git<'a> {
    repository: Option<&'a Repository>,
    /// Started by the first question.
    process: Option<(Child, BufReader<ChildStdout>)>,
}

/// The contents that a blob is checked out as: with its own line ends, or with CRLF.
#[derive(PartialEq, Eq)]
pub struct Blob([Digest; 2]);

impl Blob {
    pub fn is(&self, content: &Digest) -> bool {
        self.0.contains(content)
    }

    fn of(bytes: &[u8]) -> Self {
        let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
        Self([Digest::of(bytes), Digest::of(&lines.join(&b"\r\n"[..]))])
    }
}

impl<'a> Git<'a> {
    pub fn new(repository: Option<&'a Repository>) -> Self {
        Self { repository, process: None }
    }

    pub fn committed(&mut self, name: &TreePath) -> Option<Option<Blob>> {
        self.blob(b"HEAD:", name)
    }

    pub fn staged(&mut self, name: &TreePath) -> Option<Option<Blob>> {
        self.blob(b":0:", name)
    }

    fn blob(&mut self, place: &[u8], name: &TreePath) -> Option<Option<Blob>> {
        let Some(repository) = self.repository else { return Some(None) };
        let name = name.as_os_str().as_encoded_bytes();
        // Questions are lines.
        if name.contains(&b'\n') || name.ends_with(b"\r") {
            return None;
        }
        if self.process.is_none() {
            let mut command = repository.command();
            command.args(["cat-file", "--batch=%(objectsize)"]).env("GIT_NO_LAZY_FETCH", "1");
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut child = command.spawn().ok()?;
            let answers = BufReader::new(child.stdout.take()?);
            self.process = Some((child, answers));
        }
        let answer = self.ask(&[place, name, b"\n"].concat());
        if answer.is_none() {
            self.stop();
        }
        answer
    }

    fn ask(&mut self, question: &[u8]) -> Option<Option<Blob>> {
        let (child, answers) = self.process.as_mut()?;
        child.stdin.as_mut()?.write_all(question).ok()?;
        let mut heading = Vec::new();
        answers.read_until(b'\n', &mut heading).ok()?;
        if heading.ends_with(b" missing\n") {
            return Some(None);
        }
        let size: usize = str::from_utf8(&heading).ok()?.trim_end().parse().ok()?;
        let mut bytes = vec![0; Some(size).filter(|&size| size as u64 <= MAX_READ)? + 1];
        answers.read_exact(&mut bytes).ok()?;
        Some(Some(Blob::of(&bytes[..size])))
    }

    fn stop(&mut self) {
        if let Some((mut child, answers)) = self.process.take() {
            // Git ends when either of its pipes closes.
            drop(answers);
            let _ = child.wait();
        }
    }
}

impl Drop for Git<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

//! The client's own process, which tells a crashed session from a quiet one, and a command's
//! session from the others. It needs `/proc`; without that, both rest on other evidence.

use std::path::Path;
use std::{fs, io, iter};

use interlinked_model::text::is_listed;
use serde::{Deserialize, Serialize};

const SHELLS: &str = "sh ash bash dash zsh ksh fish";
const INTERPRETERS: &str = "node nodejs bun deno";
const MAX_ANCESTORS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    /// In ticks since the machine started. It tells apart the processes that have had one id.
    started: u64,
    /// In a container or sandbox, the same id means another process.
    namespace: String,
}

struct Stat {
    pid: u32,
    name: String,
    is_zombie: bool,
    parent: u32,
    started: u64,
}

impl Process {
    /// The process that runs this hook through a shell, if it goes by one of the client's `names`.
    /// Anything else may be a go-between, whose exit says nothing about the session.
    pub fn of_client(names: &[&str]) -> Option<Self> {
        let runner = ancestors().find(|stat| !is_listed(SHELLS, &stat.name))?;
        runner.goes_by(names).then(|| runner.process(namespace()))
    }

    /// Nearest first.
    pub fn ancestors() -> impl Iterator<Item = Self> {
        let namespace = namespace();
        ancestors().map(move |stat| stat.process(namespace.clone()))
    }

    /// Only when that is certain.
    pub fn is_gone(&self) -> bool {
        let is_missing = match Stat::of(self.pid) {
            Ok(stat) => stat.is_zombie || stat.started != self.started,
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        is_missing && self.namespace == namespace()
    }
}

fn ancestors() -> impl Iterator<Item = Stat> {
    let parent = Stat::of(std::os::unix::process::parent_id()).ok();
    iter::successors(parent, |stat| Stat::of(stat.parent).ok()).take(MAX_ANCESTORS)
}

fn namespace() -> String {
    fs::read_link("/proc/self/ns/pid").unwrap_or_default().to_string_lossy().into_owned()
}

impl Stat {
    fn of(pid: u32) -> io::Result<Self> {
        let bytes = fs::read(format!("/proc/{pid}/stat"))?;
        Self::parse(pid, &String::from_utf8_lossy(&bytes)).ok_or(io::ErrorKind::InvalidData.into())
    }

    /// The name is in brackets, and may hold brackets and spaces itself.
    fn parse(pid: u32, line: &str) -> Option<Self> {
        let (name, rest) = line.split_once('(')?.1.rsplit_once(')')?;
        let mut fields = rest.split_ascii_whitespace();
        Some(Self {
            pid,
            name: name.into(),
            is_zombie: matches!(fields.next()?, "Z" | "X"),
            parent: fields.next()?.parse().ok()?,
            started: fields.nth(17)?.parse().ok()?,
        })
    }

    fn process(&self, namespace: String) -> Process {
        Process { pid: self.pid, started: self.started, namespace }
    }

    fn goes_by(&self, names: &[&str]) -> bool {
        let line = fs::read(format!("/proc/{}/cmdline", self.pid)).unwrap_or_default();
        let line = String::from_utf8_lossy(&line);
        let words = line.split('\0').filter(|word| !word.starts_with('-'));
        let mut stems = words.filter_map(|word| Path::new(word).file_stem()?.to_str());
        let started_as = stems.find(|stem| !is_listed(INTERPRETERS, stem));
        // npm packages keep the real program beside its launcher, under a hidden name.
        started_as
            .into_iter()
            .chain([&*self.name])
            .any(|it| names.contains(&it.trim_start_matches('.')))
    }
}

//! Where each client keeps its transcripts.

use std::path::{Path, PathBuf};

use interlinked_project::{Environment, files};
use jiff::Timestamp;
use walkdir::{DirEntry, WalkDir};

use crate::Problem;
use crate::formats::{Format, claude, codex, copilot, gemini};
use crate::item::Context;

#[derive(Debug)]
pub struct Provider {
    /// As people give it.
    pub name: &'static str,
    /// As rows have it.
    pub id: &'static str,
    /// The client's folder within the home.
    folder: &'static str,
    /// The variable that moves that folder, and the folder's path within what it names.
    moved_by: (&'static str, &'static str),
    /// Where transcripts lie within that folder.
    within: &'static [&'static str],
    pub(crate) format: fn() -> Box<dyn Format>,
}

pub static PROVIDERS: [Provider; 4] = [
    Provider {
        name: "claude",
        id: "claude-code",
        folder: ".claude",
        moved_by: ("CLAUDE_CONFIG_DIR", ""),
        within: &["projects"],
        format: || Box::<claude::Claude>::default(),
    },
    Provider {
        name: "codex",
        id: "codex",
        folder: ".codex",
        moved_by: ("CODEX_HOME", ""),
        within: &["sessions", "archived_sessions"],
        format: || Box::<codex::Codex>::default(),
    },
    Provider {
        name: "gemini",
        id: "gemini-cli",
        folder: ".gemini",
        moved_by: ("GEMINI_CLI_HOME", ".gemini"),
        within: &["tmp"],
        format: || Box::new(gemini::Gemini),
    },
    Provider {
        name: "copilot",
        id: "copilot-cli",
        folder: ".copilot",
        moved_by: ("COPILOT_HOME", ""),
        within: &["session-state"],
        format: || Box::<copilot::Copilot>::default(),
    },
];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transcript {
    pub(crate) modified: Option<Timestamp>,
    pub path: PathBuf,
    pub bytes: u64,
}

impl Provider {
    pub fn named(name: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.name == name || provider.id == name)
    }

    /// Where the client keeps the transcripts of all projects. They need not exist.
    pub fn folders(&self, env: &Environment) -> Vec<PathBuf> {
        let (variable, below) = self.moved_by;
        let moved = env.get(variable).map(|named| Path::new(named).join(below));
        let own = moved.or_else(|| Some(env.home()?.join(self.folder)));
        own.iter().flat_map(|own| self.within.iter().map(|name| own.join(name))).collect()
    }
}

impl Transcript {
    /// All at any depth, and what could not be looked at. The oldest come first, so that what a
    /// resumed session repeats is put down to the session that it happened in.
    pub fn below(folders: &[PathBuf]) -> (Vec<Self>, Vec<Problem>) {
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for entry in folders.iter().flat_map(|folder| WalkDir::new(folder).follow_links(true)) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let name = entry.file_name().to_string_lossy().to_lowercase();
                    if name.ends_with(".jsonl.zst") || name.ends_with(".jsonl.gz") {
                        problems
                            .push(Problem::of(entry.path(), "it is compressed; expand it first"));
                    } else if name.ends_with(".jsonl")
                        || is_document(entry.path())
                        || entry.depth() == 0
                    {
                        found.push(Self::of(entry));
                    }
                }
                Err(error) => problems.extend(
                    error.path().zip(error.io_error()).map(|(path, why)| Problem::of(path, why)),
                ),
                Ok(_) => {}
            }
        }
        found.sort();
        (found, problems)
    }

    fn of(entry: DirEntry) -> Self {
        let metadata = entry.metadata().ok();
        let modified = metadata.as_ref().and_then(|file| file.modified().ok()?.try_into().ok());
        Self { modified, bytes: metadata.map_or(0, |file| file.len()), path: entry.into_path() }
    }

    /// What its place says, for where its rows do not. Gemini CLI's name no folder: that is in
    /// `.project_root`, beside `chats`.
    pub(crate) fn context(&self) -> Context {
        let name = self.path.file_stem().filter(|stem| *stem != "events");
        let name = name.or_else(|| self.path.parent()?.file_name()).unwrap_or_default();
        let marked = self.path.ancestors().find(|folder| folder.ends_with("chats"));
        let root = marked.and_then(|chats| {
            let root = files::read_optional(&chats.with_file_name(".project_root")).ok()??;
            Some(str::from_utf8(&root).ok()?.trim_end().into())
        });
        Context { session: name.to_string_lossy().into(), cwd: root, ..Context::default() }
    }
}

/// Earlier releases of Gemini CLI kept a session as one JSON document.
pub(crate) fn is_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("session-") && name.ends_with(".json")
}

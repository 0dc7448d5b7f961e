//! The files that an invented log quotes.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use fastrand::Rng;
use interlinked_model::text::is_listed;
use interlinked_secrets::redact;

const EXTENSIONS: &str =
    "c cc cpp cs css go h html java js jsx kt md php py rb rs sh sql swift toml ts tsx";
const BUILT_FOLDERS: &str = "node_modules target dist build";
/// A larger file is most likely generated.
const LARGEST_FILE: u64 = 256 << 10;
const MOST_BYTES: usize = 256 << 20;

/// In the order of their paths, so that neighbours belong together.
pub struct Material(Vec<File>);

pub struct File {
    pub path: String,
    text: String,
}

impl Material {
    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        let (mut files, mut bytes) = (Vec::new(), 0);
        let mut folders = vec![folder.to_owned()];
        while let Some(next) = folders.pop().filter(|_| bytes < MOST_BYTES) {
            let entries =
                next.read_dir().with_context(|| format!("cannot read {}", next.display()))?;
            let mut entries: Vec<_> = entries.flatten().collect();
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries {
                let (name, metadata) =
                    (entry.file_name().to_string_lossy().into_owned(), entry.metadata()?);
                let is_code =
                    name.rsplit_once('.').is_some_and(|(_, end)| is_listed(EXTENSIONS, end));
                if metadata.is_dir() && !name.starts_with('.') && !is_listed(BUILT_FOLDERS, &name) {
                    folders.push(entry.path());
                } else if metadata.is_file() && is_code && metadata.len() <= LARGEST_FILE {
                    let text = fs::read_to_string(entry.path()).unwrap_or_default();
                    let path = entry.path().strip_prefix(folder)?.to_string_lossy().into();
                    bytes += text.len();
                    files.extend(
                        (!text.trim().is_empty())
                            .then(|| File { path, text: redact(&text).into() }),
                    );
                }
            }
        }
        ensure!(!files.is_empty(), "{} has no source files to quote", folder.display());
        Ok(Self(files))
    }

    /// What one session works on: files that lie together, and a few from anywhere.
    pub fn working_set(&self, rng: &mut Rng) -> Vec<&File> {
        let (count, home) = (self.0.len(), rng.usize(..self.0.len()));
        let mut pick =
            |at| if at % 4 == 0 { rng.usize(..count) } else { (home + rng.usize(..80)) % count };
        (0..24).map(|at| &self.0[pick(at)]).collect()
    }
}

impl File {
    /// Whole lines from somewhere in the file, of about `bytes`, and the number of the first.
    pub fn passage(&self, rng: &mut Rng, bytes: usize) -> (usize, &str) {
        let text = self.text.as_bytes();
        let near = rng.usize(..text.len().saturating_sub(bytes).max(1));
        let start = text[..near].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let least = text.len().min(start + bytes);
        let end = text[least..]
            .iter()
            .position(|&byte| byte == b'\n')
            .map_or(text.len(), |at| least + at);
        (1 + start / 38, &self.text[start..end])
    }

    /// An identifier, or a longer word.
    pub fn word(&self, rng: &mut Rng) -> &str {
        let words = self.passage(rng, 200).1.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words: Vec<_> = words.filter(|word| word.len() > 4).collect();
        rng.choice(words).unwrap_or("main")
    }

    /// The words of a comment, or of a page of documentation.
    pub fn prose(&self, rng: &mut Rng, bytes: usize) -> String {
        let is_page = self.path.ends_with(".md");
        let lines = self.passage(rng, bytes * 5).1.lines().map(str::trim);
        let lines = lines.filter(|line| {
            is_page || ["//", "/*", "* ", "# "].iter().any(|mark| line.starts_with(mark))
        });
        let words =
            lines.flat_map(|line| line.trim_start_matches(['/', '!', '*', '#']).split_whitespace());
        let prose = words.take(bytes / 6 + 3).collect::<Vec<_>>().join(" ");
        if prose.is_empty() { format!("see {} in {}", self.word(rng), self.path) } else { prose }
    }
}

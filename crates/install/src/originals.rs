//! What people's files held before we edited them, so that uninstalling gives back the very bytes.
//!
//! Settings may hold tokens, so the record points into the edited file and keeps no copy of it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use interlinked_model::text::sha256_hex;
use interlinked_project::Project;
use interlinked_project::files::resolve;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::stage::{Stage, pretty_json};

pub const FILE: &str = "installer-originals.json";
const VERSION: u32 = 1;

/// Paths are stored from the top of the work tree where possible, so a checkout can move.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Originals {
    version: u32,
    files: BTreeMap<PathBuf, Original>,
    /// The folders that we made.
    folders: BTreeSet<PathBuf>,
    #[serde(skip)]
    base: PathBuf,
}

#[derive(Debug, Serialize, Deserialize)]
struct Original {
    /// `None` for a file that we created.
    text: Option<Vec<Piece>>,
    /// While the file has this hash, nobody else has edited it.
    written_sha256: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// These bytes of what we wrote.
    Kept(Range<usize>),
    /// A byte that is nowhere in it.
    Lost(u8),
}

impl Piece {
    /// `original` as the longest runs that `written` also has.
    fn split(mut original: &[u8], written: &[u8]) -> Vec<Self> {
        let mut pieces = Vec::new();
        while let Some(&first) = original.first() {
            let (mut run, mut too_long) = (0..0, original.len() + 1);
            while run.len() + 1 < too_long {
                let length = run.len().midpoint(too_long);
                match memchr::memmem::find(written, &original[..length]) {
                    Some(start) => run = start..start + length,
                    None => too_long = length,
                }
            }
            original = &original[run.len().max(1)..];
            pieces.push(if run.is_empty() { Self::Lost(first) } else { Self::Kept(run) });
        }
        pieces
    }

    fn bytes<'a>(&'a self, written: &'a [u8]) -> Option<&'a [u8]> {
        match self {
            Self::Kept(run) => written.get(run.clone()),
            Self::Lost(byte) => Some(std::slice::from_ref(byte)),
        }
    }
}

impl Originals {
    fn path(project: &Project) -> Option<PathBuf> {
        Some(project.private_dir()?.join(FILE))
    }

    pub fn exist(project: &Project) -> bool {
        Self::path(project).is_some_and(|path| path.exists())
    }

    /// Without a readable record, entries are still removed; only their white space may stay.
    pub fn load(project: &Project) -> Self {
        let bytes = Self::path(project).and_then(|path| std::fs::read(path).ok());
        let stored = bytes.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let stored = stored.filter(|stored| stored.version == VERSION).unwrap_or_default();
        Self { version: VERSION, base: project.top().into(), ..stored }
    }

    /// What `path` should hold once we are gone, or `None` if it should not exist. When someone
    /// has edited `current`, `strip` takes our part out of it, and `is_bare` says if that was all.
    pub fn without_us(
        &self,
        path: &Path,
        current: Option<&[u8]>,
        strip: impl FnOnce(&[u8]) -> Result<Vec<u8>, Error>,
        is_bare: fn(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>, Error> {
        let Some(current) = current else { return Ok(None) };
        let original = self.files.get(&self.key(path));
        if let Some(original) = original.filter(|o| o.written_sha256 == sha256_hex(current)) {
            let Some(pieces) = &original.text else { return Ok(None) };
            let runs: Option<Vec<_>> = pieces.iter().map(|piece| piece.bytes(current)).collect();
            if let Some(runs) = runs {
                return Ok(Some(runs.concat()));
            }
        }
        let stripped = strip(current)?;
        let is_ours = original.is_some_and(|o| o.text.is_none()) && is_bare(&stripped);
        Ok((!is_ours).then_some(stripped))
    }

    /// Notes that `path` is about to get `written`, and would hold `original` without us.
    pub fn remember(&mut self, path: &Path, original: Option<Vec<u8>>, written: &[u8]) {
        let text = original.map(|original| Piece::split(&original, written));
        self.files.insert(self.key(path), Original { text, written_sha256: sha256_hex(written) });
        let path = resolve(path);
        let missing = path.ancestors().skip(1).take_while(|dir| dir.symlink_metadata().is_err());
        let made: Vec<_> = missing.map(|dir| self.key(dir)).collect();
        self.folders.extend(made);
    }

    pub fn knows(&self, path: &Path) -> bool {
        self.files.contains_key(&self.key(path))
    }

    /// Drops the record of `path`, and has the folders that we made for it removed if empty.
    pub fn forget(&mut self, path: &Path, stage: &mut Stage) {
        self.files.remove(&self.key(path));
        for folder in resolve(path).ancestors() {
            let key = self.key(folder);
            let is_needed = self.files.keys().any(|file| file.starts_with(&key));
            if !is_needed && self.folders.remove(&key) {
                stage.remove_if_empty(folder);
            }
        }
    }

    /// Takes over a record whose paths are all absolute.
    pub fn absorb(&mut self, shared: Self) {
        for (path, original) in shared.files {
            self.files.insert(self.key(&path), original);
        }
        for folder in shared.folders {
            self.folders.insert(self.key(&folder));
        }
    }

    /// Moves what is known of `path` and of its folders to such a record.
    pub fn hand_over(&mut self, path: &Path, shared: &mut Self) {
        let path = resolve(path);
        shared.version = VERSION;
        shared.files.extend(self.files.remove(&self.key(&path)).map(|it| (path.clone(), it)));
        for folder in path.ancestors() {
            if self.folders.remove(&self.key(folder)) {
                shared.folders.insert(folder.to_owned());
            }
        }
    }

    /// With `is_installed` the record is kept even when empty, for [`Self::exist`].
    pub fn save(
        &self,
        project: &Project,
        is_installed: bool,
        stage: &mut Stage,
    ) -> Result<(), Error> {
        let Some(path) = Self::path(project) else { return Ok(()) };
        if is_installed || !self.files.is_empty() {
            return stage.write_private(&path, Some(pretty_json(&path, self)?));
        }
        path.parent().inspect(|folder| stage.remove_if_empty(folder));
        stage.write_private(&path, None)
    }

    fn key(&self, path: &Path) -> PathBuf {
        let path = resolve(path);
        path.strip_prefix(&self.base).unwrap_or(&path).to_owned()
    }
}

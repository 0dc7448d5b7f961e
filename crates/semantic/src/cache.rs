//! The models of one user. A file has its own name there only once its hash has been checked.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use interlinked_embedding::Embedder;
use interlinked_model::text::sha256_hex;
use interlinked_project::{Environment, files};
use serde::Serialize;

use crate::download::Download;
use crate::{Artifact, Error, Model, Result, State};

const HUB: &str = "https://huggingface.co";

#[derive(Debug)]
pub struct Cache(PathBuf);

#[derive(Debug)]
pub enum Origin {
    /// The Hugging Face hub or a mirror, by its address.
    Hub(String),
    Folder(PathBuf),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    Installed,
    Missing,
    Corrupt,
}

impl Origin {
    pub fn hub(env: &Environment) -> Self {
        Self::Hub(env.get("HF_ENDPOINT").unwrap_or(HUB).trim().trim_end_matches('/').into())
    }
}

impl Cache {
    pub fn of(env: &Environment) -> Result<Self> {
        let chosen = env.get("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let base = chosen.or_else(|| Some(env.home()?.join(".cache"))).ok_or(Error::NoCache)?;
        Ok(Self(base.join("interlinked/models")))
    }

    pub fn folder(&self, model: &Model) -> PathBuf {
        self.0.join(model.reference())
    }

    pub fn presence(&self, model: &'static Model) -> Result<Presence> {
        match model.artifacts().into_iter().try_for_each(|it| self.read(model, it).map(drop)) {
            Ok(()) => Ok(Presence::Installed),
            Err(Error::State(State::ModelMissing(_))) => Ok(Presence::Missing),
            Err(Error::State(_)) => Ok(Presence::Corrupt),
            Err(error) => Err(error),
        }
    }

    pub fn load(&self, model: &'static Model, threads: usize) -> Result<Embedder> {
        let vocabulary = self.read(model, &model.vocabulary)?;
        let weights = self.read(model, &model.weights)?;
        Ok(Embedder::new(model.shape, &String::from_utf8_lossy(&vocabulary), &weights, threads)?)
    }

    /// Fetches each file that is missing or damaged, and says whether there was one. `progress`
    /// gets how many of the model's bytes are here. A second install waits for the first.
    pub fn install(&self, model: &Model, origin: &Origin, progress: impl Fn(u64)) -> Result<bool> {
        let folder = self.folder(model);
        fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        let lock = files::open_append(&folder.join("lock")).map_err(Error::at(&folder))?;
        lock.lock().map_err(Error::at(&folder))?;

        let (mut done, mut has_fetched) = (0, false);
        for artifact in model.artifacts() {
            let path = folder.join(artifact.name);
            if !artifact.is_at(&path)? {
                let part = path.with_added_extension("part");
                fetch(model, artifact, origin, &part, &|bytes| progress(done + bytes))?;
                fs::rename(&part, &path).map_err(Error::at(&path))?;
                has_fetched = true;
            }
            done += artifact.bytes;
            progress(done);
        }
        Ok(has_fetched)
    }

    fn read(&self, model: &'static Model, artifact: &Artifact) -> Result<Vec<u8>> {
        let path = self.folder(model).join(artifact.name);
        match files::read_optional(&path).map_err(Error::at(&path))? {
            Some(bytes) if crc32fast::hash(&bytes) == artifact.crc32 => Ok(bytes),
            Some(_) => Err(Error::State(State::ModelCorrupt(model))),
            None => Err(Error::State(State::ModelMissing(model))),
        }
    }
}

/// Leaves the pinned bytes in `part`, on the disk. Wrong bytes are never kept.
fn fetch(
    model: &Model,
    artifact: &Artifact,
    origin: &Origin,
    part: &Path,
    progress: &dyn Fn(u64),
) -> Result<()> {
    let mut file = files::open_append(part).map_err(Error::at(part))?;
    let clear = |file: &File| file.set_len(0).map_err(Error::at(part));
    match origin {
        Origin::Folder(folder) => {
            let path = folder.join(artifact.name);
            let bytes = files::read_optional(&path).map_err(Error::at(&path))?;
            let bytes = bytes.ok_or_else(|| Error::NotInFolder(path.clone()))?;
            if !artifact.is(&bytes) {
                return Err(Error::NotPinned(path.display().to_string()));
            }
            clear(&file)?;
            file.write_all(&bytes).map_err(Error::at(part))?;
        }
        Origin::Hub(hub) => {
            let Model { repository, revision, .. } = model;
            let url = format!("{hub}/{repository}/resolve/{revision}/{}", artifact.name);
            let download =
                Download { url, bytes: artifact.bytes, file: &file, path: part, progress };
            loop {
                // What an earlier run left may be the wrong part, so that gets a second try.
                let was_begun = download.have()? > 0;
                download.finish()?;
                if artifact.is_at(part)? {
                    break;
                }
                clear(&file)?;
                if !was_begun {
                    return Err(Error::NotPinned(download.shown_url()));
                }
            }
        }
    }
    file.sync_all().map_err(Error::at(part))
}

impl Artifact {
    fn is(&self, bytes: &[u8]) -> bool {
        bytes.len() as u64 == self.bytes && sha256_hex(bytes) == self.sha256
    }

    fn is_at(&self, path: &Path) -> Result<bool> {
        Ok(files::read_optional(path).map_err(Error::at(path))?.is_some_and(|it| self.is(&it)))
    }
}

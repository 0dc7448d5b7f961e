//! Proofs belong to a machine's clients and not to a project, so they are kept in the home: one
//! file for each version of each client.

use std::io;
use std::path::{Path, PathBuf};

use interlinked_clients::Client;
use interlinked_project::{Environment, STATE_FOLDER, files};
use serde::{Deserialize, Serialize};

use crate::{Error, Proof};

const VERSION: u32 = 1;

pub struct Store {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Stored<P> {
    version: u32,
    #[serde(flatten)]
    proof: P,
}

impl Store {
    pub fn of(env: &Environment) -> Result<Self, Error> {
        let home = env.home().ok_or(interlinked_install::Error::NoHome)?;
        Ok(Self { folder: home.join(STATE_FOLDER).join("conformance") })
    }

    /// Replaces the last result for that version, also when that one was better.
    pub fn save(&self, proof: &Proof) -> Result<(), Error> {
        let path = self.folder.join(&proof.client).join(format!("{}.json", proof.client_version));
        let text = serde_json::to_vec_pretty(&Stored { version: VERSION, proof });
        let written = text.map_err(Into::into).and_then(|text| files::write_private(&path, &text));
        written.map_err(Error::store("write", &path))
    }

    /// The result for each version that was tried, in no order. A bad file hides no other.
    pub fn proofs(&self, client: &Client) -> Vec<Result<Proof, Error>> {
        let folder = self.folder.join(client.id);
        let entries = match folder.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Vec::new(),
            Err(cause) => return vec![Err(Error::store("read", &folder)(cause))],
        };
        let files = entries.filter(|path| path.extension().is_some_and(|end| end == "json"));
        files.map(|path| read(&path).map_err(Error::store("read", &path))).collect()
    }
}

fn read(path: &Path) -> io::Result<Proof> {
    #[derive(Deserialize)]
    struct Anything {}

    let bytes = files::read_optional(path)?.unwrap_or_default();
    match serde_json::from_slice::<Stored<Anything>>(&bytes)?.version {
        VERSION => Ok(serde_json::from_slice(&bytes)?),
        other => Err(io::Error::other(format!("its format is version {other}, not {VERSION}"))),
    }
}

//! Which projects rely on the entries in the person's home, so that the last to leave removes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use interlinked_clients::{CODEX, Client, Scope};
use interlinked_project::{STATE_FOLDER, json};
use serde::{Deserialize, Serialize};

use crate::manifest::Manifest;
use crate::originals::Originals;
use crate::places::Places;
use crate::stage::{Stage, pretty_json};
use crate::survey::elements;
use crate::{Error, codex};

const FILE: &str = "user-hooks.json";
const VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sharing {
    version: u32,
    /// The manifests that list each runner at user scope.
    manifests: BTreeMap<String, BTreeSet<PathBuf>>,
    /// The way back for the shared files, which whoever leaves last will need.
    originals: Originals,
}

impl Sharing {
    /// Lends the way back to `originals`, until [`Self::save`].
    pub fn load(places: Places, originals: &mut Originals) -> Result<Self, Error> {
        let path = places.home.join(STATE_FOLDER).join(FILE);
        let Some(stored) = json::read(&path)? else { return Ok(Self::default()) };
        let sharing = serde_json::from_value::<Self>(stored).ok().filter(|s| s.version == VERSION);
        let expected = "a record of version 1";
        let mut sharing =
            sharing.ok_or(Error::Shape { path, place: "its content".into(), expected })?;
        originals.absorb(std::mem::take(&mut sharing.originals));
        Ok(sharing)
    }

    pub fn join(&mut self, places: Places, client: &Client) {
        self.manifests.entry(client.id.into()).or_default().insert(Manifest::path(places));
    }

    /// Returns the projects that still rely on the client's entries. One that is no longer where
    /// it was enabled does not count.
    pub fn leave(&mut self, places: Places, client: &Client) -> Vec<PathBuf> {
        let own = Manifest::path(places);
        let manifests = self.manifests.entry(client.id.into()).or_default();
        manifests.retain(|path| *path != own && relies_on(path, client));
        manifests.iter().filter_map(|path| Some(path.parent()?.parent()?.to_owned())).collect()
    }

    pub fn save(
        mut self,
        places: Places,
        originals: &mut Originals,
        stage: &mut Stage,
    ) -> Result<(), Error> {
        let path = places.home.join(STATE_FOLDER).join(FILE);
        self.manifests.retain(|_, manifests| !manifests.is_empty());
        if self.manifests.is_empty() {
            originals.forget(&path, stage);
            return stage.write_private(&path, None);
        }
        originals.remember(&path, None, b"");
        let mut shared = vec![path.clone()];
        for client in self.manifests.keys().filter_map(|runner| Client::named(runner)) {
            shared.extend(client.files_in(Scope::User).map(|file| places.locate(client, file)));
            shared.extend((*client == CODEX).then(|| codex::config_path(places, Scope::User)));
        }
        shared.iter().for_each(|file| originals.hand_over(file, &mut self.originals));
        self.version = VERSION;
        stage.write_private(&path, Some(pretty_json(&path, &self)?))
    }
}

/// A manifest that is there but cannot be read gets the benefit of the doubt.
fn relies_on(manifest: &Path, client: &Client) -> bool {
    let Ok(manifest) = json::read(manifest) else { return true };
    let manifest = manifest.unwrap_or_default();
    elements(&manifest["entries"]).iter().any(|e| e["runner"] == client.id && e["scope"] == "user")
}

//! What is installed: the manifest, held against the settings files.

use std::path::{Path, PathBuf};

use interlinked_clients::{Client, Scope};
use interlinked_project::Project;
use jiff::Timestamp;

use crate::Error;
use crate::manifest::Manifest;
use crate::places::Places;
use crate::survey::{self, Fault};

#[derive(Debug, Clone)]
pub struct Installed {
    pub client: &'static Client,
    pub scope: Scope,
    pub settings: PathBuf,
    pub binary: PathBuf,
    /// When the manifest last changed for this client.
    pub since: Option<Timestamp>,
    /// Empty when the settings hold exactly our entries.
    pub faults: Vec<Fault>,
}

/// Each enabled client and the state of its entries. Runs nothing and writes nothing.
///
/// `own_binary` stands in for the programs that a manifest from a clone names.
pub fn installed(project: &Project, own_binary: &Path) -> Result<Vec<Installed>, Error> {
    let places = Places::of(project)?;
    let manifest = Manifest::load(places)?;
    let rows = manifest.entries.iter().filter_map(|entry| {
        let binary = if manifest.is_foreign { own_binary } else { &entry.binary_path };
        let installed = Installed::inspect(places, entry.client()?, entry.scope, binary);
        Some(Installed { since: entry.installed_at.parse().ok(), ..installed })
    });
    Ok(rows.collect())
}

impl Installed {
    pub(crate) fn inspect(
        places: Places,
        client: &'static Client,
        scope: Scope,
        binary: &Path,
    ) -> Self {
        let settings = places.settings(client, scope);
        let faults = match survey::owned_in(&settings) {
            Ok(found) => survey::faults(&found, &places.groups(client, scope, binary)),
            Err(error) => vec![Fault::Unreadable(error.to_string())],
        };
        Self { client, scope, settings, binary: binary.to_owned(), since: None, faults }
    }
}

//! Bridge files, which are ours as a whole or not at all.

use std::path::Path;

use interlinked_clients::Client;
use interlinked_clients::bridge::{self, Reading};
use interlinked_model::text::sha256_hex;

use super::{Outcome, Transaction};
use crate::Error;
use crate::ownership::Owner;

impl Transaction<'_> {
    /// Returns whose bridge was there before.
    pub(super) fn put_bridge(
        &mut self,
        client: &Client,
        path: &Path,
        text: String,
    ) -> Result<Option<Owner>, Error> {
        let current = self.stage.read(path)?;
        let owner = current.as_ref().map(|bytes| self.owner(client, path, bytes)).transpose()?;
        // A checkout may have given it other line ends.
        let lines = |bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        if current.as_deref().is_none_or(|bytes| lines(bytes) != text) {
            self.edit(path, None, text.into())?;
        }
        Ok(owner)
    }

    pub(super) fn take_bridge(
        &mut self,
        client: &Client,
        path: &Path,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let current = self.stage.read(path)?;
        match current.map(|bytes| self.owner(client, path, &bytes)).transpose() {
            Ok(owner) => {
                self.restore(path, None)?;
                owner.inspect(|owner| outcome.note_removal(path, *owner == Owner::TypeScript));
            }
            Err(error) => {
                if matches!(error, Error::EditedBridge(_)) || self.originals.knows(path) {
                    outcome.left_edited.push(path.to_owned());
                }
                self.originals.forget(path, &mut self.stage);
            }
        }
        self.set_personal(path, false)
    }

    /// The TypeScript tool's bridge is known by the hash in its manifest.
    fn owner(&self, client: &Client, path: &Path, bytes: &[u8]) -> Result<Owner, Error> {
        let entry = self.loaded.entry(client).filter(|_| !self.loaded.is_foreign);
        match bridge::read(bytes) {
            Reading::Intact(_) => Ok(Owner::Us),
            Reading::Edited => Err(Error::EditedBridge(path.to_owned())),
            _ if entry.and_then(|e| e.bridge_sha256()) == Some(&sha256_hex(bytes)) => {
                Ok(Owner::TypeScript)
            }
            Reading::Foreign => Err(Error::ForeignBridge(path.to_owned())),
        }
    }
}

use std::path::Path;

use interlinked_clients::{Client, Entrance};
use interlinked_model::text::{printable, sha256_hex};
use interlinked_project::json;

use crate::bundle::Bundle;
use crate::{Cause, Failure};

const HEADING: &str =
    "interlinked [identity] Identity is loaded. This card replaces any earlier one.";
/// The read tool of Gemini CLI 0.61.0 refuses whatever lies in `.git`.
const POINTER: &str = "The card with all its notes (use `cat` if your read tool refuses) is in";

#[derive(Debug, Clone)]
pub struct Card {
    /// All that a model is given: a heading, the person's words, and where the bundle is.
    pub text: String,
    /// A command's card has none of ours, and points to its own.
    pub(crate) bundle: Option<Bundle>,
}

impl Card {
    pub(crate) fn new(words: &str, bundle: Option<Bundle>) -> Self {
        let mut text = format!("{HEADING}\n\n{words}");
        if let Some(Bundle { path, .. }) = &bundle {
            let path = path.to_string_lossy();
            text += &format!("\n\n{POINTER} {}", printable(&path));
        }
        Self { text, bundle }
    }

    pub fn bundle(&self) -> Option<&Path> {
        self.bundle.as_ref().map(|bundle| bundle.path.as_path())
    }

    pub fn sha256(&self) -> String {
        sha256_hex(self.text.as_bytes())
    }

    /// Fails if `client` would cut the card.
    pub fn check_size(&self, client: &Client) -> Result<(), Failure> {
        let (size, limit) = (client.context_size(&self.text), client.context_limit);
        if size <= limit || client.door.entrance == Entrance::Closed {
            return Ok(());
        }
        let unit = if client.door.counts_bytes { "bytes" } else { "characters" };
        Err(Cause::TooLarge.because(format_args!(
            "the card comes to {size} {unit} and {} takes {limit}; move {} or more into notes",
            client.title,
            size - limit,
        )))
    }
}

/// The text of a card or a note, however it was saved, and without any credential in it.
pub(crate) fn words(name: &Path, bytes: &[u8]) -> Result<String, Failure> {
    let (_, text) = json::decode(name, bytes).map_err(|error| Cause::Invalid.because(error))?;
    if text.contains('\0') {
        return Err(Cause::Invalid.because(format_args!("{} is not text", name.display())));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(interlinked_secrets::redact_prose(text.trim()).into())
}

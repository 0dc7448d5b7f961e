//! The spool: a folder for each session's name, with a file for each letter that no hook has
//! delivered yet. Its subagents share it, so their mail is found after the roster forgets them.

use std::path::{Path, PathBuf};
use std::{fs, io, iter};

use interlinked_project::files;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::agent::{parent_name, tidy};
use crate::board::{State, key};
use crate::{Agent, Board, Error, frame};

/// No client shows a model this much, so the spool keeps no more of a letter.
const MAX_BODY: usize = 32 << 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Letter {
    /// The sender's own, and unique for each recipient.
    pub id: String,
    pub from: String,
    pub to: String,
    pub body: String,
    /// It goes before the others.
    pub is_urgent: bool,
    pub sent_at: Timestamp,
}

/// That a hook has put a letter before its recipient's model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub id: String,
    pub to: String,
    pub at: Timestamp,
    /// Otherwise the model was told to find the rest with `interlinked inbox`.
    pub is_whole: bool,
}

impl Board {
    /// Leaves the letter, with its secrets redacted, until a session of that name has an event that
    /// can carry it. Posting one again while it waits changes nothing.
    pub fn post(&self, letter: &Letter) -> Result<(), Error> {
        let mut body = interlinked_secrets::redact(&letter.body).to_string();
        body.truncate(body.floor_char_boundary(MAX_BODY));
        let letter =
            Letter { body, from: tidy(&letter.from), to: tidy(&letter.to), ..letter.clone() };
        self.change(Timestamp::now(), |state| {
            save(&self.spooled(&letter.to, &letter.id), &letter)?;
            self.rouse_readers(state, &letter.to);
            Ok(())
        })?
    }

    /// Takes back a letter that was read some other way. Returns whether it was still waiting.
    pub fn withdraw(&self, to: &str, id: &str) -> Result<bool, Error> {
        let path = self.spooled(&tidy(to), id);
        self.change(Timestamp::now(), |_| match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true).map_err(Error::at(&path)),
        })?
    }

    /// The letters that wait for `name`, in the order of their delivery.
    pub fn waiting(&self, name: &str) -> Vec<Letter> {
        let name = tidy(name);
        self.letters(&name, |to| to == name)
    }

    /// Shows `keep` the receipts, and forgets them once it has succeeded.
    pub fn take_receipts<E>(
        &self,
        keep: impl FnOnce(&[Receipt]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.take_chosen_receipts(|_| true, keep)
    }

    /// As [`Self::take_receipts`], and leaves the others for whoever posted their letters.
    pub fn take_chosen_receipts<E>(
        &self,
        is_chosen: impl Fn(&Receipt) -> bool,
        keep: impl FnOnce(&[Receipt]) -> Result<(), E>,
    ) -> Result<(), E> {
        // A hook that is delivering has the lock until its receipts are written.
        let _ = self.read(Timestamp::now());
        let all = load_all(&self.dir.join("receipts"));
        let (paths, receipts): (Vec<_>, Vec<_>) = all.filter(|(_, it)| is_chosen(it)).unzip();
        keep(&receipts)?;
        paths.iter().for_each(|path| _ = fs::remove_file(path));
        Ok(())
    }

    /// Takes as much of the agent's mail as fits in `room` bytes, in words for its model. Only
    /// under the lock.
    pub(crate) fn deliver(
        &self,
        state: &State,
        agent: &Agent,
        room: usize,
        now: Timestamp,
    ) -> Option<String> {
        let letters = self.letters(&agent.name, |to| state.is_for(agent, to));
        frame::pack(&letters, room, |letter, is_whole| self.sign_for(letter, is_whole, now))
    }

    /// Also clears away a mailbox that is empty. Only under the lock.
    pub(crate) fn has_mail(&self, state: &State, agent: &Agent) -> bool {
        let mailbox = self.mailbox(&agent.name);
        fs::remove_dir(&mailbox).is_err_and(|error| error.kind() != io::ErrorKind::NotFound)
            && load_all::<Letter>(&mailbox).any(|(_, letter)| state.is_for(agent, &letter.to))
    }

    /// Rouses whoever may take the mail for `name`.
    fn rouse_readers(&self, state: &State, name: &str) {
        let readers = state.agents.iter().filter(|agent| state.is_for(agent, name));
        readers.for_each(|agent| self.rouse(&agent.id));
    }

    /// Swaps a letter for its receipt. One that cannot be removed is not delivered, since it would
    /// come again with every call.
    fn sign_for(&self, letter: &Letter, is_whole: bool, at: Timestamp) -> bool {
        let Letter { id, to, .. } = letter.clone();
        let path = self.dir.join("receipts").join(key(&format!("{to}\0{id}")));
        let is_removed = fs::remove_file(self.spooled(&to, &id)).is_ok();
        // Without a receipt, the inbox shows it as unread.
        let _ = is_removed.then(|| save(&path, &Receipt { id, to, at, is_whole }));
        is_removed
    }

    /// Those in the mailbox of `name` whose address is chosen.
    fn letters(&self, name: &str, is_chosen: impl Fn(&str) -> bool) -> Vec<Letter> {
        let all = load_all::<Letter>(&self.mailbox(name)).map(|(_, letter)| letter);
        let mut letters: Vec<_> = all.filter(|letter| is_chosen(&letter.to)).collect();
        letters.sort_by_cached_key(|it| (!it.is_urgent, it.sent_at, it.id.len(), it.id.clone()));
        letters
    }

    fn mailbox(&self, name: &str) -> PathBuf {
        let session = iter::successors(Some(name), |name| parent_name(name)).last();
        self.dir.join("mail").join(key(session.unwrap_or(name)))
    }

    fn spooled(&self, to: &str, id: &str) -> PathBuf {
        self.mailbox(to).join(key(&format!("{to}\0{id}")))
    }
}

impl State {
    /// Whether `to` is the agent's name, or that of a subagent of it which is no longer active.
    fn is_for(&self, agent: &Agent, to: &str) -> bool {
        let is_taken = |it: &Agent| it.name == to && (it.is_active() || it.id.subagent.is_none());
        agent.name == to
            || parent_name(to) == Some(&agent.name) && !self.agents.iter().any(is_taken)
    }
}

fn save(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let write = || files::write_private(path, &serde_json::to_vec(value)?);
    write().map_err(Error::at(path))
}

/// Those of the folder's files that are whole and can be read.
fn load_all<T: DeserializeOwned>(folder: &Path) -> impl Iterator<Item = (PathBuf, T)> + use<T> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let whole =
        entries.filter(|it| !it.file_name().to_string_lossy().starts_with(files::TEMP_PREFIX));
    whole.filter_map(|entry| {
        let bytes = files::read_optional(&entry.path()).ok()??;
        Some((entry.path(), serde_json::from_slice(&bytes).ok()?))
    })
}

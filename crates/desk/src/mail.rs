//! Keeps the store, which has every message, in step with the spool, from which hooks deliver.
//!
//! No transaction spans both. So a message leaves the store's outbox only after it is in the
//! spool, and returns to the outbox before it is taken out of the spool. Whatever a crash
//! interrupts is then still in the outbox, and the next process settles it: it withdraws any copy,
//! reads the hooks' receipts, and posts only what no hook has signed for.

use std::fs::File;

use interlinked_coordination::{Letter, Receipt, parent_name};
use interlinked_project::files;
use interlinked_protocol::{Unread, WAS_REDACTED};
use interlinked_store::{Importance, Inbox, InboxQuery, Message, NewMessage};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Desk, Error, Result, acting};

/// What was stored, and why it may be late.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sent<T> {
    #[serde(flatten)]
    pub stored: T,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Messages {
    pub messages: Vec<Message>,
}

impl Desk<'_> {
    pub fn send(&self, sender: &str, new: &NewMessage) -> Result<Sent<Messages>> {
        if let Some(team) = &self.team {
            return Ok(team.call("send_message", acting(sender, new))?);
        }
        let messages = self.store(async |store| store.send(sender, new).await)?;
        let mut warnings = self.dispatch(&messages);
        if messages.iter().any(|message| message.body_md != new.body_md.trim_end()) {
            warnings.push(WAS_REDACTED.into());
        }
        Ok(Sent { stored: Messages { messages }, warnings })
    }

    /// Shows a mailbox, and leaves it as it is.
    pub fn peek(&self, name: &str, query: &InboxQuery) -> Result<Inbox> {
        if let Some(team) = &self.team {
            team.report_deliveries(&self.board)?;
            let InboxQuery { with_read, since, limit } = query;
            let query = json!({ "with_read": with_read, "since": since, "limit": limit });
            return Ok(team.call("peek_inbox", acting(name, &query))?);
        }
        self.settle()?;
        self.store(async |store| store.inbox(name, query).await)
    }

    pub fn unread_count(&self, name: &str) -> Result<i64> {
        if let Some(team) = &self.team {
            team.report_deliveries(&self.board)?;
            let unread: Unread = team.call("has_unread_messages", json!({ "agent_name": name }))?;
            return Ok(unread.unread_count);
        }
        self.settle()?;
        self.store(async |store| store.unread_count(name).await)
    }

    /// Takes mail for its recipient, so that no hook delivers it too.
    pub fn fetch(&self, name: &str, query: &InboxQuery) -> Result<Inbox> {
        if let Some(team) = &self.team {
            return Ok(team.fetch(&self.board, name, query)?);
        }
        let _lock = self.lock()?;
        self.file_receipts()?;
        let mut inbox = self.store(async |store| store.inbox(name, query).await)?;
        self.store(async |store| store.recall(&inbox.messages, false).await)?;
        self.withdraw(&inbox.messages)?;
        self.store(async |store| store.take(&mut inbox).await)?;
        Ok(inbox)
    }

    /// Undoes [`Self::fetch`], for mail that could not be shown after all.
    pub fn put_back(&self, inbox: &Inbox) -> Result<()> {
        if let Some((team, first)) = self.team.as_ref().zip(inbox.messages.first()) {
            let unread = inbox.messages.iter().filter(|message| message.read_at.is_none());
            let ids = json!({ "ids": unread.map(|message| message.id).collect::<Value>() });
            return Ok(team.call::<Value>("mark_unread", acting(&first.to, &ids)).map(drop)?);
        }
        self.store(async |store| store.recall(&inbox.messages, true).await)?;
        self.settle()
    }

    /// Posts the outbox, and marks as read what the hooks have delivered.
    pub(crate) fn settle(&self) -> Result<()> {
        let _lock = self.lock()?;
        self.withdraw(&self.store(async |store| store.outbox().await)?)?;
        for message in self.store(async |store| store.outbox().await)? {
            self.board.post(&letter(&message))?;
            self.store(async |store| store.mark_posted(&message.to, message.id, None).await)?;
        }
        Ok(())
    }

    /// Posts messages that were just stored. That cannot fail their sender, who would send again.
    pub(crate) fn dispatch(&self, messages: &[Message]) -> Vec<String> {
        let late = self.settle().err().map(|error| {
            format!("the message is stored, but no hook can deliver it for now: {error}")
        });
        let mut agents = self.agents().unwrap_or_default();
        agents.retain(interlinked_coordination::Agent::is_active);
        let names: Vec<_> = agents.iter().map(|agent| agent.name.as_str()).collect();
        let others = match names.is_empty() {
            true => String::new(),
            false => format!(" (active now: {})", names.join(", ")),
        };
        let absent = messages.iter().map(|message| &*message.to).filter(|to| !names.contains(to));
        let waits = |to| match parent_name(to).filter(|parent| names.contains(parent)) {
            Some(parent) => format!("{to} is not active, so its parent {parent} gets the message"),
            None => format!("no active agent is named {to}{others}, so the message waits"),
        };
        late.into_iter().chain(absent.map(waits)).collect()
    }

    /// Afterwards the store knows of each that a hook got to first, and no hook can get the rest.
    fn withdraw(&self, messages: &[Message]) -> Result<()> {
        for message in messages.iter().filter(|message| message.read_at.is_none()) {
            self.board.withdraw(&message.to, &message.id.to_string())?;
        }
        self.file_receipts()
    }

    fn file_receipts(&self) -> Result<()> {
        let file = |receipt: &Receipt| {
            let Ok(id) = receipt.id.parse() else { return Ok(()) };
            let read_at = receipt.is_whole.then_some(receipt.at);
            self.store(async |store| store.mark_posted(&receipt.to, id, read_at).await)
        };
        // With a server attached, the others are for it.
        let is_ours = |receipt: &Receipt| self.team.is_none() || receipt.id.parse::<i64>().is_ok();
        self.board.take_chosen_receipts(is_ours, |receipts| receipts.iter().try_for_each(file))
    }

    /// Keeps other commands out of the steps above. Hooks never wait for it.
    fn lock(&self) -> Result<File> {
        let path = self.path.with_extension("mail.lock");
        let lock = files::open_append(&path).and_then(|file| file.lock().map(|()| file));
        lock.map_err(Error::at(&path))
    }
}

fn letter(message: &Message) -> Letter {
    Letter {
        id: message.id.to_string(),
        from: message.from.clone(),
        to: message.to.clone(),
        body: message.body_md.clone(),
        is_urgent: message.importance == Importance::Urgent,
        sent_at: message.created_at,
    }
}

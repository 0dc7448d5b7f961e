//! Passing an agent's work on.

use interlinked_model::text::{printable, shorten};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Visit;
use crate::refusal::Result;

/// With [`SUMMARY_CHARACTERS`], it keeps a handoff within the limit of a message.
const LISTED_FILES: usize = 30;
const SUMMARY_CHARACTERS: usize = 4000;

impl Visit {
    /// An agent that hands over its own work lets go of its files, which would stop its successor.
    pub(super) async fn hand_off(
        &self,
        me: &str,
        (from, to): (&str, &str),
        context: &str,
    ) -> Result<Value> {
        let mut handoff =
            json!(self.store.once(self.store.hand_off(me, (from, to), context)).await?);
        if me == from {
            let store = self.store.for_next_write();
            let holder = self.holder(from.into());
            store.once(store.release(self.repository(), &holder, None)).await?;
        }
        handoff["warnings"] = json!([]);
        Ok(handoff)
    }

    /// What a successor is told when no checkout has gathered it.
    pub(super) async fn describe_work(
        &self,
        name: &str,
        with_earlier_files: bool,
    ) -> Result<String> {
        let summary = self.store.summary(name).await?;
        let mut text =
            summary.map_or(String::new(), |it| format!("{}\n", shorten(&it, SUMMARY_CHARACTERS)));
        let mut leases = self.store.leases_of(self.repository(), name).await?;
        leases.retain(|lease| with_earlier_files || lease.expires_at > Timestamp::now());
        if !leases.is_empty() {
            text += "Files it has released:\n";
        }
        let line = |path| format!("- {}\n", shorten(&printable(path), 300));
        text.extend(leases.iter().take(LISTED_FILES).map(|lease| line(&lease.path)));
        if leases.len() > LISTED_FILES {
            text += &format!("- and {} more\n", leases.len() - LISTED_FILES);
        }
        Ok(text)
    }
}

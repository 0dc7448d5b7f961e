//! How a client lets an identity card in, and how its turn is stopped when there is none.

use interlinked_model::EventKind;
use serde_json::json;

use crate::{Client, Exit, Hook, Reply};

#[derive(Debug, Clone, Copy)]
pub struct Door {
    pub entrance: Entrance,
    /// `None` for a client that has no event for a prompt.
    pub block: Option<Block>,
    /// Whether [`Client::context_limit`] is in bytes. Otherwise it is in UTF-16 units.
    pub counts_bytes: bool,
    /// Whether what a hook prints before compaction is added to the request for a summary.
    pub steers_compaction: bool,
}

/// The first way by which a card reaches the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    /// As context, with the session's first event of this kind.
    Once(EventKind),
    /// As context, with every event of this kind.
    Always(EventKind),
    /// As a file in this folder of the project or the home, which is read before any hook runs.
    Rules(&'static str),
    Closed,
}

/// How a client wants to be told that a prompt must not reach the model, or a turn not end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    /// `"decision": "block"`, and `reason`.
    Decision,
    /// `"continue": false`, and `user_message`.
    Discontinue,
    /// Exit status 2, with the reason on stderr.
    Status,
    /// `followup_message`.
    FollowUp,
    /// `"decision": "continue"`, and `reason`.
    Continue,
}

impl Door {
    pub(crate) const USUAL: Self = Self {
        entrance: Entrance::Once(EventKind::SessionStart),
        block: Some(Block::Decision),
        counts_bytes: false,
        steers_compaction: false,
    };

    pub(crate) const fn new(entrance: Entrance, block: Option<Block>) -> Self {
        Self { entrance, block, ..Self::USUAL }
    }
}

impl Block {
    pub(crate) fn reply(self, reason: &str) -> Reply {
        let answer = match self {
            Self::Decision => json!({ "decision": "block", "reason": reason }),
            Self::Discontinue => json!({ "continue": false, "user_message": reason }),
            Self::FollowUp => json!({ "followup_message": reason }),
            Self::Continue => json!({ "decision": "continue", "reason": reason }),
            Self::Status => {
                return Reply { exit: Exit::Blocked, ..Reply::error(EventKind::Prompt, reason) };
            }
        };
        Reply::stdout(answer.to_string())
    }
}

impl Client {
    /// The size of `text`, as it counts against [`Self::context_limit`].
    pub fn context_size(&self, text: &str) -> usize {
        if self.door.counts_bytes { text.len() } else { text.encode_utf16().count() }
    }

    /// The event with which the card comes, if it comes with one.
    pub fn card_hook(&self) -> Option<&'static Hook> {
        match self.door.entrance {
            Entrance::Once(kind) | Entrance::Always(kind) => self.hook_for(kind),
            Entrance::Rules(_) | Entrance::Closed => None,
        }
    }

    pub fn carries_context(&self, event: &str) -> bool {
        self.hook(event).is_some_and(|hook| hook.carries_context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CLIENTS;

    #[test]
    fn each_door_agrees_with_the_clients_events() {
        for client in CLIENTS {
            let Door { entrance, block, .. } = client.door;
            let is_context = matches!(entrance, Entrance::Once(_) | Entrance::Always(_));
            let carries = client.card_hook().is_some_and(|hook| hook.carries_context);
            assert_eq!(is_context, carries, "{}", client.id);
            assert_eq!(block.is_some(), client.hook_for(EventKind::Prompt).is_some());
            assert!(block.is_some() || client.may_skip_prompts, "nothing stops {}", client.id);
        }
    }
}

use std::fmt::{self, Display};

use interlinked_model::text::{printable, shorten};
use interlinked_model::{Decision, EventKind, Verdict};
use serde::{Serialize, Serializer};

/// What the log calls a refusal for want of a card.
pub const RULE: &str = "identity.not-loaded";

const OPENING: &str = "identity not loaded: ";
const MAX_DETAIL: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{OPENING}{cause}: {detail}")]
pub struct Failure {
    pub cause: Cause,
    /// One line, without secrets.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The vault is not there, or its command failed.
    ServiceUnavailable,
    Timeout,
    /// It answered, but not with a card.
    Invalid,
    TooLarge,
}

impl Cause {
    const ALL: [Self; 4] = [Self::ServiceUnavailable, Self::Timeout, Self::Invalid, Self::TooLarge];

    pub fn name(self) -> &'static str {
        match self {
            Self::ServiceUnavailable => "service_unavailable",
            Self::Timeout => "timeout",
            Self::Invalid => "invalid",
            Self::TooLarge => "too_large",
        }
    }

    pub fn because(self, detail: impl Display) -> Failure {
        let detail = detail.to_string();
        let detail = interlinked_secrets::redact(detail.trim());
        Failure { cause: self, detail: printable(&shorten(&detail, MAX_DETAIL)).into() }
    }
}

impl Failure {
    /// A vault command's own refusal. A cause that we do not know becomes part of the detail.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let rest = line.trim().strip_prefix(OPENING)?;
        let known = |cause: Cause| Some(cause.because(rest.strip_prefix(&format!("{cause}:"))?));
        Cause::ALL.into_iter().find_map(known).or(Some(Cause::ServiceUnavailable.because(rest)))
    }

    /// What a model is told in place of a card.
    pub fn notice(&self) -> String {
        format!(
            "{self}\nStop, and tell the person this. They can check with: interlinked bootstrap"
        )
    }

    /// It stops a prompt or a call. Any other event can only pass the word on.
    pub fn decision(&self, kind: EventKind) -> Decision {
        let (verdict, message) = match kind {
            EventKind::Prompt => (Verdict::Deny, self.to_string()),
            EventKind::BeforeTool => {
                (Verdict::Deny, format!("interlinked [{RULE}] {}", self.notice()))
            }
            _ => (Verdict::Warn, self.notice()),
        };
        Decision { verdict, message, rule: Some(RULE.into()), ..Decision::PASS }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

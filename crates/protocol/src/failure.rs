use std::fmt;

use serde::{Deserialize, Serialize};

/// The body of any answer that is not a success, OAuth's aside.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FailureBody {
    pub error: Failure,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub code: Code,
    /// The cause. It may quote other people's text.
    pub message: String,
    /// The next step.
    pub hint: String,
}

macro_rules! codes {
    ($($(#[$meta:meta])* $code:ident $status:literal $hint:literal)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Code {
            $($(#[$meta])* $code),+
        }

        impl Code {
            pub fn status(self) -> u16 {
                match self {
                    $(Self::$code => $status),+
                }
            }

            fn hint(self) -> &'static str {
                match self {
                    $(Self::$code => $hint),+
                }
            }
        }
    };
}

codes! {
    Invalid 400 "nothing was changed; correct it and try again"
    NoLogin 401 "run `interlinked login`"
    Foreign 403 "use the server's own address; behind a proxy, start it with --auth"
    NotYours 403 "choose another name for the agent"
    NoWorkspace 404 "`interlinked workspace list` shows yours"
    NoTask 404 "`interlinked tasks list` shows them"
    NotFound 404 "check its spelling, and that client and server are of one release"
    TooSlow 408 "send it again"
    Claimed 409 "leave it to that agent; if it is gone, `interlinked tasks release --force <id>` frees it"
    ClaimedByCaller 409 "go on if you claimed it or were handed it; if not, one who shares your name has it"
    Completed 409 "create a new task for what is left to do"
    TooLarge 413 "send less at once"
    TooMany 429 "wait for as long as Retry-After says"
    /// The write may or may not have happened.
    Unavailable 503 "try again shortly, with the same request id"
    /// Also any code of a later release.
    #[serde(other)]
    Internal 500 "the server's log has the cause"
}

impl Code {
    pub fn because(self, message: impl fmt::Display) -> Failure {
        Failure { code: self, message: message.to_string(), hint: self.hint().into() }
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::TooSlow | Self::TooMany | Self::Unavailable)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

//! Enums that are spelled the same in flags, JSON and SQL.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$each:meta])* $variant:ident = $word:literal),+ }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[schemars(inline)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$each])* #[serde(rename = $word)] $variant),+
        }

        impl $name {
            pub const WORDS: &[&str] = &[$($word),+];

            pub fn as_str(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(format!("{word:?} is not one of {}", Self::WORDS.join(", "))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

words!(
    /// What a token opens.
    Purpose {
        Access = "access",
        Refresh = "refresh",
        Code = "code",
        Dashboard = "dashboard",
        Metrics = "metrics"
    }
);

words!(Status { Open = "open", InProgress = "in_progress", Completed = "completed" });

words!(
    #[derive(Default)]
    Priority { Low = "low", #[default] Normal = "normal", High = "high", Urgent = "urgent" }
);

words!(
    #[derive(Default)]
    Importance { #[default] Normal = "normal", Urgent = "urgent" }
);

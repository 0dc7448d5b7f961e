//! What people have set, layered and checked. Loading never fails, and drops nothing in silence.
//!
//! [`Config::load`] reads each of the [`FILES`] and then the environment, against the one table
//! of [`KEYS`]. What it can use becomes a [`Setting`], and the rest a [`Problem`]. The part that
//! steers the guard is a [`GuardConfig`], which also judges calls by the [`CustomRule`]s.
//! What a committed file may not do unasked is its [`Claim`], which waits for the person's trust.
//! Commands change the files through [`edit`].

mod check;
mod claim;
mod commands;
mod custom;
pub mod edit;
mod file;
mod guard;
mod keys;
mod layer;
mod load;
mod personal;
mod posture;
mod problem;
mod protected;
mod quality;
mod reminder;
mod schema;
mod shape;

pub use claim::{Claim, Request, Standing};
pub use commands::Command;
pub use custom::{Call, CustomRule, Pattern, ShellCommand};
pub use file::{FILES, Family, File};
pub use guard::{GuardConfig, Mode};
pub use interlinked_project::json::is_remark;
pub use keys::{KEYS, Key};
pub use layer::{Setting, Source};
pub use load::Config;
pub use personal::PersonalData;
pub use posture::{Posture, Stance};
pub use problem::{Position, Problem, Severity, lookalikes};
pub use protected::{Operation, ProtectedFile, glob_fault};
pub use quality::{QualityCheck, SkipPaths};
pub use reminder::Reminder;

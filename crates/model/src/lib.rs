//! The vocabulary that the other crates share. Nothing here does I/O.
//!
//! A client's payload decodes to an [`Event`], which may carry a [`ToolCall`]. A call reduces to
//! [`Effect`]s, the guard weighs those, and its [`Decision`] goes back to the client.

mod call;
mod changed;
mod decision;
mod describe;
mod edit;
mod effect;
mod event;
mod finding;
mod git;
pub mod glob;
pub mod patch;
pub mod path;
mod target;
pub mod text;

pub use call::{Action, FileChange, Replacement, ToolCall};
pub use changed::Changed;
pub use decision::{AtRisk, Decision, Objection, Verdict};
pub use edit::{Advice, Edit};
pub use effect::{Audience, Effect, Extent, Hazard, Placement, Transfer, TransferKind};
pub use event::{Event, EventKind, Outcome, Subagent};
pub use finding::{Finding, Severity};
pub use git::{GitAction, Pathspecs};
pub use target::{Search, Target, Test};

/// The largest hook payload that is read, in bytes.
pub const MAX_PAYLOAD: usize = 32 << 20;
/// The longest shell command that is judged, in bytes.
pub const MAX_COMMAND: usize = 1 << 20;
/// How deep substitutions, blocks and `sh -c` may nest in one command.
pub const MAX_NESTING: usize = 64;

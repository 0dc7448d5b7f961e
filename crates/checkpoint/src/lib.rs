//! Snapshots of a work tree, and the way back to one. Nothing here moves HEAD, the index, the
//! stash or a branch, runs a git hook, or puts a secret file into a git object.
//!
//! [`take`] turns a [`Request`] into a [`Checkpoint`]: a ref to a git tree that holds the files,
//! the staged state and its own description. There is no ledger to grow or to fall out of step.
//! A [`Store`] lists, compares and removes checkpoints, and [`expire`] drops old automatic ones.
//!
//! To go back, make a [`Plan`], from a checkpoint or file by file. Its [`Preview`] says what
//! would change, and [`Preview::apply`] takes a checkpoint of that before it changes anything.

mod capture;
mod disk;
mod error;
mod expire;
mod filters;
mod git;
mod ignored;
mod import;
mod ledger;
mod limits;
mod memory;
mod path;
mod plan;
mod record;
mod restore;
mod status;
mod store;
mod take;
mod tracked;
mod trees;
mod worktree;

pub use error::Error;
pub use expire::expire;
pub use git::Action;
pub use path::TreePath;
pub use plan::Plan;
pub use record::{Checkpoint, Reason, Saved, SavedKind, Skipped, Trigger};
pub use restore::{Outcome, Preview};
pub use store::{Change, Store};
pub use take::{Request, take};
pub use trees::{Altered, Trees};

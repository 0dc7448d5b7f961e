//! Where a project is, and safe ways to read and write its files. Knows no client.
//!
//! [`Project::discover`] finds the root from any folder, with its [`git::Repository`] and the
//! [`Environment`] that it is seen in. [`files`] writes atomically, and [`json`] reads and edits
//! files as people save them. What came with a clone waits for the person's [`trust`], as does a
//! committed [`stand_down`] marker.

mod environment;
pub mod files;
pub mod git;
pub mod json;
mod layout;
pub mod stand_down;
pub mod trust;

pub use environment::Environment;
pub use layout::{FOLDER, GITIGNORE, Project, STATE_FOLDER};

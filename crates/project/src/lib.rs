//! Where a [`Project`] is, and safe ways to read and write its files. Knows no client.

pub mod files;
pub mod git;
pub mod json;
mod layout;
pub mod stand_down;
pub mod trust;

pub use layout::{Environment, FOLDER, GITIGNORE, Project};

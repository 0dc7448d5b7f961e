//! What counts as a secret: files by their names, variables by theirs, and credentials in text.
//! Does no I/O.

mod files;
mod names;

pub use files::{Secrecy, secrecy};
pub use names::is_secret_name;

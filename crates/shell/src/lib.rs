//! Reads command text into effects. Never touches the disk or runs anything.

mod escapes;
mod outline;
mod syntax;

pub use outline::{SimpleCommand, simple_commands};
pub use syntax::ParseError;

//! Checks and measures of a whole project.

mod scope;
mod sources;

pub use scope::{Scope, ScopeError};
pub use sources::{Unread, each_source};

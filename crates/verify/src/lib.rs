//! Checks of a whole project, and the floor under their findings.
//!
//! A [`Scope`] says which files, and a [`Choice`] which checks. A [`Survey`] is what the built-in
//! checks and the project's own checkers then find, less what comments and [`Exemptions`]
//! suppress, with a [`Gap`] for all that could not be checked. The [`Floor`] holds back the
//! findings that a project had when it was adopted.
//!
//! Nothing here reports what was not checked as clean, or loosens a floor unasked.

mod choice;
mod exemptions;
mod floor;
mod gap;
mod sarif;
mod scope;
mod sources;
mod survey;

pub use choice::{Choice, UnknownCheck};
pub use exemptions::Exemptions;
pub use floor::{Floor, FloorError, Fold};
pub use gap::Gap;
pub use sarif::sarif;
pub use scope::{Scope, ScopeError};
pub use sources::{Unread, each_source};
pub use survey::Survey;

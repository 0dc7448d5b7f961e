//! Which session changed which file. Never scans the tree, and never writes to it.
//!
//! Before a call, [`Session::begin`] notes the files that the guard says it would change or show.
//! When it ends, [`Session::end`] confirms what really happened. A confirmed change extends the
//! file's `lineage`, from which a [`Session`] answers the guard as its `History`, and goes into the
//! session's `journal`, from which [`Record::undo`] works out how to take the session back.
//!
//! Whatever is missing from the record or damaged makes a file someone else's.

mod committed;
mod confirm;
mod expiry;
mod forecast;
mod heritage;
mod history;
mod journal;
mod lineage;
mod note;
mod open;
mod others;
mod reads;
mod record;
mod session;
mod state;
mod undo;

pub use crate::history::{Confirmed, Revision};
pub use crate::others::{Author, Footprint};
pub use crate::record::Record;
pub use crate::session::Session;
pub use crate::state::Kind;
pub use crate::undo::{Content, Error, Reason, Undo};

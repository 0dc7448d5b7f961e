//! The record of what agents did: one file of JSON lines that is only ever appended to.
//!
//! [`Row::of`] turns an event and its verdict into redacted [`Row`]s, and [`Log::append`] chains
//! them to the file. [`Log::newest_first`] and [`Log::follow`] read them back.
//! [`runtime`] remembers which clients have fired a hook. The [`manifest`] lists what was rotated
//! out of a log, and [`upkeep`] says when that happens unasked.
//!
//! Nothing here rewrites a row, and neither an append nor a look at the end of the log costs
//! more as it grows.

mod chain;
mod clean;
pub mod disk;
mod fault;
mod follow;
mod limits;
mod log;
pub mod manifest;
mod read;
mod recent;
mod row;
pub mod runtime;
pub mod upkeep;
pub mod withhold;

pub use chain::GENESIS;
pub use clean::Scrub;
pub use fault::{Fault, Losses};
pub use follow::Follower;
pub use log::{ACTIVITY, COLLECTION, Log, TIMELINE};
pub use read::{BadRow, Entry, NewestFirst, content_of_line, parse_line};
pub use recent::{Recent, Session};
pub use row::{Identity, ROW_VERSION, Row};

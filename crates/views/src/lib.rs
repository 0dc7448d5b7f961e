//! What the record adds up to, for the commands and the dashboard alike.
//!
//! A tool call leaves several rows, which a [`Timeline`] joins into one [`Step`]. [`Sessions`],
//! [`Files`] and [`Rules`] are tallies of steps, and [`steps`] gets them from a reader. The other
//! modules each answer one command.
//!
//! Nothing here prints or writes. A source that is silent is [`Evidence::NotRecorded`], never zero.

pub mod census;
pub mod check_runs;
mod evidence;
mod files;
pub mod impact;
pub mod investigate;
mod ledger;
pub mod lines;
pub mod obligations;
pub mod query;
pub mod recurrence;
mod rules;
mod sessions;
mod step;
pub mod steps;
mod timeline;
pub mod trace;
mod worktree;

pub use evidence::Evidence;
pub use files::{Author, File, Files};
pub use rules::{Rule, Rules};
pub use sessions::{Session, Sessions, State};
pub use step::{Kind, Outcome, Phase, Step};
pub use timeline::Timeline;

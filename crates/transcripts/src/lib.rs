//! Brings the clients' own transcripts into the record, and counts the tokens in them.
//!
//! A [`Provider`] finds its client's transcripts and reads each row as what was said, called or
//! spent. A [`Collector`] redacts those, and appends the ones that are new to the timeline.
//! [`usage`] reads the timeline back, and counts each model response once.
//!
//! Nothing here changes a transcript, or puts a price on a token.

mod collect;
mod formats;
mod item;
mod provider;
mod rows;
mod timeline;
pub mod usage;

pub use collect::{Collected, Collector, Problem, Selection};
pub use provider::{PROVIDERS, Provider, Transcript};

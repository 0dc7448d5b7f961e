//! Reads every log in a data folder as one record: live files, numeric rotations and gzip
//! archives, ours and the TypeScript tool's, known to the [`catalog`] or not.
//!
//! A [`Reader`] yields the [`Record`]s that a [`Filter`] accepts, all of them in order or a
//! [`Page`] of the newest, and says in a [`Coverage`] what it could not read. A [`Field`] names
//! one fact in whichever way a source spells it. A [`Guide`], such as the index, lets the reader
//! skip bytes and never changes an answer, since every hit is read from its file.
//!
//! Nothing here writes.

mod budget;
pub mod catalog;
mod coverage;
mod discover;
mod field;
mod file;
mod filter;
mod gzip;
mod latest;
pub mod lines;
mod pass;
mod reader;
mod record;
mod route;
mod scan;
mod sieve;
mod stream;
mod text;
mod time;

pub use budget::Budget;
pub use coverage::{Coverage, Limit, Problem};
pub use discover::{Listing, missing_archives};
pub use field::{Check, Field, checks_of, time_of};
pub use filter::Filter;
pub use gzip::is_damage;
pub use latest::Latest;
pub use reader::{Page, Reader};
pub use record::{ID_DIGITS, Record};
pub use route::{Guide, Member, Plan, Route, Span};
pub use stream::{Contents, Form, Part, Stream};
pub use text::{Needle, Text, any_string, excerpt};
pub use time::{BadTime, parse_since};

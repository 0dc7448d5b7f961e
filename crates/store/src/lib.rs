//! Tasks and messages, in SQL that SQLite and PostgreSQL both run.
//!
//! A [`Database`] is a pool of connections with its migrations applied. Every operation is a
//! method of one [`Workspace`] in it, and sees no other's rows. Requests and results have the
//! field names of the TypeScript client's protocol.
//!
//! Nothing is kept in memory between operations, and each decides by a conditional write, so any
//! number of processes may race on one database. Text is checked and redacted here, whichever way
//! it came. Who may act under a name is for the caller to decide.

mod changes;
mod claims;
mod database;
mod error;
mod handoff;
mod messages;
mod outbox;
mod sql;
mod tasks;
mod text;
mod words;

pub use changes::{Changes, Cursor};
pub use claims::Reach;
pub use database::{Database, Workspace};
pub use error::Error;
pub use handoff::Handoff;
pub use messages::{Inbox, InboxQuery, Message, NewMessage};
pub use tasks::{NewTask, Task, TaskCounts, TaskPage, TaskQuery};
pub use text::{MAX_PAGE, MAX_TEXT_BYTES, check_name};
pub use words::{Importance, Priority, Status};

pub type Result<T, E = Error> = std::result::Result<T, E>;

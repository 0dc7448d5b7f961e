//! What agents share, in SQL that SQLite and PostgreSQL both run. A checkout keeps its tasks and
//! messages here. The team server also keeps agents, leases, activity and [`accounts`].
//!
//! A [`Database`] is a pool of connections with its migrations applied. Apart from accounts, every
//! operation is a method of one [`Workspace`] in it, and sees no other's rows. Requests and results
//! have the field names of the TypeScript client's protocol.
//!
//! Nothing is kept in memory between operations, and each decides by a conditional write, so any
//! number of processes may race on one database. Text is checked and redacted here, whichever way
//! it came. Who may act under a name is for the caller to decide.

pub mod accounts;
mod agents;
mod changes;
mod claims;
mod database;
mod error;
mod events;
mod handoff;
mod kept;
mod leases;
mod links;
mod messages;
mod mirror;
mod outbox;
mod receipts;
mod sql;
mod sweep;
mod tasks;
mod text;
mod words;

pub use agents::{Agent, Presence};
pub use changes::{Changes, Cursor};
pub use claims::Reach;
pub use database::{Database, Workspace};
pub use error::Error;
pub use events::{Event, NewEvent};
pub use handoff::Handoff;
pub use leases::{Holder, Lease, MAX_TERM, Reservation};
pub use links::CheckpointLink;
pub use messages::{Inbox, InboxQuery, Message, NewMessage};
pub use mirror::LeaseChanges;
pub use tasks::{NewTask, Task, TaskCounts, TaskPage, TaskQuery};
pub use text::{MAX_PAGE, MAX_TEXT_BYTES, check_label, check_name};
pub use words::{Importance, Priority, Purpose, Status};

pub type Result<T, E = Error> = std::result::Result<T, E>;

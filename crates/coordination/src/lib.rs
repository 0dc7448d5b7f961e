//! Who works in a checkout, which files they hold, and the mail that waits for them. Never needs a
//! server or the daemon: it is plain files under one lock, and everything expires by the clock.
//!
//! Commands start from the [`Board`]:
//!
//! - [`Board::agents`] lists each [`Agent`], and [`Board::caller_name`] says which of them started
//!   this process.
//! - [`Board::leases`], [`Board::reserve`] and [`Board::release`] deal in [`Lease`]s.
//! - [`Board::post`] leaves a [`Letter`] for a hook to deliver, [`Board::withdraw`] takes it back,
//!   and [`Board::take_receipts`] tells which have arrived.
//!
//! A hook makes a [`Visit`] on behalf of the event's agent.

mod agent;
mod board;
mod caller;
mod frame;
mod lease;
mod mail;
mod process;
mod reserve;
mod roster;
mod visit;

pub use crate::agent::{Agent, AgentId, NAME_VARIABLE, Status, parent_name};
pub use crate::board::{Board, Error};
pub use crate::lease::{Conflict, Holder, IDLE, LIFETIME, Lease, NO_BLOCK_VARIABLE};
pub use crate::mail::{Letter, Receipt};
pub use crate::reserve::Reservation;
pub use crate::roster::Visitor;
pub use crate::visit::{Company, Visit, Writing};

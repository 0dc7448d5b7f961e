//! The process that does a project's slow work. No verdict ever waits for it.
//!
//! [`serve`] is the daemon itself. It holds a lock that proves which process it is (`claim`),
//! answers on a private socket, and notes each start and exit in the [`ledger`]. [`state`],
//! [`start`] and [`stop`] control it from outside, a hook [`wake`]s it, and [`orphans`] finds
//! those that have outlived their use.

mod claim;
mod control;
mod launch;
pub mod ledger;
mod orphans;
mod serve;
mod socket;

pub use control::{Error, State, start, state, stop};
pub use launch::{detach, has_crashed, is_running, wake};
pub use orphans::{Orphan, orphans};
pub use serve::{Chores, Options, serve};
pub use socket::{Status, path as socket_path};

/// `EX_CONFIG`: the daemon could not start, and the ledger says why.
pub const STARTUP_FAILED: u8 = 78;

//! What the team server and its clients say to each other, as JSON over HTTP. `docs/server.md`
//! has the same in words.
//!
//! Most requests are a [`Call`] of a tool: one of the MCP tools, or an [`Operation`]. A daemon
//! also sends a [`Poll`] and each [`Batch`] of activity. Every request has a [`Scope`], and every
//! failure is a [`Failure`].
//!
//! Nothing here does I/O. Unknown fields are passed over, so that either side may be the newer.

mod activity;
mod call;
mod failure;
pub mod oauth;
mod poll;
pub mod route;

use url::{Host, Url};

pub use crate::activity::{Batch, Ingested, MAX_BATCH_BYTES, MAX_EVENTS, Recent, RecentEvent};
pub use crate::call::*;
pub use crate::failure::{Code, Failure, FailureBody};
pub use crate::poll::{Delivery, MAX_AGENTS, Poll, Polled, Present};

/// It changes only when an older client could no longer work.
pub const VERSION: u32 = 1;
/// Of one who is in several, and names none.
pub const DEFAULT_WORKSPACE: &str = "main";
/// Of any body but a [`Batch`].
pub const MAX_BODY_BYTES: usize = 1 << 20;

/// Only there may a secret travel without TLS.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

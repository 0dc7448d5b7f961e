//! The one table of [`Client`]s, and all that depends on their JSON. Decides nothing.
//!
//! [`decode`] turns a payload into an `Event`, [`encode`] turns a `Decision` into a [`Reply`],
//! and [`wrapper::render`] writes the shell line that a client's settings run.

mod decode;
mod encode;
mod table;
mod tools;
pub mod wrapper;

pub use decode::{InvalidCall, decode};
pub use encode::{Exit, Reply, encode};
pub use table::{CLAUDE, CLIENTS, CODEX, Client, Hook, Scope};
pub use tools::tool_call;

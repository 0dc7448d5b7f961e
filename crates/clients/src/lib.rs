//! The one table of [`Client`]s, and all that depends on their JSON. Decides nothing.
//!
//! [`decode`] turns a payload into an `Event`, [`encode`] turns a `Decision` into a [`Reply`],
//! and [`wrapper::render`] writes the shell line that a client's settings run. A client that has
//! plugins instead of command hooks gets a [`bridge`], which runs the same line.

pub mod bridge;
mod client;
mod decode;
mod door;
mod encode;
mod fields;
mod files;
mod payload;
pub mod sample;
mod table;
mod tools;
pub mod wrapper;

pub use client::{Client, Guest, Hook};
pub use decode::decode;
pub use door::{Block, Door, Entrance};
pub use encode::{Context, Exit, Refusal, Reply, encode};
pub use fields::Fields;
pub use files::{Choice, File, Format, Scope};
pub use payload::{InvalidCall, Payload};
pub use table::*;
pub use tools::tool_call;

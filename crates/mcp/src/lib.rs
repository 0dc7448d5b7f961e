//! Both of our parts in the Model Context Protocol.
//!
//! One table lists our tools, and a call of one is a [`Request`]. A [`Server`] speaks the protocol
//! and hands each request to a [`Backend`], of which [`Local`] is the one for this checkout. No
//! rule about tasks, messages or leases is here.
//!
//! [`proxy`] records the traffic of someone else's server, and never changes it.

pub mod hits;
mod local;
pub mod proxy;
mod server;
pub mod tools;

pub use crate::local::Local;
pub use crate::server::{Backend, Failure, Server, serve_stdio};
pub use crate::tools::Request;

//! Runs a real coding agent against a model that follows a script, so that a hook can be judged
//! by what really happens. It needs no account and spends no tokens.
//!
//! A [`Driver`] knows how one client is launched and which [`Wire`] it speaks. [`Driver::run`]
//! serves the [`Step`]s of a [`Turn`] from a [`Model`] on loopback, and its [`Outcome`] holds
//! what the model was told about each.
//!
//! A step that no hook stops is really executed, and nothing here confines it. The client gets
//! only the environment that the caller gives, never this process's.

mod drivers;
mod process;
mod server;
mod turn;
mod wire;

pub use drivers::{DRIVERS, Driver, Step};
pub use process::{Exit, catch_interrupts};
pub use server::{Call, Model, Transcript};
pub use turn::{Error, Outcome, Turn};
pub use wire::Wire;

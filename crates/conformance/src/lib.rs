//! Proves that an installed client obeys the guard, by running it and looking at what happened.
//!
//! A [`Program`] is a client on the person's `PATH`. [`Trial::run`] installs the hooks in a scratch
//! repository, has a scripted model make the calls of each [`Probe`], and returns a [`Proof`],
//! which a [`Store`] keeps for that version of the client.
//!
//! Nothing here reads the person's client settings or hands a client their credentials, and the
//! hook has no mode for being tested: it is installed and asked as on any other day.

mod documented;
mod error;
mod identity;
mod probes;
mod program;
mod proof;
mod scratch;
mod seen;
mod store;
mod trial;

pub use documented::Documented;
pub use error::Error;
pub use interlinked_scripted_model::catch_interrupts;
pub use probes::{PROBES, Probe};
pub use program::{Program, has_driver};
pub use proof::{Finding, Proof, Status};
pub use store::Store;
pub use trial::Trial;

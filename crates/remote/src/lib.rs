//! A checkout's side of the team server. Never linked into the hook.
//!
//! A [`Remote`] is the server that a project's settings name, with this checkout's [`Scope`] and
//! the person's login. Commands [`call`](Remote::call) its tools. The daemon has it
//! [`exchange`](Remote::exchange) leases and mail with the board, from which hooks decide, and
//! [`sync`](Remote::sync) the record.
//!
//! A [`Login`] belongs to one [`Address`], and is sent to no other.
//!
//! [`Scope`]: interlinked_protocol::Scope

mod address;
mod browser;
mod claude;
mod disk;
mod error;
mod exchange;
mod http;
mod leases;
mod link;
mod login;
mod oauth;
mod remote;
mod repository;
mod sync;
mod token;
mod unsent;

pub use crate::address::Address;
pub use crate::error::Error;
pub use crate::link::Standing;
pub use crate::login::{Login, Logins};
pub use crate::remote::Remote;
pub use crate::repository::scope;
pub use crate::sync::Synced;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Text that nobody can guess, fit for an address.
fn random() -> String {
    use base64::Engine;
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has no randomness");
    base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

/// A file name or an id for any text.
fn key(text: impl AsRef<[u8]>) -> String {
    interlinked_model::text::sha256_hex(text.as_ref())[..32].into()
}

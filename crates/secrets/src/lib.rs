//! What counts as a secret: files by their names, variables by theirs, and credentials in text.
//! Only [`disk`] does I/O.
//!
//! [`credentials`] is precise, because a write is denied on its word. [`redact`] is broad,
//! because a record that lacks a harmless value costs less than one that holds a key. Both take
//! time linear in the text and compile nothing, since each tool call runs them in a new process.

mod code;
pub mod disk;
mod files;
mod labelled;
mod names;
mod pem;
mod random;
mod scan;
mod tokens;
mod url;

pub use files::{Secrecy, has_bare_secrets, secrecy};
pub use names::{is_secret_field, is_secret_name};
pub use scan::{Credential, REDACTED, credentials, redact, redact_prose};

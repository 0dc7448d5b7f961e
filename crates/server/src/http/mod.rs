//! What every request passes through, from the outside in: [`observe`], [`hold_body`], [`admit`].

mod body;
mod gate;
mod observe;

pub use self::body::{Json, Payload, Query, form, hold_body, parse};
pub use self::gate::{Origin, Peer, admit, limit_strangers};
pub use self::observe::{Facts, Metrics, observe};

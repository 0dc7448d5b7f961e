//! What every request passes through, from the outside in: [`observe`], [`read_body`], [`admit`].

mod body;
mod gate;
mod observe;

pub use self::body::{Json, Query, form, parse, read_body};
pub use self::gate::{Origin, admit, limit_strangers};
pub use self::observe::{Facts, Metrics, observe};

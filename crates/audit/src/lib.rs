//! Checks the activity log's hash chain, through its archives to its end.
//!
//! [`verify`] gives an [`Audit`], with each [`Failure`] and its [`Place`]. A [`Checkpoint`] marks
//! a row from which the chain can be judged anew, and whose loss would show.
//!
//! Nothing here repairs the chain, or guesses why it is broken.

mod chain;
mod checkpoint;
mod report;
mod walk;

pub use checkpoint::Checkpoint;
pub use report::{Audit, Cause, Failure, Place};
pub use walk::verify;

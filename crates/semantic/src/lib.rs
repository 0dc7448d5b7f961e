//! Finds a project's functions by meaning.
//!
//! A [`Model`] is pinned by its hashes, and [`Cache::install`] alone fetches one. [`update`] cuts
//! the project into functions and embeds those that are new; a [`Finder`] compares a question, or a
//! function, with all of them. [`Status`] names the [`State`] of the index and of its model.
//!
//! No code or vector leaves the machine, and the hook never links this.

mod cache;
mod download;
mod error;
mod find;
mod index;
mod models;
mod passage;
mod settings;
mod status;
mod store;
mod tree;
mod update;

pub use cache::{Cache, Origin, Presence};
pub use error::Error;
pub use find::{Filter, Finder, Hit};
pub use models::{Artifact, MODELS, Model};
pub use settings::Settings;
pub use status::{State, Status};
pub use store::Store;
pub use update::{Update, Updated, update};

type Result<T, E = Error> = std::result::Result<T, E>;

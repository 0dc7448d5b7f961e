//! The team server: one store behind the TypeScript client's routes, MCP and the dashboard.
//!
//! [`serve`] runs it, and [`admin`] manages who may use it. A request passes the layers in `http`,
//! where `access` finds its caller. It then becomes a `Visit` to one of the caller's workspaces,
//! which is the only way to a workspace's data.
//!
//! All that must be right is in the database, so any replica serves any request. Memory holds only
//! counts of requests, and copies that may be lost.

mod access;
pub mod admin;
mod cache;
mod dashboard;
mod http;
mod mcp;
mod oauth;
mod pages;
mod password;
mod rate;
mod refusal;
mod routes;
mod run;
mod secret;
mod work;

use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};

use interlinked_store::Database;
use url::Url;

pub use crate::run::serve;

#[derive(Debug, Clone)]
pub struct Options {
    /// Without it, only this machine is answered, and may do everything.
    pub needs_login: bool,
    /// Where people reach the server. Without it, each request's `Host` says.
    pub url: Option<Url>,
    /// The requests that one person may make in a second, on each replica.
    pub rate: NonZeroU32,
}

/// What all requests share.
struct App {
    database: Database,
    options: Options,
    rates: rate::Rates,
    checks: access::Checks,
    names: work::Names,
    dashboards: dashboard::Dashboards,
    metrics: http::Metrics,
}

/// What a panic leaves in a cache is still true.
fn locked<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

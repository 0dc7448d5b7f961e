//! The record in a browser: a page that is compiled in, and the JSON that it asks for.
//!
//! Everything that it shows comes through [`Data`], which [`Local`] implements for one project.
//! [`router`] is the whole dashboard, to be mounted under any path, and [`serve`] runs it on
//! loopback.
//!
//! It only ever reads, and the page loads nothing from anywhere else.

mod api;
mod assets;
mod chart;
pub mod data;
mod diff;
mod headers;
mod hits;
mod local;
mod overview;
mod recent;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::middleware::{from_fn, map_response};
use axum::{Extension, Router};

pub use crate::data::Data;
pub use crate::headers::is_local;
pub use crate::local::Local;

/// It lets anyone in. Whoever mounts it decides who may come, and gives each request an
/// `Arc<dyn Data>` as an extension.
pub fn router() -> Router {
    assets::routes().merge(api::routes()).layer(map_response(headers::restrict))
}

/// Answers until the process ends. `path` starts and ends with a slash.
pub fn serve(listener: TcpListener, path: &str, data: impl Data) -> io::Result<()> {
    let dashboard = router().layer(Extension::<Arc<dyn Data>>(Arc::new(data)));
    let mounted = if path == "/" { dashboard } else { Router::new().nest(path, dashboard) };
    let guarded = mounted.layer(from_fn(headers::refuse_foreigners));
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(4).build()?.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, guarded).await
    })
}

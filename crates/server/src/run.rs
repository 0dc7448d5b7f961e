//! The life of the process.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use interlinked_store::Database;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::rate::Rates;
use crate::{App, Options, admin, routes};

/// How long the requests in hand may take once the server is told to stop.
const GRACE: Duration = Duration::from_secs(20);
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60);

/// Answers until SIGTERM or SIGINT, and then finishes the requests in hand. `ready` is called once
/// a signal would be heard.
pub async fn serve(
    listener: TcpListener,
    database: Database,
    options: Options,
    ready: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    log_to_stderr();
    if !options.needs_login && database.workspaces().await.map_err(io::Error::other)?.is_empty() {
        admin::workspace(&database, admin::DEFAULT_WORKSPACE).await.map_err(io::Error::other)?;
    }
    let (checks, names, dashboards, metrics) = Default::default();
    let rates = Rates::new(options.rate);
    let app = Arc::new(App { database, options, rates, checks, names, dashboards, metrics });

    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let service = routes::all(&app).into_make_service_with_connect_info::<SocketAddr>();
    let (stop, stopped) = oneshot::channel::<()>();
    let serving =
        axum::serve(listener, service).with_graceful_shutdown(async { drop(stopped.await) });
    let serving = tokio::spawn(serving.into_future());

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    tracing::info!(%address, needs_login = app.options.needs_login, "listening");
    ready()?;
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
        () = keep_house(&app) => {}
    }

    tracing::info!("stopping");
    drop(stop);
    let finished = timeout(GRACE, async {
        drop(serving.await);
        app.database.close().await;
    });
    match finished.await {
        Ok(()) => tracing::info!("stopped"),
        Err(_) => tracing::warn!("stopped with requests unanswered"),
    }
    Ok(())
}

async fn keep_house(app: &App) {
    loop {
        if let Err(error) = app.database.sweep().await {
            tracing::warn!(%error, "cannot delete what has expired");
        }
        app.rates.sweep();
        app.checks.sweep();
        app.names.sweep();
        app.dashboards.sweep();
        sleep(BETWEEN_SWEEPS).await;
    }
}

/// Only our own lines, since a library's may quote what a request held.
fn log_to_stderr() {
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
    let lines = lines.log_internal_errors(false).with_writer(io::stderr);
    drop(tracing_subscriber::registry().with(lines).with(ours).try_init());
}

//! One line of the log and one measurement for each request. Neither holds a query or a body.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::Extensions;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use interlinked_protocol::Code;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::time::timeout;

use crate::App;
use crate::refusal::Refusal;

/// For a database that neither answers nor hangs up.
const DEADLINE: Duration = Duration::from_secs(60);

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    in_hand: Gauge,
    pub events_stored: Counter,
    pub events_repeated: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds = || Histogram::new(exponential_buckets(0.0005, 2.0, 15));
        let (requests, in_hand, events_stored, events_repeated) = Default::default();
        let (registry, seconds) = (
            Registry::with_prefix("interlinked"),
            Family::new_with_constructor(seconds as fn() -> _),
        );
        let mut all = Self { registry, requests, seconds, in_hand, events_stored, events_repeated };
        all.registry.register("requests", "Requests answered", all.requests.clone());
        all.registry.register("request_seconds", "Time to answer", all.seconds.clone());
        all.registry.register("requests_in_hand", "Requests being answered", all.in_hand.clone());
        all.registry.register("events_stored", "New events", all.events_stored.clone());
        all.registry.register("events_repeated", "Events sent again", all.events_repeated.clone());
        all
    }
}

impl Metrics {
    pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

    pub fn text(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).map(|()| text)
    }
}

/// What the inner layers find out for the log.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    user: Arc<OnceLock<String>>,
}

impl Facts {
    pub fn of(extensions: &Extensions) -> Self {
        extensions.get().cloned().unwrap_or_default()
    }

    pub fn set_user(&self, user: &str) {
        self.user.get_or_init(|| user.into());
    }
}

/// The request runs in a task of its own. A client that hangs up then cannot cancel a transaction
/// halfway, and a panic fails only this request.
pub async fn observe(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let (start, facts, method) = (Instant::now(), Facts::default(), request.method().clone());
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str);
    let route = ("route", route.to_owned());
    request.extensions_mut().insert(facts.clone());

    let answering = tokio::spawn(async move {
        let metrics = &app.metrics;
        metrics.in_hand.inc();
        let late = |_| Refusal::new(Code::Unavailable, "the server took too long").into_response();
        let response = timeout(DEADLINE, next.run(request)).await.unwrap_or_else(late);
        metrics.in_hand.dec();
        let (status, took) = (response.status().as_u16(), start.elapsed());
        let (user, us) = (facts.user.get(), took.as_micros() as u64);
        tracing::info!(%method, route = route.1, status, us, user, "answered");
        metrics.requests.get_or_create(&[route.clone(), ("status", status.to_string())]).inc();
        metrics.seconds.get_or_create(&[route]).observe(took.as_secs_f64());
        response
    });
    answering.await.unwrap_or_else(|panic| Refusal::internal(panic).into_response())
}

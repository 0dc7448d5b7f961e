//! Every path, and the handlers that only unwrap a request for a [`Visit`].

use std::sync::Arc;

use axum::Router;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::IntoResponse;
use axum::routing::{any, get, post};
use interlinked_protocol::route::{self, Health, Workspaces};
use interlinked_protocol::{Batch, Call, Code, Ingested, Named, Poll, Polled, Recent, Scope};
use interlinked_store::Purpose;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::access::Caller;
use crate::http::{self, Json, Metrics, Payload, Query};
use crate::refusal::{Refusal, Result};
use crate::work::Visit;
use crate::{App, dashboard, mcp, oauth};

type Shared = State<Arc<App>>;

pub fn all(app: &Arc<App>) -> Router {
    let for_strangers = oauth::routes().merge(dashboard::login_routes());
    Router::new()
        .route(route::HEALTH, get(health))
        .route("/metrics", get(metrics))
        .route(route::WORKSPACES, get(workspaces))
        .route(route::CALL, post(call))
        .route(route::POLL, post(poll))
        .route(route::BATCH, post(batch))
        .route("/api/hooks/activity", post(event))
        .route("/api/hooks/lifecycle", post(event))
        .route("/api/auto-coordinate", post(check_in))
        .route(route::RECENT, get(recent))
        .route(route::MCP, any(mcp::answer))
        .merge(dashboard::routes(app))
        .merge(for_strangers.route_layer(from_fn_with_state(app.clone(), http::limit_strangers)))
        .fallback(no_route)
        .layer(from_fn_with_state(app.clone(), http::admit))
        .layer(from_fn(http::hold_body))
        .layer(from_fn_with_state(app.clone(), http::observe))
        .with_state(app.clone())
}

impl App {
    pub async fn health(&self) -> Health {
        let is_up = self.database.ping().await.is_ok();
        Health {
            status: if is_up { "ok" } else { "unavailable" }.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            protocol: interlinked_protocol::VERSION,
            needs_login: self.options.needs_login,
        }
    }
}

async fn health(State(app): Shared) -> impl IntoResponse {
    let health = app.health().await;
    let is_up = health.status == "ok";
    (if is_up { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(health))
}

/// They count every workspace's requests, so being a member of one is not enough.
async fn metrics(State(app): Shared, request: Parts) -> Result<impl IntoResponse> {
    if app.options.needs_login {
        let advise =
            |refusal: Refusal| refusal.hint("use `interlinked serve token create --metrics`");
        Caller::of(&app, &request, Purpose::Metrics).await.map_err(advise)?;
    }
    Ok(([(CONTENT_TYPE, Metrics::CONTENT_TYPE)], app.metrics.text().map_err(Refusal::internal)?))
}

async fn workspaces(Caller(workspaces): Caller) -> Json<Workspaces> {
    Json(workspaces)
}

async fn call(State(app): Shared, caller: Caller, Payload(body): Payload) -> Result<Json<Value>> {
    let call: Call = http::parse(&body)?;
    Visit::new(app, &caller, call.scope.clone())?.call(call).await.map(Json)
}

async fn poll(State(app): Shared, request: Parts) -> Result<Json<Polled>> {
    let caller = Caller::of_poll(&app, &request).await?;
    let poll: Poll = http::parse(&Payload::of(&request).await?.0)?;
    Visit::new(app, &caller, poll.scope.clone())?.poll(poll).await.map(Json)
}

async fn batch(
    State(app): Shared,
    caller: Caller,
    Payload(body): Payload,
) -> Result<Json<Ingested>> {
    let parsing = tokio::task::spawn_blocking(move || http::parse::<Batch>(&body));
    let batch = parsing.await.map_err(Refusal::internal)??;
    Visit::new(app, &caller, batch.scope())?.ingest(batch.events).await.map(Json)
}

async fn event(
    State(app): Shared,
    caller: Caller,
    Payload(body): Payload,
) -> Result<Json<Ingested>> {
    let event: Map<String, Value> = http::parse(&body)?;
    Visit::new(app, &caller, scope_within(&event))?.ingest(vec![event]).await.map(Json)
}

/// The TypeScript daemon's sign of life. Here no task is cancelled or blocked, and a reassignment
/// comes as an urgent message.
async fn check_in(
    State(app): Shared,
    caller: Caller,
    Payload(body): Payload,
) -> Result<Json<Value>> {
    let Named { agent_name } = http::parse(&body)?;
    let visit = Visit::new(app, &caller, scope_within(&http::parse(&body)?))?;
    let unread = visit.urgent_mail(agent_name).await?;
    Ok(Json(json!({ "heartbeat_recorded": true, "unread": unread, "task_changes": [] })))
}

/// The TypeScript client may give its workspace twice, and first as it means it.
fn scope_within(fields: &Map<String, Value>) -> Scope {
    let text = |name: &str| fields.get(name)?.as_str().map(String::from);
    let workspace = ["workspace_uuid", "workspace_id", "workspace"].into_iter().find_map(text);
    Scope { workspace, ..Scope::default() }
}

#[derive(Deserialize)]
struct RecentQuery {
    workspace: Option<String>,
    limit: Option<u32>,
}

async fn recent(
    State(app): Shared,
    caller: Caller,
    Query(query): Query<RecentQuery>,
) -> Result<Json<Recent>> {
    let visit = Visit::new(app, &caller, Scope { workspace: query.workspace, ..Scope::default() })?;
    let (events, _) = visit.feed(None, query.limit).await?;
    Ok(Json(Recent { workspace_id: visit.workspace.id, count: events.len(), events }))
}

async fn no_route(method: Method, uri: Uri) -> Refusal {
    Refusal::new(Code::NotFound, format!("there is no {method} {}", uri.path()))
}

//! MCP over Streamable HTTP, with no session: each request brings all that it needs.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::response::IntoResponse;
use interlinked_mcp::{Backend, Failure, Server};
use interlinked_protocol::Scope;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;

use crate::App;
use crate::access::Caller;
use crate::http::{Payload, Query};
use crate::refusal::{Refusal, Result};
use crate::work::{Asked, Visit};

pub async fn answer(
    State(app): State<Arc<App>>,
    caller: Caller,
    Query(scope): Query<Scope>,
    request: Parts,
) -> Result<impl IntoResponse> {
    let visit = Visit::new(app, &caller, scope)?;
    let Payload(body) = Payload::of(&request).await?;
    // `http::admit` has checked the host, as for every route.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let server = move || Ok(Server::new(visit.clone()));
    let service =
        StreamableHttpService::new(server, Arc::new(NeverSessionManager::default()), config);
    Ok(service.handle(Request::from_parts(request, Body::from(body))).await)
}

impl Backend for Visit {
    type Request = Asked;

    async fn call(&self, asked: Asked) -> Result<Value, Failure> {
        self.answer(asked).await.map_err(|Refusal { failure, .. }| failure.into())
    }
}

//! OAuth 2.1 as MCP asks for it. The server is its own authorization server, and its only resource,
//! so every token that it knows was made for it.

mod authorize;
mod discovery;
mod register;
mod token;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use interlinked_protocol::{Code, oauth, route};
use url::Url;

use crate::http::{Json, Origin};
use crate::refusal::Refusal;
use crate::{App, secret};

pub const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route(RESOURCE_METADATA, get(discovery::resource))
        .route(&format!("{RESOURCE_METADATA}{}", route::MCP), get(discovery::resource))
        .route("/.well-known/oauth-authorization-server", get(discovery::authorization_server))
        .route(route::REGISTER, post(register::register))
        .route(route::AUTHORIZE, get(authorize::ask).post(authorize::decide))
        .route(route::TOKEN, post(token::trade))
        .route(route::REVOKE, post(token::revoke))
}

/// A failure in OAuth's own form, unless it is the server's.
enum Denial {
    Oauth(&'static str, String),
    Other(Refusal),
}

impl<T: Into<Refusal>> From<T> for Denial {
    fn from(refusal: T) -> Self {
        match refusal.into() {
            Refusal { failure, .. } if failure.code == Code::Invalid => {
                Self::Oauth("invalid_request", failure.message)
            }
            other => Self::Other(other),
        }
    }
}

impl IntoResponse for Denial {
    fn into_response(self) -> Response {
        match self {
            Self::Oauth(error, error_description) => {
                let refusal = oauth::Refusal { error: error.into(), error_description };
                (StatusCode::BAD_REQUEST, Json(refusal)).into_response()
            }
            Self::Other(refusal) => refusal.into_response(),
        }
    }
}

/// Whether the client means to use its token here (RFC 8707).
fn is_for_us(resource: Option<&str>, Origin(origin): &Origin) -> bool {
    let is_ours = |url: Url| url.origin().ascii_serialization() == *origin;
    resource.is_none_or(|resource| resource.parse().is_ok_and(is_ours))
}

/// What must be shown to redeem a code.
fn binding(client_id: &str, challenge: &str) -> String {
    secret::hash(&format!("{client_id} {challenge}"))
}

/// The end of a code, by which it says where it was sent.
fn postmark(redirect_uri: &str) -> String {
    secret::hash(redirect_uri)[..16].into()
}

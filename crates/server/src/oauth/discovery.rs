//! How a client that knows only the server's address finds out how to log in.

use axum::Extension;
use axum::http::Uri;
use interlinked_protocol::route;
use serde_json::{Value, json};

use super::RESOURCE_METADATA;
use crate::http::{Json, Origin};

/// RFC 9728.
pub async fn resource(Extension(Origin(origin)): Extension<Origin>, uri: Uri) -> Json<Value> {
    let path = uri.path().strip_prefix(RESOURCE_METADATA).unwrap_or_default();
    Json(json!({
        "resource": format!("{origin}{path}"),
        "resource_name": "interlinked",
        "authorization_servers": [origin],
        "bearer_methods_supported": ["header"],
    }))
}

/// RFC 8414.
pub async fn authorization_server(Extension(Origin(origin)): Extension<Origin>) -> Json<Value> {
    let at = |path| format!("{origin}{path}");
    Json(json!({
        "issuer": origin,
        "authorization_endpoint": at(route::AUTHORIZE),
        "token_endpoint": at(route::TOKEN),
        "registration_endpoint": at(route::REGISTER),
        "revocation_endpoint": at(route::REVOKE),
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    }))
}

//! Dynamic registration (RFC 7591), and where a code may be sent.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use interlinked_protocol::is_loopback;
use interlinked_protocol::oauth::{Registered, Registration};
use interlinked_store::accounts::OauthClient;
use url::Url;

use super::Denial;
use crate::http::{self, Json, Payload, Peer};
use crate::{App, secret};

const MAX_REDIRECTS: usize = 10;
const MAX_REDIRECT_BYTES: usize = 2000;

pub(super) async fn register(
    State(app): State<Arc<App>>,
    Extension(Peer(peer)): Extension<Peer>,
    Payload(body): Payload,
) -> Result<(StatusCode, Json<Registered>), Denial> {
    let Registration { client_name, redirect_uris } = http::parse(&body)?;
    if !(1..=MAX_REDIRECTS).contains(&redirect_uris.len())
        || !redirect_uris.iter().all(|uri| is_safe(uri))
    {
        let rule = format!(
            "give 1 to {MAX_REDIRECTS} redirect_uris, each https or on loopback, with no fragment"
        );
        return Err(Denial::Oauth("invalid_redirect_uri", rule));
    }
    let name = client_name.unwrap_or_else(|| "A program without a name".into());
    let client = OauthClient { id: secret::random(32), name, redirect_uris };
    app.rates.registrations.admit(&peer)?;
    app.database.register(&client).await?;
    let registered = Registered {
        client_id: client.id,
        client_name: client.name,
        redirect_uris: client.redirect_uris,
        grant_types: vec!["authorization_code".into(), "refresh_token".into()],
        response_types: vec!["code".into()],
        token_endpoint_auth_method: "none".into(),
    };
    Ok((StatusCode::CREATED, Json(registered)))
}

/// It must be as registered, but for a port on loopback, which a program cannot choose (RFC 8252).
pub fn redirect_of(client: &OauthClient, asked: &str) -> Option<Url> {
    let portless = |uri: &str| {
        let mut url = uri.parse().ok().filter(is_loopback)?;
        url.set_port(None).ok().map(|()| url)
    };
    let is_it =
        |uri: &String| uri == asked || portless(uri).is_some_and(|it| Some(it) == portless(asked));
    client.redirect_uris.iter().any(is_it).then(|| asked.parse().ok())?
}

fn is_safe(uri: &str) -> bool {
    let is_safe = |url: Url| {
        let is_private = url.scheme() == "https" || url.scheme() == "http" && is_loopback(&url);
        is_private && url.fragment().is_none() && url.username().is_empty()
    };
    let is_plain =
        uri.len() <= MAX_REDIRECT_BYTES && uri.bytes().all(|byte| byte.is_ascii_graphic());
    is_plain && uri.parse().is_ok_and(is_safe)
}

//! Keeps other sites out, and knows the address under which the server was reached.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use interlinked_protocol::{Code, route};
use url::Url;

use crate::App;
use crate::oauth::RESOURCE_METADATA;
use crate::refusal::{Refusal, Result};

const ON_EVERY_RESPONSE: [(&str, &str); 2] =
    [("cache-control", "no-store"), ("x-content-type-options", "nosniff")];
/// Any of them says that the request is from another machine, whatever its `Host`.
const OF_PROXIES: [&str; 4] = ["forwarded", "via", "x-forwarded-for", "x-real-ip"];

/// The server's own, such as `https://team.example.com`. Every handler can have it as an extension.
#[derive(Debug, Clone)]
pub struct Origin(pub String);

/// Where a caller with no login comes from. The handlers behind [`limit_strangers`] can have it as
/// an extension.
#[derive(Debug, Clone)]
pub struct Peer(pub String);

pub async fn admit(
    State(app): State<Arc<App>>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    let foreign = |why| Err(Refusal::new(Code::Foreign, why));
    let is_proxied = || OF_PROXIES.iter().any(|name| headers.contains_key(*name));
    if !app.options.needs_login && (!interlinked_dashboard::is_local(headers) || is_proxied()) {
        return foreign(
            "without a login, this server answers only its own machine and its own pages",
        );
    }
    let Some(url) = app.options.url.clone().or_else(|| reached_at(headers)) else {
        return foreign("the Host header is missing or malformed");
    };
    let origin = url.origin().ascii_serialization();
    if headers.get_all(ORIGIN).iter().any(|sent| *sent != origin) {
        return foreign("this server answers no other site's pages");
    }

    let resource = if request.uri().path() == route::MCP { route::MCP } else { "" };
    request.extensions_mut().insert(Origin(origin.clone()));
    let mut response = next.run(request).await;
    if response.status() == StatusCode::UNAUTHORIZED {
        let challenge =
            format!(r#"Bearer resource_metadata="{origin}{RESOURCE_METADATA}{resource}""#);
        let challenge = challenge.parse().map_err(Refusal::internal)?;
        response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
    }
    for (name, value) in ON_EVERY_RESPONSE {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

/// Whoever forges these headers misleads only themselves, since no answer may be cached.
fn reached_at(headers: &HeaderMap) -> Option<Url> {
    let host = headers.get(HOST)?.to_str().ok()?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-_:[]".contains(c);
    let is_secure = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let scheme = if is_secure { "https" } else { "http" };
    host.chars().all(is_plain).then(|| format!("{scheme}://{host}").parse().ok())?
}

/// For the routes that anybody may call.
pub async fn limit_strangers(
    State(app): State<Arc<App>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    if !app.options.needs_login {
        let refusal = Refusal::new(Code::NotFound, "this server asks for no login");
        return Err(refusal.hint("use it without one, or start it with --auth"));
    }
    let peer = network(address(peer.ip(), request.headers())).to_string();
    app.rates.strangers.admit(&peer)?;
    request.extensions_mut().insert(Peer(peer));
    Ok(next.run(request).await)
}

/// A proxy on this machine or a private network is believed about who called it.
fn address(peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let may_be_proxy = match peer.to_canonical() {
        IpAddr::V4(peer) => peer.is_loopback() || peer.is_private(),
        IpAddr::V6(peer) => peer.is_loopback() || peer.is_unique_local(),
    };
    let last = headers.get_all("x-forwarded-for").iter().next_back().filter(|_| may_be_proxy);
    last.and_then(|line| line.to_str().ok()?.rsplit(',').next()?.trim().parse().ok())
        .unwrap_or(peer)
}

/// With IPv6, one machine may choose the last 64 bits as it likes.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

//! What keeps the record from other sites, and recorded text from running.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// With no trusted-types policy allowed, the browser refuses `innerHTML` and its kin outright.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const ON_EVERY_RESPONSE: [(&str, &str); 6] = [
    ("cache-control", "no-store"),
    ("content-security-policy", POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub async fn restrict(mut response: Response) -> Response {
    for (name, value) in ON_EVERY_RESPONSE {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub async fn refuse_foreigners(request: Request, next: Next) -> Response {
    match is_local(request.headers()) {
        true => next.run(request).await,
        false => {
            (StatusCode::FORBIDDEN, "This dashboard answers only its own page on localhost.\n")
                .into_response()
        }
    }
}

/// Any site can point its own name at 127.0.0.1, but cannot then send our name as `Host`. The port
/// is left free, since a tunnel may change it.
pub fn is_local(headers: &HeaderMap) -> bool {
    let hosts: Vec<_> = headers.get_all(HOST).iter().map(HeaderValue::to_str).collect();
    let [Ok(host)] = hosts[..] else { return false };
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    let is = |header, value: &str| headers.get(header).is_some_and(|sent| sent == value);
    // Images and scripts carry no `Origin`, and how long one takes would give a search away.
    let is_embedded = (is("sec-fetch-site", "cross-site") || is("sec-fetch-site", "same-site"))
        && !is("sec-fetch-dest", "document");
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();

    (name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback()))
        && headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
        && !is_embedded
}

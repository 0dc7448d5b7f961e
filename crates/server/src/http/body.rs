//! Bodies and queries, with failures in our own form.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, Request};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use interlinked_model::text::{shorten, without_lone_surrogates};
use interlinked_protocol::{Code, MAX_BATCH_BYTES, MAX_BODY_BYTES, route};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::locked;
use crate::refusal::{Refusal, Result};

const PATIENCE: Duration = Duration::from_secs(30);
/// How much of a body that is too large is read and thrown away.
const MAX_DISCARDED: usize = 4 * MAX_BATCH_BYTES;

/// A request's body, for as long as no handler has asked for it.
#[derive(Clone)]
struct Unread(Arc<Mutex<Option<Body>>>);

/// A whole body. A handler asks for it after it has let the caller in, so that a stranger's bytes
/// take no memory.
pub struct Payload(pub Vec<u8>);

/// Throws away a body that was not asked for, and only then answers. A client that is cut off while
/// it still sends sees a broken pipe, and never the 401 that tells it what to do.
pub async fn hold_body(request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let unread = Unread(Arc::new(Mutex::new(Some(body))));
    parts.extensions.insert(unread.clone());
    let response = next.run(Request::from_parts(parts, Body::empty())).await;
    if let Some(body) = unread.take() {
        drop(read(body, 0).await);
    }
    response
}

impl Unread {
    fn take(&self) -> Option<Body> {
        locked(&self.0).take().filter(|body| !body.is_end_stream())
    }
}

impl Payload {
    pub async fn of(request: &Parts) -> Result<Self> {
        let limit =
            if request.uri.path() == route::BATCH { MAX_BATCH_BYTES } else { MAX_BODY_BYTES };
        match request.extensions.get().and_then(Unread::take) {
            Some(body) => read(body, limit).await.map(Self),
            None => Ok(Self(Vec::new())),
        }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Payload {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self> {
        Self::of(request).await
    }
}

async fn read(body: Body, limit: usize) -> Result<Vec<u8>> {
    let late =
        |_| Refusal::new(Code::TooSlow, format!("the body took over {PATIENCE:?} to arrive"));
    tokio::time::timeout(PATIENCE, collect(body, limit)).await.map_err(late)?
}

async fn collect(mut body: Body, limit: usize) -> Result<Vec<u8>> {
    let (mut bytes, mut length) = (Vec::new(), 0);
    while length <= MAX_DISCARDED
        && let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
    {
        let frame =
            frame.map_err(|error| Refusal::invalid(format!("the body broke off: {error}")))?;
        let data = frame.into_data().unwrap_or_default();
        length += data.len();
        if length <= limit {
            bytes.extend_from_slice(&data);
        }
    }
    let too_large =
        || Refusal::new(Code::TooLarge, format!("the body is over {} MiB", limit >> 20));
    (length <= limit).then_some(bytes).ok_or_else(too_large)
}

/// JavaScript cuts strings in the middle of a character, which is no reason to refuse them.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json)
        .or_else(|_| serde_json::from_slice(&without_lone_surrogates(json)))
        .map_err(|error| unreadable("body", error))
}

pub fn form<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_urlencoded::from_bytes(body).map_err(|error| unreadable("form", error))
}

fn unreadable(what: &str, error: impl ToString) -> Refusal {
    Refusal::invalid(format!("cannot read the {what}: {}", shorten(&error.to_string(), 300)))
}

pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        match serde_json::to_vec(&self.0) {
            Ok(json) => ([(CONTENT_TYPE, "application/json")], json).into_response(),
            Err(error) => Refusal::internal(error).into_response(),
        }
    }
}

pub struct Query<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = serde_urlencoded::from_str(parts.uri.query().unwrap_or_default());
        query.map(Self).map_err(|error| unreadable("query", error))
    }
}

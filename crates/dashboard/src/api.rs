//! The JSON behind each page.

use std::sync::Arc;

use axum::extract::Query;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use interlinked_reader::parse_since;
use interlinked_views::{Rules, Step};
use jiff::{Timestamp, ZonedDateTime};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::data::{Data, Error};
use crate::overview::{Range, overview, sessions_of};

/// The most rows of a list, and of a timeline. Each answer also gives their total.
const LISTED: usize = 200;
const STEPS: usize = 500;

type Answer = fn(&dyn Data, &Parameters) -> Result<Value, Error>;

const ANSWERS: [(&str, Answer); 11] = [
    ("status", |data, _| Ok(json!(data.status()))),
    ("overview", |data, asked| Ok(overview(data, asked.since()?, asked.utc_offset))),
    ("sessions", sessions),
    ("session", session),
    ("stops", stops),
    ("files", files),
    ("file", file),
    ("checkpoints", checkpoints),
    ("checkpoint", |data, asked| Ok(json!(data.diff(&asked.id)?))),
    ("record", |data, asked| data.record(&asked.id)),
    ("search", |data, asked| Ok(json!(data.search(&asked.q, asked.since()?, asked.offset.into())))),
];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Parameters {
    since: Option<String>,
    /// In seconds east of UTC.
    utc_offset: i32,
    id: String,
    rule: Option<String>,
    path: String,
    q: String,
    offset: u16,
}

pub fn routes() -> Router {
    ANSWERS.into_iter().fold(Router::new(), |router, (name, answer)| {
        let handler = move |Extension::<Arc<dyn Data>>(data), Query(asked)| async move {
            let work = move || answer(&*data, &asked).map(|json| json.to_string());
            let done = tokio::task::spawn_blocking(work).await;
            let json = done.map_err(|error| Error::Failed(error.to_string()))??;
            Ok::<_, Error>(([(CONTENT_TYPE, "application/json")], json))
        };
        router.route(&format!("/api/{name}"), get(handler))
    })
}

impl Parameters {
    fn since(&self) -> Result<Option<Timestamp>, Error> {
        let text = self.since.as_deref().filter(|text| *text != "all");
        let since = text.map(|text| parse_since(text, &ZonedDateTime::now())).transpose();
        since.map_err(|error| Error::BadRequest(error.to_string()))
    }
}

fn sessions(data: &dyn Data, asked: &Parameters) -> Result<Value, Error> {
    let window = data.window();
    let range = Range::of(&window, asked.since()?);
    let sessions = range.sessions();
    Ok(json!({ "window": range, "sessions": first(&sessions), "total": sessions.len() }))
}

fn session(data: &dyn Data, asked: &Parameters) -> Result<Value, Error> {
    let (window, older);
    window = data.window();
    let is_own = |step: &&Step| step.session.as_ref() == Some(&asked.id);
    let mut steps: Vec<_> = window.timeline.steps().iter().filter(is_own).collect();
    if steps.is_empty() {
        older = data.older_session(&asked.id);
        steps.extend(older.iter().filter(is_own));
    }
    let session = sessions_of(steps.iter().copied()).pop();
    Ok(json!({ "session": session, "steps": latest(&steps), "total": steps.len() }))
}

fn stops(data: &dyn Data, asked: &Parameters) -> Result<Value, Error> {
    let window = data.window();
    let range = Range::of(&window, asked.since()?);
    let is_wanted = |rule| asked.rule.as_ref().is_none_or(|wanted| wanted == rule);
    let steps = range.matching(|step| Rules::name(step).is_some_and(is_wanted));
    let rules = range.rules();
    Ok(
        json!({ "window": range, "rules": first(&rules), "steps": latest(&steps), "total": steps.len() }),
    )
}

fn files(data: &dyn Data, asked: &Parameters) -> Result<Value, Error> {
    let window = data.window();
    let range = Range::of(&window, asked.since()?);
    let files = range.files();
    Ok(json!({ "window": range, "files": first(&files), "total": files.len() }))
}

fn file(data: &dyn Data, asked: &Parameters) -> Result<Value, Error> {
    let window = data.window();
    let steps = Range::of(&window, asked.since()?).matching(|it| it.files.contains(&asked.path));
    Ok(json!({ "steps": latest(&steps), "total": steps.len() }))
}

fn checkpoints(data: &dyn Data, _: &Parameters) -> Result<Value, Error> {
    let checkpoints = data.checkpoints()?;
    Ok(json!({ "checkpoints": first(&checkpoints), "total": checkpoints.len() }))
}

fn first<T>(all: &[T]) -> &[T] {
    &all[..all.len().min(LISTED)]
}

fn latest<'a>(steps: &[&'a Step]) -> Vec<&'a Step> {
    steps.iter().rev().take(STEPS).copied().collect()
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = match self {
            Self::BadRequest(_) => StatusCode::BAD_REQUEST,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, self.to_string()).into_response()
    }
}

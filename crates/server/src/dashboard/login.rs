use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use interlinked_store::Purpose;

use jiff::SignedDuration;

use crate::access::{COOKIE_NAME, cookie};
use crate::http::{self, Origin, Payload, Peer};
use crate::pages::{self, Credentials};
use crate::password::Attempt;
use crate::refusal::Result;
use crate::{App, secret};

const TERM: SignedDuration = SignedDuration::from_hours(12);
const NAME: &str = "dashboard";

pub fn login_routes() -> Router<Arc<App>> {
    let ask = async || pages::login("", "", None);
    Router::new().route("/login", get(ask).post(log_in)).route("/logout", post(log_out))
}

async fn log_in(
    State(app): State<Arc<App>>,
    Extension(origin): Extension<Origin>,
    Extension(peer): Extension<Peer>,
    Payload(body): Payload,
) -> Result<Response, Response> {
    let Credentials { user, password, .. } = http::form(&body).map_err(pages::failure)?;
    let attempt = Attempt { user: &user, password: &password, from: &peer };
    let (token, stored) = secret::token(Purpose::Dashboard, TERM, "", "");
    Ok(match attempt.log_in(&app, NAME, NAME, &stored).await {
        Ok(()) => go_home(&origin, &token, TERM),
        Err(refusal) => pages::login("", "", Some((&user, refusal))),
    })
}

async fn log_out(
    State(app): State<Arc<App>>,
    Extension(origin): Extension<Origin>,
    headers: HeaderMap,
) -> Result<Response> {
    if let Some(token) = cookie(&headers) {
        app.database.end_login_of_token(&secret::hash(token)).await?;
    }
    Ok(go_home(&origin, "", SignedDuration::ZERO))
}

fn go_home(Origin(origin): &Origin, token: &str, term: SignedDuration) -> Response {
    let (seconds, secure) =
        (term.as_secs(), if origin.starts_with("https:") { "; Secure" } else { "" });
    let cookie = format!(
        "{COOKIE_NAME}={token}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Strict{secure}"
    );
    ([(SET_COOKIE, cookie)], Redirect::to("/")).into_response()
}

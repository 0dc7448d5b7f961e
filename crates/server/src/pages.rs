//! The few pages that are made on the server. They run no script.

use std::fmt::{self, Display, Write};

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use interlinked_model::text::printable;
use interlinked_protocol::Code;
use serde::Deserialize;

use crate::refusal::Refusal;

const STYLE: &str = include_str!("../web/page.css");

/// What [`login`] posts back to its own address.
#[derive(Deserialize)]
pub struct Credentials {
    #[serde(default)]
    pub user: String,
    #[serde(default)]
    pub password: String,
    /// Present if the person said no.
    pub cancel: Option<String>,
}

/// Anybody's text, to be shown as it is.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            _ => f.write_char(c),
        })
    }
}

/// `body` is markup.
pub fn page(status: StatusCode, title: &str, body: &str) -> Response {
    let (title, nonce) = (Text(title), crate::secret::random(32));
    let html = format!(
        include_str!("../web/page.html"),
        title = title,
        nonce = nonce,
        style = STYLE,
        body = body
    );
    // With `form-action`, Chromium would not follow the redirect to a client. With `no-referrer`,
    // it would post our own form with `Origin: null`.
    let policy = format!(
        "default-src 'none'; style-src 'nonce-{nonce}'; base-uri 'none'; frame-ancestors 'none'"
    );
    let headers = [("content-security-policy", &*policy), ("referrer-policy", "same-origin")];
    (status, [(CONTENT_TYPE, "text/html; charset=utf-8")], headers, html).into_response()
}

/// `why` and `buttons` are markup. After a failed attempt, the name stays filled in.
pub fn login(why: &str, buttons: &str, failed: Option<(&str, Refusal)>) -> Response {
    let (user, status, problem) = match &failed {
        Some((user, refusal)) => {
            // A browser would take 401 as a call for its own dialog.
            let is_wrong = refusal.failure.code == Code::NoLogin;
            (*user, if is_wrong { StatusCode::FORBIDDEN } else { refusal.status() }, alert(refusal))
        }
        None => ("", StatusCode::OK, String::new()),
    };
    let form = format!(
        include_str!("../web/login.html"),
        why = why,
        problem = problem,
        user = Text(user),
        buttons = buttons
    );
    page(status, "Log in", &form)
}

pub fn failure(refusal: Refusal) -> Response {
    page(refusal.status(), "That did not work", &alert(&refusal))
}

fn alert(refusal: &Refusal) -> String {
    format!(r#"<p role="alert">{}</p>"#, Text(&refusal.failure.message))
}

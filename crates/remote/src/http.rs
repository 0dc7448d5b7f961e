//! Requests to one server, and to nowhere else.

use std::time::Duration;

use interlinked_protocol::FailureBody;
use interlinked_protocol::oauth::Refusal;
use serde::de::DeserializeOwned;
use ureq::Agent;
use ureq::http::Request;
use url::form_urlencoded;

use crate::{Address, Error, Result};

const CONNECTING: Duration = Duration::from_secs(5);
const IN_ALL: Duration = Duration::from_secs(30);
/// A full page of the longest messages fits.
const MAX_ANSWER_BYTES: u64 = 128 << 20;

pub struct Http {
    pub server: Address,
    agent: Agent,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    None,
    Json(&'a str),
    Form(&'a [(&'a str, &'a str)]),
}

pub struct Answer {
    status: u16,
    pub retry_after: Option<Duration>,
    body: Vec<u8>,
}

impl Http {
    pub fn new(server: &Address) -> Self {
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECTING))
            .timeout_global(Some(IN_ALL))
            .user_agent(concat!("interlinked/", env!("CARGO_PKG_VERSION")));
        if server.is_loopback() {
            // A proxy would carry plain HTTP, token and all, off this machine.
            config = config.proxy(None);
        }
        if server.is_tls() {
            config = config.tls_config(interlinked_tls::config());
        }
        Self { server: server.clone(), agent: config.build().into() }
    }

    pub fn send(&self, url: &str, token: Option<&str>, body: Body) -> Result<Answer> {
        if !self.server.has(url) {
            return Err(self.strange("sends its logins to another server"));
        }
        let mut request = Request::builder().uri(url);
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let content = match body {
            Body::None => None,
            Body::Json(json) => Some(("application/json", json.into())),
            Body::Form(pairs) => Some(("application/x-www-form-urlencoded", form(pairs))),
        };
        let exchange = || {
            let mut response = match content {
                None => self.agent.run(request.body(())?),
                Some((kind, text)) => {
                    self.agent.run(request.method("POST").header("content-type", kind).body(text)?)
                }
            }?;
            let seconds = response.headers().get("retry-after");
            let seconds = seconds.and_then(|it| it.to_str().ok()?.parse().ok());
            Ok(Answer {
                status: response.status().as_u16(),
                retry_after: seconds.map(Duration::from_secs),
                body: response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?,
            })
        };
        exchange().map_err(|cause| match cause {
            ureq::Error::Io(cause) if interlinked_tls::is_distrust(&cause) => {
                Error::Untrusted { server: self.server.clone(), cause: cause.to_string() }
            }
            ureq::Error::Io(cause) => self.unreachable(cause),
            cause => self.unreachable(cause),
        })
    }

    /// One request that needs no login.
    pub fn ask<T: DeserializeOwned>(&self, url: &str, body: Body) -> Result<T> {
        self.read(&self.send(url, None, body)?)
    }

    pub fn read<T: DeserializeOwned>(&self, answer: &Answer) -> Result<T> {
        self.check(answer)?;
        serde_json::from_slice(&answer.body).map_err(|_| self.unreadable())
    }

    pub fn check(&self, Answer { status, body, .. }: &Answer) -> Result<()> {
        if (200..300).contains(status) {
            return Ok(());
        }
        Err(if let Ok(FailureBody { error }) = serde_json::from_slice(body) {
            Error::Refused(error)
        } else if matches!(status, 408 | 429 | 500..) {
            self.unreachable(format!("status {status}"))
        } else if let Ok(Refusal { error_description: why, .. }) = serde_json::from_slice(body) {
            Error::NoLogin(format!("{} refused the login: {why}", self.server))
        } else if *status == 413 {
            self.strange("is behind a proxy that takes too small a body; it should take 8 MiB")
        } else if (300..400).contains(status) {
            self.strange("answered with a redirect, which is never followed")
        } else {
            self.strange(format!("answered with status {status}"))
        })
    }

    pub fn strange(&self, what: impl Into<String>) -> Error {
        Error::Strange { server: self.server.clone(), what: what.into() }
    }

    /// Without the parser's own words, which could quote a token.
    pub fn unreadable(&self) -> Error {
        self.strange("gave an answer that this release cannot read")
    }

    fn unreachable(&self, cause: impl ToString) -> Error {
        Error::Unreachable { server: self.server.clone(), cause: cause.to_string() }
    }
}

pub fn form(pairs: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

//! Who is calling, and which workspaces they reach.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, COOKIE};
use axum::http::request::Parts;
use interlinked_model::text::shorten;
use interlinked_protocol::Code;
use interlinked_protocol::route::Workspaces;
use interlinked_store::Purpose;
use interlinked_store::accounts::{Bearer, WorkspaceName};

use crate::cache::Cache;
use crate::http::Facts;
use crate::refusal::{Refusal, Result};
use crate::{App, secret};

pub const COOKIE_NAME: &str = "interlinked";

/// The tokens that were last found good, by purpose and hash.
pub type Checks = Cache<String, Bearer, 5>;

/// As an extractor, it takes an access token and nothing else.
pub struct Caller(pub Workspaces);

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        Self::of(app, parts, Purpose::Access).await
    }
}

impl Caller {
    /// The database is asked each time, so a revocation holds at once on every replica.
    pub async fn of(app: &App, request: &Parts, purpose: Purpose) -> Result<Self> {
        Self::find(app, request, purpose, false).await
    }

    /// Most requests are polls, and they may rely on a check of a moment ago.
    pub async fn of_poll(app: &App, request: &Parts) -> Result<Self> {
        Self::find(app, request, Purpose::Access, true).await
    }

    async fn find(app: &App, request: &Parts, purpose: Purpose, may_recall: bool) -> Result<Self> {
        let caller = if app.options.needs_login {
            let token = match purpose {
                Purpose::Dashboard => cookie(&request.headers),
                _ => bearer_token(&request.headers),
            };
            let token =
                token.ok_or_else(|| Refusal::new(Code::NoLogin, "this server needs a login"))?;
            let bearer = bearer(app, token, purpose, may_recall).await?;
            let void =
                || Refusal::new(Code::NoLogin, "the token is expired, revoked or not for this");
            let Bearer { user, workspaces } = bearer.ok_or_else(void)?;
            Facts::of(&request.extensions).set_user(&user);
            Workspaces { user: Some(user), workspaces }
        } else {
            Workspaces { user: None, workspaces: app.database.workspaces().await? }
        };
        app.rates.requests.admit(caller.user.as_deref().unwrap_or_default())?;
        Ok(Self(caller))
    }

    /// One that is another's gets the same answer as one that does not exist.
    pub fn workspace(&self, wanted: Option<&str>) -> Result<&WorkspaceName> {
        let missing = |why: &str| Refusal::new(Code::NoWorkspace, why);
        self.0.choose(wanted).ok_or_else(|| match wanted.filter(|wanted| !wanted.is_empty()) {
            Some(wanted) => missing(&format!("you have no workspace {:?}", shorten(wanted, 80))),
            None if self.0.workspaces.is_empty() => missing("you are in no workspace")
                .hint("ask whoever runs the server for `interlinked serve user join`"),
            None => missing("you are in several workspaces, and named none")
                .hint("run `interlinked workspace switch`, or add ?workspace= to the address"),
        })
    }
}

async fn bearer(
    app: &App,
    token: &str,
    purpose: Purpose,
    may_recall: bool,
) -> Result<Option<Bearer>> {
    let hash = secret::hash(token);
    let key = format!("{purpose} {hash}");
    if may_recall && let Some(bearer) = app.checks.get(&key) {
        return Ok(Some(bearer));
    }
    let bearer = app.database.bearer(&hash, purpose).await?;
    match &bearer {
        Some(bearer) => app.checks.put(key, bearer.clone()),
        None => app.checks.remove(&key),
    }
    Ok(bearer)
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub fn cookie(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(|line| line.split(';'));
    cookies.find_map(|cookie| cookie.trim().strip_prefix(COOKIE_NAME)?.strip_prefix('='))
}

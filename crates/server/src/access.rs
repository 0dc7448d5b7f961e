//! Who is calling, and which workspaces they reach.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, COOKIE};
use axum::http::request::Parts;
use interlinked_model::text::shorten;
use interlinked_protocol::Code;
use interlinked_store::Purpose;
use interlinked_store::accounts::{Bearer, WorkspaceName};

use crate::admin::DEFAULT_WORKSPACE;
use crate::http::Facts;
use crate::refusal::{Refusal, Result};
use crate::{App, locked, secret};

pub const COOKIE_NAME: &str = "interlinked";
const TRUSTED: Duration = Duration::from_secs(5);

/// As an extractor, it takes an access token and nothing else.
pub struct Caller {
    /// `None` where the server asks for no login.
    pub user: Option<String>,
    pub workspaces: Vec<WorkspaceName>,
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        Self::of(app, parts, Purpose::Access).await
    }
}

impl Caller {
    /// The database is asked each time, so a revocation holds at once on every replica.
    pub async fn of(app: &App, request: &Parts, purpose: Purpose) -> Result<Self> {
        Self::find(app, request, purpose, Duration::ZERO).await
    }

    /// Most requests are polls, and they may rely on a check of a moment ago.
    pub async fn of_poll(app: &App, request: &Parts) -> Result<Self> {
        Self::find(app, request, Purpose::Access, TRUSTED).await
    }

    async fn find(app: &App, request: &Parts, purpose: Purpose, max_age: Duration) -> Result<Self> {
        let caller = if app.options.needs_login {
            let token = match purpose {
                Purpose::Dashboard => cookie(&request.headers),
                _ => bearer_token(&request.headers),
            };
            let token =
                token.ok_or_else(|| Refusal::new(Code::NoLogin, "this server needs a login"))?;
            let bearer = Checks::bearer(app, token, purpose, max_age).await?;
            let void =
                || Refusal::new(Code::NoLogin, "the token is expired, revoked or not for this");
            let Bearer { user, workspaces } = bearer.ok_or_else(void)?;
            Facts::of(&request.extensions).set_user(&user);
            Self { user: Some(user), workspaces }
        } else {
            Self { user: None, workspaces: app.database.workspaces().await? }
        };
        app.rates.requests.admit(caller.user.as_deref().unwrap_or_default())?;
        Ok(caller)
    }

    /// One that is another's gets the same answer as one that does not exist.
    pub fn workspace(&self, wanted: Option<&str>) -> Result<&WorkspaceName> {
        let find = |wanted| self.workspaces.iter().find(|workspace| workspace.is(wanted));
        let missing = |why: &str| Refusal::new(Code::NoWorkspace, why);
        match (wanted.filter(|wanted| !wanted.is_empty()), &self.workspaces[..]) {
            (Some(wanted), _) => find(wanted).ok_or_else(|| {
                missing(&format!("you have no workspace {:?}", shorten(wanted, 80)))
            }),
            (None, []) => Err(missing("you are in no workspace")
                .hint("ask whoever runs the server for `interlinked serve user join`")),
            (None, [only]) => Ok(only),
            (None, _) => find(DEFAULT_WORKSPACE).ok_or_else(|| {
                missing("you are in several workspaces, and named none")
                    .hint("run `interlinked workspace switch`, or add ?workspace= to the address")
            }),
        }
    }
}

/// The tokens that were last found good, by purpose and hash.
#[derive(Default)]
pub struct Checks(Mutex<HashMap<String, (Instant, Bearer)>>);

impl Checks {
    async fn bearer(
        app: &App,
        token: &str,
        purpose: Purpose,
        max_age: Duration,
    ) -> Result<Option<Bearer>> {
        let (hash, now) = (secret::hash(token), Instant::now());
        let key = format!("{purpose} {hash}");
        if let Some((at, bearer)) = locked(&app.checks.0).get(&key)
            && now.duration_since(*at) < max_age
        {
            return Ok(Some(bearer.clone()));
        }
        let bearer = app.database.bearer(&hash, purpose).await?;
        match &bearer {
            Some(bearer) => locked(&app.checks.0).insert(key, (now, bearer.clone())),
            None => locked(&app.checks.0).remove(&key),
        };
        Ok(bearer)
    }

    pub fn sweep(&self) {
        locked(&self.0).retain(|_, (at, _)| at.elapsed() < TRUSTED);
    }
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

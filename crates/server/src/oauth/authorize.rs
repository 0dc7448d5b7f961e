//! The page on which a person lets a program act for them. It asks for the password each time and
//! reads no cookie, so no other site can answer for them.

use std::sync::Arc;

use axum::Extension;

use axum::extract::State;
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect, Response};
use interlinked_protocol::is_loopback;
use interlinked_store::Purpose;
use interlinked_store::accounts::OauthClient;
use jiff::SignedDuration;
use serde::Deserialize;
use url::Url;

use super::register::redirect_of;
use super::{binding, is_for_us, postmark};

use crate::http::{self, Origin, Payload, Peer};
use crate::pages::{self, Credentials, Text};
use crate::password::Attempt;
use crate::refusal::{Refusal, Result};
use crate::{App, secret};

const CODE_TERM: SignedDuration = SignedDuration::from_mins(5);
/// Of a SHA-256 in base64.
const CHALLENGE_LENGTH: usize = 43;

#[derive(Deserialize)]
struct Parameters {
    response_type: String,
    client_id: String,
    redirect_uri: String,
    code_challenge: String,
    code_challenge_method: String,
    state: Option<String>,
    resource: Option<String>,
}

/// A request that has been found in order.
struct Authorization {
    parameters: Parameters,
    client: OauthClient,
    redirect: Url,
}

pub async fn ask(
    State(app): State<Arc<App>>,
    Extension(origin): Extension<Origin>,
    uri: Uri,
) -> Result<Response, Response> {
    Ok(Authorization::of(&app, &origin, &uri).await.map_err(pages::failure)?.page(None))
}

pub async fn decide(
    State(app): State<Arc<App>>,
    Extension(origin): Extension<Origin>,
    Extension(peer): Extension<Peer>,
    uri: Uri,
    Payload(body): Payload,
) -> Result<Response, Response> {
    let authorization = Authorization::of(&app, &origin, &uri).await.map_err(pages::failure)?;
    let Credentials { user, password, cancel } = http::form(&body).map_err(pages::failure)?;
    if cancel.is_some() {
        return Ok(authorization.send_back(&origin, ("error", "access_denied")));
    }
    let attempt = Attempt { user: &user, password: &password, from: &peer };
    Ok(match authorization.grant(&app, attempt).await {
        Ok(code) => authorization.send_back(&origin, ("code", &code)),
        Err(refusal) => authorization.page(Some((&user, refusal))),
    })
}

impl Authorization {
    /// A fault is shown and not sent back: anybody can register, and could use us as a redirector.
    async fn of(app: &App, origin: &Origin, uri: &Uri) -> Result<Self> {
        let parameters: Parameters = http::form(uri.query().unwrap_or_default().as_bytes())?;
        let Parameters { response_type, code_challenge, code_challenge_method, .. } = &parameters;
        let fault = |problem| Refusal::invalid(format!("the program that sent you here {problem}"));
        let client = app.database.oauth_client(&parameters.client_id).await?;
        let client = client.ok_or_else(|| fault("is not registered; start its login anew"))?;
        let redirect = redirect_of(&client, &parameters.redirect_uri);
        let redirect = redirect.ok_or_else(|| fault("did not register this redirect_uri"))?;
        if response_type != "code" {
            Err(fault("must ask for the response_type code"))
        } else if code_challenge_method != "S256" || code_challenge.len() != CHALLENGE_LENGTH {
            Err(fault("must send a code_challenge by the method S256"))
        } else if !is_for_us(parameters.resource.as_deref(), origin) {
            Err(fault("wants a token for another server"))
        } else {
            Ok(Self { parameters, client, redirect })
        }
    }

    fn page(&self, failed: Option<(&str, Refusal)>) -> Response {
        let (name, host) =
            (Text(&self.client.name), Text(self.redirect.host_str().unwrap_or_default()));
        let place =
            if is_loopback(&self.redirect) { "a program on this computer, at" } else { "the site" };
        let why = format!(
            "<p>Something that calls itself <b>{name}</b> asks to act for you in all your workspaces. \
             Access goes to {place} <b>{host}</b>.</p><p>Go on only if you started this yourself.</p>"
        );
        let cancel =
            r#"<button class="quiet" name="cancel" value="yes" formnovalidate>Cancel</button>"#;
        pages::login(&why, cancel, failed)
    }

    async fn grant(&self, app: &App, attempt: Attempt<'_>) -> Result<String> {
        let Parameters { client_id, code_challenge, redirect_uri, .. } = &self.parameters;
        let binding = binding(client_id, code_challenge);
        let (code, stored) =
            secret::token(Purpose::Code, CODE_TERM, &binding, &postmark(redirect_uri));
        attempt.log_in(app, client_id, &self.client.name, &stored).await?;
        Ok(code)
    }

    /// `iss` lets a client with several servers tell whose answer it has (RFC 9207).
    fn send_back(&self, Origin(origin): &Origin, answer: (&str, &str)) -> Response {
        let mut url = self.redirect.clone();
        let state = self.parameters.state.as_deref().map(|state| ("state", state));
        url.query_pairs_mut().extend_pairs([answer, ("iss", origin)]).extend_pairs(state);
        Redirect::to(url.as_str()).into_response()
    }
}

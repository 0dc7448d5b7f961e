//! Trading a code or a refresh token for new tokens, and giving them up.

use std::sync::Arc;

use axum::Extension;

use axum::extract::State;
use interlinked_protocol::oauth::{Tokens, challenge};
use interlinked_store::Purpose;
use interlinked_store::accounts::Redeemed;
use jiff::SignedDuration;
use serde::Deserialize;

use super::{Denial, binding, is_for_us, postmark};
use crate::http::{self, Json, Origin, Payload};
use crate::{App, secret};

const ACCESS_TERM: SignedDuration = SignedDuration::from_hours(1);
const REFRESH_TERM: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Deserialize)]
struct Trade {
    grant_type: String,
    client_id: String,
    code: Option<String>,
    code_verifier: Option<String>,
    redirect_uri: Option<String>,
    refresh_token: Option<String>,
    resource: Option<String>,
}

pub(super) async fn trade(
    State(app): State<Arc<App>>,
    Extension(origin): Extension<Origin>,
    Payload(body): Payload,
) -> Result<Json<Tokens>, Denial> {
    let trade: Trade = http::form(&body)?;
    if !is_for_us(trade.resource.as_deref(), &origin) {
        return Err(Denial::Oauth("invalid_target", "the resource is another server".into()));
    }
    let Some(client) = app.database.oauth_client(&trade.client_id).await? else {
        return Err(Denial::Oauth("invalid_client", "the client is not registered".into()));
    };
    let (offered, purpose, binding) = trade.offer()?;

    let (access_token, access) = secret::token(Purpose::Access, ACCESS_TERM, "", "");
    let (refresh_token, refresh) = secret::token(Purpose::Refresh, REFRESH_TERM, &client.id, "");
    let offer = (&*secret::hash(&offered), purpose, &*binding);
    match app.database.redeem(offer, &[access, refresh]).await? {
        Redeemed::Yes => {
            let (token_type, expires_in) = ("Bearer".into(), ACCESS_TERM.as_secs());
            Ok(Json(Tokens { access_token, token_type, expires_in, refresh_token }))
        }
        Redeemed::No => Err(void("it is expired, revoked, or not this client's")),
        Redeemed::Again(login) => {
            tracing::warn!(login, "revoked a login whose code or refresh token came twice");
            Err(void("it was used before, so its login is revoked"))
        }
    }
}

impl Trade {
    /// The secret, what it claims to be, and what was shown with it.
    fn offer(self) -> Result<(String, Purpose, String), Denial> {
        let missing = |name| Denial::Oauth("invalid_request", format!("{name} is missing"));
        match &*self.grant_type {
            "authorization_code" => {
                let code = self.code.ok_or_else(|| missing("code"))?;
                let verifier = self.code_verifier.ok_or_else(|| missing("code_verifier"))?;
                if self.redirect_uri.is_some_and(|uri| !code.ends_with(&postmark(&uri))) {
                    return Err(void("it was sent to another redirect_uri"));
                }
                Ok((code, Purpose::Code, binding(&self.client_id, &challenge(&verifier))))
            }
            "refresh_token" => {
                let token = self.refresh_token.ok_or_else(|| missing("refresh_token"))?;
                Ok((token, Purpose::Refresh, self.client_id))
            }
            _ => {
                let known = "use authorization_code or refresh_token";
                Err(Denial::Oauth("unsupported_grant_type", known.into()))
            }
        }
    }
}

fn void(why: &str) -> Denial {
    Denial::Oauth("invalid_grant", format!("{why}; log in again"))
}

#[derive(Deserialize)]
struct Revocation {
    token: String,
}

/// Ends the whole login. An unknown token is no failure (RFC 7009).
pub(super) async fn revoke(
    State(app): State<Arc<App>>,
    Payload(body): Payload,
) -> Result<(), Denial> {
    let Revocation { token } = http::form(&body)?;
    Ok(app.database.end_login_of_token(&secret::hash(&token)).await?)
}

//! OAuth 2.1 as a public client: discovery, dynamic registration, PKCE, renewal and revocation.

use interlinked_protocol::oauth::{Registered, Tokens, challenge};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::json;

use crate::browser::Callback;
use crate::http::{Body, Http, form};
use crate::login::Renewal;
use crate::{Address, Error, Login, Result, random};

/// RFC 8414.
#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    registration_endpoint: String,
    revocation_endpoint: String,
}

impl Metadata {
    fn of(http: &Http) -> Result<Self> {
        http.ask(&http.server.at("/.well-known/oauth-authorization-server"), Body::None)
    }
}

impl Login {
    /// Gives `visit` the page on which the person logs in, and waits five minutes for them.
    pub fn by_browser(server: &Address, visit: impl FnOnce(&str)) -> Result<Self> {
        let http = Http::new(server);
        let metadata = Metadata::of(&http)?;
        if !server.has(&metadata.authorization_endpoint) {
            return Err(http.strange(format!("goes by {}; attach that", metadata.issuer)));
        }
        let (verifier, state, resource) = (random(), random(), server.to_string());
        let callback = Callback::listen(&state)?;
        let redirect = callback.uri.clone();

        let registration = json!({
            "client_name": "interlinked",
            "redirect_uris": [redirect],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": "none",
        });
        let Registered { client_id, .. } =
            http.ask(&metadata.registration_endpoint, Body::Json(&registration.to_string()))?;

        let challenge = challenge(&verifier);
        let common =
            [("client_id", &*client_id), ("redirect_uri", &redirect), ("resource", &resource)];
        let asking = [
            ("response_type", "code"),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
            ("state", &state),
        ];
        visit(&format!("{}?{}&{}", metadata.authorization_endpoint, form(&common), form(&asking)));

        let answer = callback.wait()?;
        if answer.get("iss").is_some_and(|issuer| *issuer != metadata.issuer) {
            return Err(Error::NoLogin("the browser came back from another server".into()));
        }
        let Some(code) = answer.get("code") else {
            let why = answer.get("error_description").or(answer.get("error"));
            let why = why.map_or("no reason was given", String::as_str);
            return Err(Error::NoLogin(format!("the login was declined: {why}")));
        };
        let trade =
            [("grant_type", "authorization_code"), ("code", code), ("code_verifier", &verifier)];
        let tokens = http.ask(&metadata.token_endpoint, Body::Form(&[common, trade].concat()))?;
        Self::of_tokens(server, tokens, client_id, metadata.token_endpoint)
    }

    /// Ends the login on its server.
    pub fn revoke(&self) -> Result<()> {
        let http = Http::new(&self.server);
        let token = self.renewal.as_ref().map_or(&self.access_token, |it| &it.refresh_token);
        let endpoint = Metadata::of(&http)?.revocation_endpoint;
        http.check(&http.send(&endpoint, None, Body::Form(&[("token", token)]))?)
    }

    fn of_tokens(
        server: &Address,
        Tokens { access_token, expires_in, refresh_token, .. }: Tokens,
        client_id: String,
        token_endpoint: String,
    ) -> Result<Self> {
        Ok(Self {
            expires_at: Timestamp::now().checked_add(SignedDuration::from_secs(expires_in)).ok(),
            renewal: Some(Renewal { refresh_token, client_id, token_endpoint }),
            ..Self::of_token(server, &access_token)?
        })
    }
}

impl Renewal {
    pub fn redeem(self, http: &Http) -> Result<Login> {
        let trade = [
            ("grant_type", "refresh_token"),
            ("refresh_token", &self.refresh_token),
            ("client_id", &self.client_id),
        ];
        let tokens = http.ask(&self.token_endpoint, Body::Form(&trade))?;
        Login::of_tokens(&http.server, tokens, self.client_id, self.token_endpoint)
    }
}

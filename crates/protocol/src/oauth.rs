//! The bodies of OAuth 2.1. Every client is public, and proves itself by PKCE.

use serde::{Deserialize, Serialize};

/// RFC 7591, as JSON.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Registration {
    pub client_name: Option<String>,
    #[serde(default)]
    pub redirect_uris: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Registered {
    pub client_id: String,
    pub client_name: String,
    pub redirect_uris: Vec<String>,
    pub grant_types: Vec<String>,
    pub response_types: Vec<String>,
    pub token_endpoint_auth_method: String,
}

/// A refresh token works once. Using it again ends the login, so a client refreshes under a lock.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tokens {
    pub access_token: String,
    pub token_type: String,
    /// In seconds.
    pub expires_in: i64,
    pub refresh_token: String,
}

/// RFC 6749, section 5.2.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Refusal {
    pub error: String,
    pub error_description: String,
}

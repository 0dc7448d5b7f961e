use std::fmt;
use std::str::FromStr;

use interlinked_protocol::{is_loopback, route};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::Error;

/// Where a server is, in one spelling. Nobody on the network can read what is sent to one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

impl Address {
    pub fn is_loopback(&self) -> bool {
        self.0.parse().is_ok_and(|url| is_loopback(&url))
    }

    /// Its host, and any port.
    pub fn authority(&self) -> &str {
        self.0.split('/').nth(2).unwrap_or_default()
    }

    pub(crate) fn is_tls(&self) -> bool {
        self.0.starts_with("https:")
    }

    pub(crate) fn at(&self, route: &str) -> String {
        format!("{self}{route}")
    }

    /// Whether `url` is on this very server.
    pub(crate) fn has(&self, url: &str) -> bool {
        let origin = |text: &str| Url::parse(text).ok().map(|url| url.origin());
        origin(url) == origin(&self.0)
    }
}

impl FromStr for Address {
    type Err = Error;

    /// The address that an MCP client is given names the same server.
    fn from_str(text: &str) -> Result<Self, Error> {
        let url = Url::parse(text.trim()).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let url = url.ok_or(Error::Address("does not start with https:// and a host"))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::Address("holds a name or a password"));
        }
        if url.scheme() == "http" && !is_loopback(&url) {
            return Err(Error::Address("is plain HTTP to another machine, which others can read"));
        }
        let path = url.path().trim_end_matches('/');
        let path = path.strip_suffix(route::MCP).unwrap_or(path);
        Ok(Self(url.origin().ascii_serialization() + path))
    }
}

impl TryFrom<String> for Address {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_address_that_keeps_a_token_private_is_taken() {
        for (text, expected) in [
            ("HTTPS://Team.Example:443/", Some("https://team.example")),
            ("https://team.example/hub/mcp?workspace=a", Some("https://team.example/hub")),
            ("http://localhost:8787", Some("http://localhost:8787")),
            ("http://[::1]:1", Some("http://[::1]:1")),
            ("http://localhost.example", None),
            ("http://127.0.0.1.example", None),
            ("http://localhost@team.example", None),
            ("https://ada:pw@team.example", None),
            ("team.example:8787", None),
        ] {
            let parsed = text.parse::<Address>().ok().map(|it| it.to_string());
            assert_eq!(parsed.as_deref(), expected, "{text}");
        }
    }
}

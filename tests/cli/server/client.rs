//! Plain HTTP, with none of the product's own client in it.

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};
use url::form_urlencoded::Serializer;

#[derive(Clone)]
pub struct Client {
    pub url: String,
    headers: Vec<(&'static str, String)>,
    /// Added to each call and poll.
    fields: Value,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Client {
    pub fn new(url: &str) -> Self {
        Self { url: url.into(), headers: Vec::new(), fields: json!({}) }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        Self { headers: [&self.headers[..], &[(name, value.into())]].concat(), ..self.clone() }
    }

    /// With more of a scope, or a request's id.
    pub fn with(&self, fields: Value) -> Self {
        Self { fields: self.body(fields), ..self.clone() }
    }

    /// The same caller, at another replica.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.into(), ..self.clone() }
    }

    pub fn send(&self, method: &str, path: &str, body: &str) -> Result<Reply, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = self
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value));
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = ureq::Agent::from(config.http_status_as_error(false).build());
        let (head, mut body) = match method {
            "GET" => agent.run(request.body(())?)?.into_parts(),
            _ => agent.run(request.body(body)?)?.into_parts(),
        };
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text: body.read_to_string()?,
        })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "").unwrap()
    }

    pub fn post(&self, path: &str, fields: Value) -> Reply {
        self.send("POST", path, &self.body(fields).to_string()).unwrap()
    }

    pub fn form(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        self.send("POST", path, &Serializer::new(String::new()).extend_pairs(fields).finish())
            .unwrap()
    }

    pub fn try_call(&self, tool: &str, args: Value) -> Reply {
        self.post("/api/ui/call", json!({ "tool": tool, "args": args }))
    }

    #[track_caller]
    pub fn call(&self, tool: &str, args: Value) -> Value {
        self.try_call(tool, args).ok()
    }

    #[track_caller]
    pub fn poll(&self, fields: Value) -> Value {
        self.post("/api/poll", fields).ok()
    }

    /// How many were accepted, and how many skipped.
    #[track_caller]
    pub fn ingest(&self, events: Value) -> [u64; 2] {
        let counts = self.post("/api/hooks/activity/batch", json!({ "events": events })).ok();
        assert_eq!(counts["errors"], 0);
        ["accepted", "skipped"].map(|count| counts[count].as_u64().unwrap())
    }

    fn body(&self, fields: Value) -> Value {
        let mut all = self.fields.as_object().unwrap().clone();
        all.extend(fields.as_object().unwrap().clone());
        all.into()
    }
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status / 100, 2, "{}", self.text);
        self.json()
    }

    /// The status and the code, such as `403 not_yours`.
    #[track_caller]
    pub fn failure(&self) -> String {
        let error = &self.json()["error"];
        let code = error.as_str().or(error["code"].as_str());
        format!("{} {}", self.status, code.unwrap_or_else(|| panic!("{self:?}")))
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("{self:?}")).to_str().unwrap()
    }
}

/// One field of each item of a list.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap_or_else(|| panic!("{list}"))
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

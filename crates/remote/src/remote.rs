use std::thread;
use std::time::Duration;

use interlinked_config::{Config, Family, Problem, Severity};
use interlinked_model::text::is_listed;
use interlinked_project::{Project, json};
use interlinked_protocol::route::{self, Health, Workspaces};
use interlinked_protocol::{Call, Code, Recent, Scope, WAS_REDACTED};
use interlinked_secrets::redact;
use interlinked_store::accounts::WorkspaceName;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::http::{Body, Http, form};
use crate::{Address, Error, Login, Result, key, random, repository};

const PAUSES: &[Duration] = &[Duration::from_millis(250), Duration::from_millis(750)];
/// A server that asks for a longer wait gets the request from a later command or round.
const MAX_PAUSE: Duration = Duration::from_secs(5);
/// The arguments of tools that hold free text.
const PROSE: &str = "title description body_md context summary";

pub struct Remote<'a> {
    pub scope: Scope,
    pub(crate) project: &'a Project,
    pub(crate) config: Config,
    pub(crate) http: Http,
    /// Between the attempts at one request.
    pub(crate) pauses: &'static [Duration],
}

impl<'a> Remote<'a> {
    /// The server that the project's settings name, if any. It is not contacted.
    pub fn of(project: &'a Project) -> Result<Option<Self>> {
        let config = Self::settings(project)?;
        let server = config.text("server_url").map(str::parse).transpose()?;
        Ok(server.map(|server| Self::at(project, config, &server)))
    }

    /// A file that does not parse is ignored elsewhere. Here that would send the team's tasks to the
    /// checkout's own list, or to the server of a weaker setting.
    pub fn settings(project: &Project) -> Result<Config> {
        let (config, path) = (Config::load(project), Family::Config.personal().path(project));
        let names_server = || json::mentions(&path, "server_url");
        let is_of_it =
            |it: &&Problem| it.severity == Severity::Broken && it.source == project.display(&path);
        match config.problems.iter().find(is_of_it).filter(|_| names_server()) {
            Some(problem) => Err(Error::Settings(problem.to_string())),
            None => Ok(config),
        }
    }

    pub fn at(project: &'a Project, config: Config, server: &Address) -> Self {
        let scope = repository::scope(project, &config);
        Self { scope, project, config, http: Http::new(server), pauses: PAUSES }
    }

    /// For an answer that the caller can do without: each request is sent once.
    pub fn without_retries(self) -> Self {
        Self { pauses: &[], ..self }
    }

    pub fn server(&self) -> &Address {
        &self.http.server
    }

    pub fn health(&self) -> Result<Health> {
        let health: Health = self.http.ask(&self.server().at(route::HEALTH), Body::None)?;
        match health.protocol {
            interlinked_protocol::VERSION => Ok(health),
            other => Err(self.http.strange(format!("speaks protocol {other}, of another release"))),
        }
    }

    /// Fails if there is no token for a server that cannot do without one. It is not contacted,
    /// unless the login is due for renewal.
    pub fn check_login(&self) -> Result<()> {
        self.token(None).map(drop)
    }

    pub fn workspaces(&self) -> Result<Workspaces> {
        self.request(route::WORKSPACES, Body::None)
    }

    /// The one that the server takes this checkout's requests to be about.
    pub fn workspace_among<'w>(&self, all: &'w Workspaces) -> Option<&'w WorkspaceName> {
        all.choose(self.scope.workspace.as_deref())
    }

    /// As [`Self::workspaces`], for a login that is not kept yet.
    pub fn try_login(&self, login: &Login) -> Result<Workspaces> {
        let url = login.server.at(route::WORKSPACES);
        self.http.read(&self.http.send(&url, Some(&login.access_token), Body::None)?)
    }

    pub fn recent(&self, limit: u32) -> Result<Recent> {
        let limit = limit.to_string();
        let mut query = vec![("limit", &*limit)];
        query.extend(self.scope.workspace.as_deref().map(|workspace| ("workspace", workspace)));
        self.request(&format!("{}?{}", route::RECENT, form(&query)), Body::None)
    }

    /// Calls a tool, with no secret in what people wrote. It takes effect once, however often it has
    /// to be sent.
    pub fn call<T: DeserializeOwned>(&self, tool: &str, arguments: Value) -> Result<T> {
        let Value::Object(mut args) = arguments else { unreachable!("arguments are named") };
        args.retain(|_, value| !value.is_null());
        let had_secret = redact_prose(&mut args);
        let (request_id, scope) = (Some(random()), self.scope.clone());
        let call = Call { tool: tool.into(), args, request_id, scope };
        let mut answer: Value = self.post(route::CALL, &call)?;
        // The server warns of what it redacts itself.
        if had_secret && let Some(Value::Array(warnings)) = answer.get_mut("warnings") {
            warnings.push(WAS_REDACTED.into());
        }
        serde_json::from_value(answer).map_err(|_| self.http.unreadable())
    }

    /// What a cursor or a message's id is good for.
    pub(crate) fn destination(&self) -> String {
        key(json!([self.server(), self.scope.workspace]).to_string())
    }

    pub(crate) fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        let json = serde_json::to_string(body).expect("requests have only text for keys");
        self.request(route, Body::Json(&json))
    }

    /// Every request of the protocol is safe to repeat.
    fn request<T: DeserializeOwned>(&self, route: &str, body: Body) -> Result<T> {
        let url = self.server().at(route);
        let (mut token, mut may_renew) = (self.token(None)?, true);
        let mut pauses = self.pauses.iter().copied();
        loop {
            let answer = self.http.send(&url, token.as_deref(), body);
            let asked = answer.as_ref().ok().and_then(|answer| answer.retry_after);
            let error = match answer.and_then(|answer| self.http.read(&answer)) {
                Ok(result) => return Ok(result),
                Err(error) => error,
            };
            if error.code() == Some(Code::NoLogin) && token.is_some() && may_renew {
                (token, may_renew) = (self.token(token.as_deref())?, false);
                continue;
            }
            match pauses.next().map(|pause| asked.unwrap_or(pause)) {
                Some(pause) if error.is_passing() && pause <= MAX_PAUSE => thread::sleep(pause),
                _ => return Err(error),
            }
        }
    }
}

/// Gives whether there was a secret.
fn redact_prose(arguments: &mut Map<String, Value>) -> bool {
    let mut had_secret = false;
    for (_, value) in arguments.iter_mut().filter(|(name, _)| is_listed(PROSE, name)) {
        if let Some(clean) = value.as_str().map(redact).filter(|clean| value != &**clean) {
            (*value, had_secret) = (clean.into_owned().into(), true);
        }
    }
    had_secret
}

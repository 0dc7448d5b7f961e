//! The person's logins: one for each server, in their home, where all their checkouts find it and
//! no commit can take it.

use std::fs::{self, File};

use std::path::{Path, PathBuf};

use interlinked_project::{Environment, files};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::http::Http;
use crate::{Address, Error, Result, disk, key};

/// The version of all the formats below it.
const FOLDER: &str = ".local/state/interlinked/logins-v1";
/// A name that the guard keeps agents from reading.
const FILE: &str = "credentials.json";
/// A token with less time left is renewed first.
const MARGIN: SignedDuration = SignedDuration::from_mins(1);

/// It has no `Debug`, so that no message can show it.
#[derive(Serialize, Deserialize)]
pub struct Login {
    pub server: Address,
    pub(crate) access_token: String,
    pub expires_at: Option<Timestamp>,
    pub(crate) renewal: Option<Renewal>,
    /// It is another program's, and not ours to revoke.
    pub is_borrowed: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Renewal {
    pub refresh_token: String,
    pub client_id: String,
    pub token_endpoint: String,
}

pub struct Logins(pub(crate) PathBuf);

impl Login {
    pub fn of_token(server: &Address, token: &str) -> Result<Self> {
        let (server, access_token) = (server.clone(), token.trim().to_owned());
        if access_token.is_empty() || !access_token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::NoLogin("the token is empty, or is not one word of ASCII".into()));
        }
        Ok(Self { server, access_token, expires_at: None, renewal: None, is_borrowed: false })
    }

    fn is_due(&self) -> bool {
        self.expires_at.is_some_and(|end| end < Timestamp::now() + MARGIN)
    }
}

impl Logins {
    pub fn of(env: &Environment) -> Result<Self> {
        let home = env.home().ok_or_else(|| Error::at(Path::new("~"))("HOME is not set"))?;
        Ok(Self(home.join(FOLDER)))
    }

    pub fn get(&self, server: &Address) -> Result<Option<Login>> {
        Ok(read(&self.path(server))?.filter(|login| login.server == *server))
    }

    pub fn servers(&self) -> Result<Vec<Address>> {
        let folders = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let folders = folders.map(|entry| entry.path()).filter(|path| path.is_dir());
        let logins = folders.filter_map(|folder| read(&folder.join(FILE)).transpose());
        logins.map(|login| Ok(login?.server)).collect()
    }

    pub fn keep(&self, login: &Login) -> Result<()> {
        let _lock = self.lock(&login.server)?;
        self.write(login)
    }

    /// Forgets the login, and gives it so that it can be revoked.
    pub fn take(&self, server: &Address) -> Result<Option<Login>> {
        let (_lock, path) = (self.lock(server)?, self.path(server));
        let Some(login) = self.get(server)? else { return Ok(None) };
        fs::remove_file(&path).map_err(Error::at(&path))?;
        Ok(Some(login))
    }

    /// The access token, renewed if it is due or is the one that the server has `refused`.
    pub(crate) fn token(&self, http: &Http, refused: Option<&str>) -> Result<Option<String>> {
        let needs_renewal = |login: &Login| {
            login.renewal.is_some() && (login.is_due() || Some(&*login.access_token) == refused)
        };
        let mut login = self.get(&http.server)?;
        if login.as_ref().is_some_and(needs_renewal) {
            // A refresh token's second use ends the login, and another process may have used it.
            let _lock = self.lock(&http.server)?;
            login = self.get(&http.server)?;
            if let Some(Login { renewal: Some(renewal), .. }) =
                login.take_if(|it| needs_renewal(it))
            {
                self.write(login.insert(renewal.redeem(http)?))?;
            }
        }
        Ok(login.map(|login| login.access_token))
    }

    fn write(&self, login: &Login) -> Result<()> {
        disk::save(&self.path(&login.server), login)
    }

    fn lock(&self, server: &Address) -> Result<File> {
        disk::lock(&self.path(server).with_extension("lock"))
    }

    fn path(&self, server: &Address) -> PathBuf {
        self.0.join(key(server.to_string())).join(FILE)
    }
}

fn read(path: &Path) -> Result<Option<Login>> {
    let bytes = files::read_optional(path).map_err(Error::at(path))?;
    // The parser's own words could quote a token.
    let parse = |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|_| "it is damaged");
    bytes.map(parse).transpose().map_err(Error::at(path))
}

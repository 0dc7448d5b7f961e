//! Which token goes with a request, and how one that names no server is kept from all but one.

use std::io;

use interlinked_config::{Config, Source};
use interlinked_project::files;

use crate::{Address, Error, Login, Logins, Remote, Result, key};

impl Remote<'_> {
    /// The environment's token wins over a login, and that over a token in a settings file.
    pub(crate) fn token(&self, refused: Option<&str>) -> Result<Option<String>> {
        let (logins, server) = (Logins::of(&self.project.env)?, self.server());
        logins.bind_stored_token(&self.config)?;
        let setting = self.config.setting("access_token");
        let is_variable = setting.is_some_and(|it| matches!(it.source, Source::Variable(_)));
        let given = || match self.config.text("access_token") {
            Some(token) if logins.bind(token, &server.to_string())? => {
                Ok(Some(Login::of_token(server, token)?.access_token))
            }
            _ => Ok::<_, Error>(None),
        };
        let mut token = if is_variable { given()? } else { None };
        if token.is_none() {
            token = logins.token(&self.http, refused)?;
        }
        match (token.map_or_else(given, |token| Ok(Some(token)))?, setting) {
            (None, Some(setting)) if !server.is_loopback() => Err(Error::NoLogin(format!(
                "the token from {} is another server's, and is not sent to {server}",
                setting.source
            ))),
            (None, None) if !server.is_loopback() => {
                Err(Error::NoLogin(format!("you are not logged in to {server}")))
            }
            (token, _) => Ok(token),
        }
    }
}

impl Logins {
    /// Binds a token in a settings file to the server that the files name. That must happen before
    /// they name another.
    pub fn bind_stored_token(&self, config: &Config) -> Result<()> {
        let stored = |id: &str| {
            let mut stored =
                config.settings.iter().filter(|it| matches!(it.source, Source::File(_)));
            stored.rfind(|setting| setting.key.id == id)?.value.as_str()
        };
        let Some((token, url)) = stored("access_token").zip(stored("server_url")) else {
            return Ok(());
        };
        let server = url.parse::<Address>().map_or_else(|_| key(url), |it| it.to_string());
        self.bind(token, &server).map(drop)
    }

    /// A token in the settings or the environment names no server, so it belongs to the first that
    /// it is found with. Gives whether that is `server`.
    fn bind(&self, token: &str, server: &str) -> Result<bool> {
        let path = self.0.join(format!("{}.bound", key(token.trim())));
        let bind = || -> io::Result<bool> {
            match files::read_optional(&path)? {
                Some(first) => Ok(first == server.as_bytes()),
                None => files::write_private_durably(&path, server.as_bytes()).map(|()| true),
            }
        };
        bind().map_err(Error::at(&path))
    }
}

//! Logging in by password.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use interlinked_protocol::Code;
use interlinked_store::accounts::{NewLogin, NewToken};
use tokio::sync::Semaphore;

use crate::http::Peer;
use crate::refusal::{Refusal, Result};
use crate::{App, secret};

/// A name and a password, as somebody entered them.
pub struct Attempt<'a> {
    pub user: &'a str,
    pub password: &'a str,
    pub from: &'a Peer,
}

impl Attempt<'_> {
    /// Opens a login for a client, with `token` as its first.
    pub async fn log_in(
        &self,
        app: &App,
        client_id: &str,
        label: &str,
        token: &NewToken,
    ) -> Result<()> {
        let (id, user) = (&secret::random(12), self.user.trim());
        self.check(app, user).await?;
        let login = NewLogin { id, user, label, workspace: None, client_id: Some(client_id) };
        app.database.log_in(login, token).await?;
        tracing::info!(user, login = id, "logged in");
        Ok(())
    }

    async fn check(&self, app: &App, user: &str) -> Result<()> {
        /// Each check takes 19 MiB and a whole core.
        static TURNS: Semaphore = Semaphore::const_new(2);

        let (name, Peer(peer)) = (secret::hash(user), self.from);
        // In this order, so that one address cannot use up what all share.
        let rates = [
            (&app.rates.passwords, format!("{name} {peer}")),
            (&app.rates.passwords_anywhere, name),
        ];
        rates.iter().try_for_each(|(rate, key)| rate.admit(key))?;
        let (stored, password) =
            (app.database.password_hash(user).await?, self.password.to_owned());
        let _turn = TURNS.acquire().await.map_err(Refusal::internal)?;
        let check = tokio::task::spawn_blocking(move || matches(&password, stored.as_deref()));
        if !check.await.map_err(Refusal::internal)? {
            return Err(Refusal::new(Code::NoLogin, "the name or the password is wrong"));
        }
        rates.iter().for_each(|(rate, key)| rate.forgive(key));
        Ok(())
    }
}

pub fn hash(password: &str) -> String {
    let hash = Argon2::default().hash_password(password.as_bytes());
    hash.expect("the default parameters are valid").to_string()
}

/// It takes as long without a hash, so that nobody learns which users exist.
fn matches(password: &str, stored: Option<&str>) -> bool {
    match stored.and_then(|stored| PasswordHash::new(stored).ok()) {
        Some(stored) => Argon2::default().verify_password(password.as_bytes(), &stored).is_ok(),
        None => {
            std::hint::black_box(hash(password));
            false
        }
    }
}

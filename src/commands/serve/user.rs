use std::io;

use anyhow::Context;
use clap::Subcommand;
use interlinked_server::admin;
use interlinked_store::Database;
use serde_json::json;

use crate::advice::Advise;
use crate::ui::{Ui, columns};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Add a person, and show their new password once
    Add {
        /// The name that they log in with
        name: String,
        /// Their workspace, which is made if need be; may be repeated
        #[arg(long = "workspace", value_name = "NAME", default_value = admin::DEFAULT_WORKSPACE)]
        workspaces: Vec<String>,
        #[command(flatten)]
        password: Source,
        /// Let only tokens log in as this user, as for CI
        #[arg(long, conflicts_with = "password_stdin")]
        no_password: bool,
    },
    /// Give a person a new password, and end the logins of the old one
    Password {
        /// The name that they log in with
        name: String,
        #[command(flatten)]
        password: Source,
    },
    /// Make a person a member of a workspace, which is made if need be
    Join {
        /// The name that they log in with
        name: String,
        /// Its id or its name
        workspace: String,
    },
    /// Take a person out of a workspace
    Leave {
        /// The name that they log in with
        name: String,
        /// Its id or its name
        workspace: String,
    },
    /// Remove a person and all their logins; what their agents wrote stays
    Remove {
        /// The name that they log in with
        name: String,
    },
    /// List the users and their workspaces
    List,
}

#[derive(Debug, clap::Args)]
pub struct Source {
    /// Read the password from standard input, instead of making one
    #[arg(long)]
    password_stdin: bool,
}

impl Command {
    pub async fn run(self, database: &Database, ui: &mut Ui) -> anyhow::Result<()> {
        let (name, made) = match self {
            Self::Add { name, workspaces, password, no_password } => {
                let (hash, made) = (!no_password).then(|| password.choose()).transpose()?.unzip();
                let mut joined = Vec::new();
                for workspace in &workspaces {
                    joined.push(admin::workspace(database, workspace).await.advise()?);
                }
                database.add_user(&name, hash.as_deref()).await.advise()?;
                for workspace in &joined {
                    database.join(&name, workspace).await.advise()?;
                }
                (name, made.flatten())
            }
            Self::Password { name, password } => {
                let (hash, made) = password.choose()?;
                database.set_password(&name, &hash).await.advise()?;
                (name, made)
            }
            Self::Join { name, workspace } => {
                database.user(&name).await.advise()?;
                let workspace = admin::workspace(database, &workspace).await.advise()?;
                database.join(&name, &workspace).await.advise()?;
                (name, None)
            }
            Self::Leave { name, workspace } => {
                let workspace = database.find_workspace(&workspace).await.advise()?;
                database.leave(&name, &workspace).await.advise()?;
                (name, None)
            }
            Self::Remove { name } => {
                database.remove_user(&name).await.advise()?;
                return ui.report_as(&json!({ "removed": name }), || format!("Removed {name}."));
            }
            Self::List => return list(database, ui).await,
        };
        let user = database.user(&name).await.advise()?;
        ui.report_as(&json!({ "user": user, "password": made }), || {
            let places = if user.workspaces.is_empty() {
                "no workspace".into()
            } else {
                user.workspaces.join(", ")
            };
            let password =
                made.iter().map(|made| format!(" This is shown only now:\npassword: {made}"));
            format!("{name} is in {places}.{}", password.collect::<String>())
        })
    }
}

async fn list(database: &Database, ui: &mut Ui) -> anyhow::Result<()> {
    let users = database.users().await.advise()?;
    ui.report_as(&json!({ "users": users }), || {
        let rows = users.iter().map(|user| {
            let way = if user.has_password { "password" } else { "token only" };
            [user.name.clone(), way.into(), user.workspaces.join(", ")]
        });
        columns([["USER", "LOGIN", "WORKSPACES"].map(String::from)].into_iter().chain(rows))
    })
}

impl Source {
    /// The hash, and the password if it was made here.
    fn choose(&self) -> anyhow::Result<(String, Option<String>)> {
        if self.password_stdin {
            let line =
                io::stdin().lines().next().transpose().context("cannot read the password")?;
            return Ok((admin::hash_password(&line.unwrap_or_default()).advise()?, None));
        }
        let made = admin::new_password();
        Ok((admin::hash_password(&made)?, Some(made)))
    }
}

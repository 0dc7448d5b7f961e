use clap::{Subcommand, value_parser};
use interlinked_server::admin::{self, TokenOrder};
use interlinked_store::accounts::Login;
use interlinked_store::{Database, Error, Purpose};
use jiff::SignedDuration;
use serde_json::json;

use crate::advice::Advise;
use crate::ui::{Ui, columns, or_dash, time};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make a token that acts as a user, and print it once
    Create {
        /// Whom it acts as
        user: String,
        /// What it is for
        #[arg(long, value_name = "TEXT", default_value = "token")]
        label: String,
        /// Let it reach only this one of the user's workspaces
        #[arg(long, value_name = "NAME")]
        workspace: Option<String>,
        /// How many days it lasts
        #[arg(long, value_name = "COUNT", default_value_t = 365, value_parser = value_parser!(i64).range(1..=3650))]
        days: i64,
        /// Let it read /metrics, and nothing else
        #[arg(long, conflicts_with = "workspace")]
        metrics: bool,
    },
    /// List the tokens and logins in force
    List,
    /// End a token or a login at once
    Revoke {
        /// As `serve token list` shows it
        id: String,
    },
}

impl Command {
    pub async fn run(self, database: &Database, ui: &mut Ui) -> anyhow::Result<()> {
        match self {
            Self::Create { user, label, workspace, days, metrics } => {
                let order = TokenOrder {
                    user: &user,
                    label: &label,
                    workspace: workspace.as_deref(),
                    purpose: if metrics { Purpose::Metrics } else { Purpose::Access },
                    term: SignedDuration::from_hours(24 * days),
                };
                let (id, token) = admin::create_token(database, order).await.advise()?;
                ui.report_as(&json!({ "id": id, "token": token }), || token.clone())
            }
            Self::List => {
                let logins = database.logins().await.advise()?;
                ui.report_as(&json!({ "tokens": logins }), || {
                    let heading = ["ID", "USER", "FOR", "ONLY IN", "UNTIL"].map(String::from);
                    columns([heading].into_iter().chain(logins.iter().map(cells)))
                })
            }
            Self::Revoke { id } => {
                if !database.end_login(&id).await.advise()? {
                    // It may be the token itself, which is not to be printed.
                    return Err(Error::NoSuch("login", "with that id".into())).advise();
                }
                ui.report_as(&json!({ "revoked": id }), || format!("Revoked {id}."))
            }
        }
    }
}

fn cells(Login { id, user, label, workspace, expires_at, .. }: &Login) -> [String; 5] {
    [id.clone(), user.clone(), label.clone(), or_dash(workspace), time(Some(*expires_at))]
}

//! Who may use the team server, and for which workspaces. No secret comes here, only its hash.

mod clients;
mod logins;
mod users;
mod workspaces;

pub use self::clients::OauthClient;
pub use self::logins::{Bearer, Login, NewLogin, NewToken, Redeemed};
pub use self::users::User;
pub use self::workspaces::WorkspaceName;

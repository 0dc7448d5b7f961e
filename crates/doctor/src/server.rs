//! The team server and the login to it. The guard needs neither, so an outage is only a warning.

use interlinked_config::Config;
use interlinked_install::health::Check;
use interlinked_project::Project;
use interlinked_remote::{Error, Remote, Standing};

pub fn check(project: &Project, config: &Config) -> Vec<Check> {
    let remote = match Remote::of(project) {
        Ok(Some(remote)) => remote,
        Ok(None) => return Vec::new(),
        Err(error) => return vec![of_error("server", &error)],
    };
    let health = match remote.health() {
        Ok(health) => health,
        Err(error) => {
            let missing = remote.check_login().err().filter(Error::wants_login);
            let token = missing.map(|error| of_error("token", &error));
            return [of_error("server", &error)].into_iter().chain(token).collect();
        }
    };
    let server =
        Check::pass("server", format!("{} answers, release {}", remote.server(), health.version));
    let all = match remote.workspaces() {
        Ok(all) => all,
        Err(error) => return vec![server, of_error("token", &error)],
    };
    let who = all.user.as_ref().map(|user| format!("logged in as {user}"));
    let token = Check::pass("token", who.unwrap_or("the server asks for none".into()));
    let workspace = match remote.workspace_among(&all) {
        Some(workspace) => {
            let repository = remote.scope.repository.as_deref().unwrap_or_default();
            Check::pass("workspace", format!("{}, as the repository {repository}", workspace.name))
        }
        None => Check::fail(
            "workspace",
            "none of yours is chosen",
            "choose one with `interlinked workspace switch`",
        ),
    };
    let faults = config.syncs().then(|| unseen_faults(project, &remote));
    [server, token, workspace].into_iter().chain(faults.into_iter().flatten()).collect()
}

/// What went wrong in the daemon, which tells nobody.
fn unseen_faults(project: &Project, remote: &Remote) -> impl Iterator<Item = Check> {
    let Standing { fault, refused } = Standing::of(project);
    let exchange = fault.map(|fault| {
        let message = format!("the last exchange of reservations and mail failed: {fault}");
        Check::warn("team", message, "interlinked reservations list")
    });
    let names = refused.into_iter().map(|name| {
        let message =
            format!("{name} is another person's agent on the server, and gets no mail here");
        Check::warn("team", message, "start that session with another INTERLINKED_AGENT_NAME")
    });
    let sync = match remote.sync_fault() {
        Ok(fault) => fault.map(|it| {
            Check::warn("sync", format!("the last one failed: {it}"), "interlinked sync")
        }),
        Err(error) => Some(of_error("sync", &error)),
    };
    exchange.into_iter().chain(names).chain(sync)
}

fn of_error(name: &'static str, error: &Error) -> Check {
    let check = if error.is_passing() { Check::warn } else { Check::fail };
    check(name, error.to_string(), error.next_step().to_owned())
}

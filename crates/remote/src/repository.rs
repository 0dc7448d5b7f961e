//! The names by which a server tells repositories, and their checkouts, apart.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_project::git::Repository;
use interlinked_protocol::Scope;
use interlinked_store::check_label;
use url::Url;

use crate::key;

/// How many clones of clones on this machine are followed to their source.
const MAX_HOPS: usize = 8;

pub fn scope(project: &Project, config: &Config) -> Scope {
    let top = project.top();
    let name = config.text("repository").map(String::from);
    let name = name.or_else(|| name_of(project.repository.as_ref()?, MAX_HOPS));
    let name = name.or_else(|| Some(top.file_name()?.to_string_lossy().into_owned()));
    let fits = |name: &str| check_label("repository", Some(name)).is_ok();

    let machine = rustix::system::uname().nodename().to_string_lossy().into_owned();

    Scope {
        workspace: config.text("workspace_id").map(Into::into),
        repository: name.map(|name| if fits(&name) { name } else { key(name) }),
        checkout: Some(checkout(top, &machine)),
        machine: Some(machine).filter(|name| !name.is_empty()),
    }
}

/// A host's name serves only where the file system does not say when the folder was made: a
/// laptop's changes with its network, and machines from one image may share theirs.
fn checkout(top: &Path, host: &str) -> String {
    let machine_id = fs::read_to_string("/etc/machine-id").unwrap_or_default();
    let made = top.metadata().and_then(|folder| folder.created()).ok();
    let made = made.and_then(|at| at.duration_since(UNIX_EPOCH).ok()).filter(|at| !at.is_zero());
    let mark = made.map_or(host.into(), |at| at.as_nanos().to_string());
    key(format!("{mark}\0{machine_id}\0{}", top.display()))
}

/// Where it was cloned from, which a shallow clone knows too. With no remote, its first commit.
fn name_of(repository: &Repository, hops: usize) -> Option<String> {
    let first_line = |text: String| text.lines().next().map(String::from);
    let url_of = |remote: &str| repository.line(["remote", "get-url", "--", remote]);
    let url = url_of("origin").or_else(|| url_of(&first_line(repository.line(["remote"])?)?));
    let Some(url) = url else {
        return repository.line(["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]);
    };
    hosted(&url).or_else(|| {
        let path = Url::parse(&url).ok().and_then(|url| url.to_file_path().ok());
        let path = repository.top.join(path.unwrap_or_else(|| url.into()));
        let path = path.canonicalize().unwrap_or(path);
        let top = path.parent().filter(|_| path.ends_with(".git")).unwrap_or(&path);
        let source = Repository::at(top).and_then(|it| name_of(&it, hops.checked_sub(1)?));
        source.or_else(|| Some(path.to_string_lossy().into_owned()))
    })
}

/// Host and path, without what differs between the ways to reach them, or any password.
fn hosted(remote: &str) -> Option<String> {
    let (host, path) = if remote.contains("://") {
        let url = Url::parse(remote).ok().filter(|url| url.scheme() != "file")?;
        (url.host_str()?.to_owned(), url.path().to_owned())
    } else {
        let (login, path) = remote.split_once(':').filter(|(login, _)| !login.contains('/'))?;
        (login.rsplit('@').next()?.to_owned(), path.to_owned())
    };
    let path = path.trim_matches('/');
    let host = host.strip_prefix("ssh.").unwrap_or(&host);
    Some(format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)).to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkout_is_its_folder_whatever_the_host_is_called() {
        let home = tempfile::tempdir().unwrap();
        let top = &home.path().join("shop");
        fs::create_dir(top).unwrap();
        let has_births = top.metadata().unwrap().created().is_ok();
        let first = checkout(top, "at-home");
        fs::write(top.join("new"), "").unwrap();
        assert_eq!(checkout(top, "at-work") == first, has_births);

        fs::remove_dir_all(top).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(20));
        fs::create_dir(top).unwrap();
        assert_eq!(checkout(top, "at-home") != first, has_births);
    }

    #[test]
    fn every_way_to_reach_a_repository_gives_one_name() {
        for remote in [
            "git@git.example:Shop/App.git",
            "git.example:/shop/app",
            "ssh://git@ssh.git.example:443/shop/app.git",
            "https://ada:made-up@GIT.example/shop/app/",
        ] {
            assert_eq!(hosted(remote).as_deref(), Some("git.example/shop/app"), "{remote}");
        }
        for path in ["../app", "/srv/a:b", "file:///srv/app.git"] {
            assert_eq!(hosted(path), None, "{path}");
        }
    }
}

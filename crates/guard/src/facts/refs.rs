//! What git's refs hold.

use std::path::PathBuf;

use interlinked_project::git::Repository;

/// How many commits only this branch holds. Our own checkpoints do not count as holding them.
pub fn commits_only_on(repository: &Repository, branch: &str) -> usize {
    let (name, others) = (format!("refs/heads/{branch}"), format!("--exclude={branch}"));
    let args = [
        "rev-list",
        "--count",
        "--ignore-missing",
        &name,
        "--not",
        &others,
        "--branches",
        "--remotes",
        "--tags",
        "--",
    ];
    // Unknown is not clean.
    repository.line(args).and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// The branches with commits that no remote or tag has and that HEAD does not reach.
pub fn has_unpushed_branch(repository: &Repository) -> bool {
    let args = [
        "rev-list",
        "-1",
        "--ignore-missing",
        "--branches",
        "--not",
        "--remotes",
        "--tags",
        "HEAD",
        "--",
    ];
    repository.line(args).is_some()
}

/// Each stash entry's message, the newest first.
pub fn stashes(repository: &Repository) -> Vec<String> {
    let listed = repository.line(["stash", "list", "--format=%gs"]).unwrap_or_default();
    listed.lines().map(Into::into).collect()
}

pub fn is_revision(repository: &Repository, name: &str) -> bool {
    repository
        .line([
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ])
        .is_some()
}

/// Those of `files` that `revision` has too.
pub fn files_in(repository: &Repository, revision: &str, files: &[PathBuf]) -> Vec<PathBuf> {
    const MAX_ASKED: usize = 1000;
    let mut command = repository.command();
    command.args([
        "--literal-pathspecs",
        "ls-tree",
        "-rz",
        "--name-only",
        "--end-of-options",
        revision,
    ]);
    command.args(files.iter().take(MAX_ASKED));
    let listed = interlinked_project::git::output(command).unwrap_or_default();
    let names = String::from_utf8_lossy(&listed).into_owned();
    names.split_terminator('\0').map(|name| repository.top.join(name)).collect()
}

/// `main` and `master` always count, since a remote's HEAD is often not recorded.
pub fn is_default_branch(repository: &Repository, branch: &str) -> bool {
    let remotes = std::fs::read_dir(repository.common_dir().join("refs/remotes"));
    let mut heads = remotes
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|remote| std::fs::read_to_string(remote.path().join("HEAD")).ok());
    matches!(branch, "main" | "master")
        || heads.any(|head| head.trim().splitn(4, '/').nth(3) == Some(branch))
}

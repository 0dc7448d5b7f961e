//! Git commands that change stashes, branches, remotes or the reflog.

use interlinked_model::{GitAction, Hazard};

use super::Git;
use crate::holes::{self, Origin};

pub fn stash(git: &mut Git) {
    let operands = git.options.operands.clone();
    let paths = match (git.options.before_dashes, &operands[..]) {
        (Some(0), paths) | (_, ["push", paths @ ..]) => paths,
        (_, [] | ["save", ..]) => &[],
        (_, ["clear"]) => return git.act(GitAction::DropStash { entry: None }),
        (_, ["drop"]) => return git.act(GitAction::DropStash { entry: Some(0) }),
        (_, ["drop", entry]) => return git.act(GitAction::DropStash { entry: position(entry) }),
        (_, [verb @ ("pop" | "apply"), entry @ ..] | [verb @ "branch", _, entry @ ..]) => {
            git.act(GitAction::Unsave);
            if let Some(entry) = entry.first().map_or(Some(0), |entry| position(entry)) {
                git.act(GitAction::ApplyStash { entry });
                if *verb != "apply" {
                    git.act(GitAction::DropStash { entry: Some(entry) });
                }
            }
            return;
        }
        _ => return,
    };
    if !git.has("-p --patch -S --staged") {
        let (paths, ignored) = (git.pathspecs(paths), git.has("-a --all"));
        git.act(GitAction::Stash {
            paths,
            untracked: ignored || git.has("-u --include-untracked"),
            ignored,
        });
    }
}

pub fn rebase(git: &mut Git) {
    if !git.has("--continue --quit --edit-todo --show-current-patch") {
        git.act(GitAction::Rebase);
    }
}

pub fn merge(git: &mut Git) {
    if git.has("-r --rebase --autostash") && git.options.value("--rebase") != Some("false") {
        git.act(GitAction::Rebase);
    }
}

fn position(entry: &str) -> Option<usize> {
    entry.trim_start_matches("stash@{").trim_end_matches('}').parse().ok()
}

/// `-d` and `-m` refuse to lose commits unless they are forced.
pub fn branch(git: &mut Git) {
    let operands = git.options.operands.clone();
    let deletes = git.has("-D -d --delete");
    let names = match &operands[..] {
        _ if git.has("-r --remotes") || !git.has("-D -M -C -f --force") => return,
        names if deletes => names,
        [.., last] if git.has("-m -M --move -c -C --copy") => std::slice::from_ref(last),
        names => names.get(..1).unwrap_or_default(),
    };
    for name in names.iter().flat_map(|name| git.shell.choices(name)).collect::<Vec<_>>() {
        if git.shell.has_origin(&name, &Origin::Merged) {
            continue;
        }
        git.act(GitAction::DropBranch {
            name: holes::is_known(&name).then(|| holes::plain(&name)),
            deletes,
        });
    }
}

pub fn update_ref(git: &mut Git) {
    let Some(name) = git.options.operands.first().map(|name| holes::plain(name)) else { return };
    let deletes = git.has("-d");
    if name.starts_with("refs/interlinked") {
        git.hazard(Hazard::WeakenGuard);
    } else if name == "refs/stash" {
        git.act(GitAction::DropStash { entry: None });
    } else if let Some(branch) = name.strip_prefix("refs/heads/") {
        git.act(GitAction::DropBranch {
            name: holes::is_known(branch).then(|| branch.into()),
            deletes,
        });
    } else if deletes && (name == "HEAD" || !holes::is_known(&name)) {
        git.act(GitAction::DropBranch { name: None, deletes });
    }
}

pub fn push(git: &mut Git) {
    let refspecs = git.options.operands.get(1..).unwrap_or_default().to_vec();
    let deletes = |refspec: &&str| {
        refspec.trim_start_matches('+').strip_prefix(':').is_some_and(|to| !to.is_empty())
    };
    if git.has("-n --dry-run") {
        return;
    }
    let is_forced = git.has("-f --force --mirror")
        || refspecs.iter().any(|refspec| refspec.starts_with('+'))
        || git.has("--force-with-lease") && git.has("--all --branches");
    if git.has("-d --delete --prune") || refspecs.iter().any(deletes) {
        git.hazard(Hazard::DeleteRemoteRef);
    } else if is_forced {
        git.hazard(Hazard::ForcePush);
    } else if git.has("--force-with-lease") {
        let destination = |refspec: &&str| {
            let name =
                refspec.rsplit(':').next().unwrap_or(refspec).trim_start_matches("refs/heads/");
            if holes::is_known(name) { holes::plain(name) } else { "HEAD".into() }
        };
        git.act(GitAction::PushWithLease { branches: refspecs.iter().map(destination).collect() });
    }
}

pub fn reflog(git: &mut Git) {
    if matches!(git.options.operands[..], ["expire" | "delete" | "drop", ..])
        && !git.has("-n --dry-run")
    {
        git.hazard(Hazard::ExpireReflog);
    }
}

/// A plain `git gc` keeps unreachable commits for two weeks, and `git prune` keeps none.
pub fn prune(git: &mut Git) {
    let at_once = match git.call.args.contains(&"gc") {
        true => matches!(git.options.value("--prune"), Some("now" | "all")),
        false => {
            !git.has("-n --dry-run")
                && git.options.value("--expire").is_none_or(|when| when == "now")
        }
    };
    if at_once {
        git.hazard(Hazard::ExpireReflog);
    }
}

pub fn filter(git: &mut Git) {
    if !git.has("--dry-run --analyze --version") {
        git.hazard(Hazard::FilterHistory);
    }
}

pub fn lfs(git: &mut Git) {
    let migrates = matches!(git.options.operands[..], ["migrate", "import" | "export", ..]);
    if migrates && !git.has("--no-rewrite") {
        git.hazard(Hazard::FilterHistory);
    }
}

//! Git commands that change the work tree or the index.

use std::path::Path;

use interlinked_model::{GitAction, Hazard, Placement, Target, TransferKind};

use super::Git;
use crate::holes::{self, Hole, Origin};
use crate::programs::{run_nested, transfers};

pub fn add(git: &mut Git) {
    let operands = git.options.operands.clone();
    if git.has("-n --dry-run") || operands.is_empty() && !git.has("-A --all -u --update") {
        return;
    }
    // `git status` and its like list everyone's changes.
    let lists_changes =
        |hole: &Hole| matches!(hole.origin, Origin::Names(Target::Unknown { within: None, .. }));
    if operands.iter().any(|operand| git.shell.holes.within(operand).any(lists_changes)) {
        git.act(GitAction::Gather { paths: Vec::new(), untracked: !git.has("-u --update") });
    }
    // What a substitution lists is seldom a secret, and taking it for everything would say it is.
    let named: Vec<_> =
        operands.iter().copied().filter(|operand| holes::is_known(operand)).collect();
    if named.is_empty() == operands.is_empty() {
        let paths = git.pathspecs(&named);
        git.act(GitAction::Stage {
            paths,
            untracked: !git.has("-u --update"),
            ignored: git.has("-f --force"),
        });
    }
}

pub fn update_index(git: &mut Git) {
    if git.has("--add") && !git.options.operands.is_empty() {
        let paths = git.pathspecs(&git.options.operands.clone());
        git.act(GitAction::Stage { paths, untracked: true, ignored: true });
    }
}

pub fn commit(git: &mut Git) {
    let mut operands = git.options.operands.clone();
    if git.has("--dry-run") {
        return;
    } else if operands.is_empty() {
        return git.act(GitAction::Commit { all: git.has("-a --all") });
    }
    // One that is not known may be a flag.
    operands.retain(|operand| holes::is_known(operand));
    if !operands.is_empty() || git.has("-a --all") {
        let paths = git.pathspecs(&operands);
        git.act(GitAction::Gather { paths, untracked: false });
    }
}

pub fn checkout(git: &mut Git) {
    let operands = git.options.operands.clone();
    let (revision, paths) = match (git.options.before_dashes, &operands[..]) {
        _ if git.has("-p --patch") => return,
        _ if git.has("-b -B --orphan") => {
            return move_head(git, git.options.value("-B"), "-b -B --orphan");
        }
        (Some(count), _) => operands.split_at(count),
        (None, [_, _, ..]) if !git.has("--ours --theirs") => operands.split_at(1),
        (None, _) => (&[][..], &operands[..]),
    };
    if git.has("--ours --theirs -2 -3") {
        return pick_side(git, paths);
    }
    match (git.options.before_dashes, revision, paths) {
        (_, _, []) if !git.has("--pathspec-from-file") => move_head(git, None, ""),
        (None, [], [name]) => {
            git.shell.choices(name).iter().for_each(|name| checkout_one(git, name));
        }
        _ => {
            // Without `--`, the first of several operands may be a path too.
            let paths =
                git.pathspecs(if git.options.before_dashes.is_some() { paths } else { &operands });
            git.act(GitAction::Discard { paths, staged: !revision.is_empty() });
        }
    }
}

/// One operand may be a branch or a path. One that is not known is taken for a branch, unless it
/// came from a list of files.
fn checkout_one(git: &mut Git, name: &str) {
    let lists_files = |hole: &Hole| matches!(hole.origin, Origin::Names(_));
    let is_path = holes::has_wildcard(name)
        || name.contains('*')
        || git.shell.around.exists(Path::new(&git.shell.absolute(name)));
    let paths = git.pathspecs(&[name]);
    if git.shell.holes.within(name).any(lists_files) {
        git.act(GitAction::Discard { paths, staged: false });
    } else if name.starts_with(holes::is_hole) || git.has("-f --force") && !is_path {
        move_head(git, None, "");
    } else {
        git.act(GitAction::Checkout { name: holes::loose_pattern(name), paths });
    }
}

/// Both sides of a conflict are in git, but any other file that is named goes back to the index.
fn pick_side(git: &mut Git, operands: &[&str]) {
    if operands.iter().all(|operand| holes::is_known(operand)) {
        let paths = git.pathspecs(operands);
        git.act(GitAction::PickSide { paths });
    }
}

pub fn switch(git: &mut Git) {
    move_head(
        git,
        git.options.value("-C --force-create"),
        "-c -C --create --force-create --orphan",
    );
}

/// Switching branch, which may reset the branch `resets`, or make one with the options `creates`.
fn move_head(git: &mut Git, resets: Option<&str>, creates: &str) {
    let start = git.options.operands.first().copied();
    if let Some(name) = resets {
        git.act(GitAction::DropBranch { name: Some(holes::plain(name)), deletes: false });
    }
    if git.has("-f --force --discard-changes") {
        discard_all(git, start);
    }
    if let Some(branch) = git.options.value(creates).or(start) {
        git.act(GitAction::Switch { branch: holes::plain(branch) });
    }
}

fn discard_all(git: &mut Git, revision: Option<&str>) {
    git.act(GitAction::Discard { paths: Vec::new(), staged: true });
    if let Some(revision) = revision.filter(|name| *name != "HEAD" && holes::is_known(name)) {
        git.act(GitAction::Displace { revision: holes::plain(revision) });
    }
}

pub fn restore(git: &mut Git) {
    let operands = git.options.operands.clone();
    let staged = git.has("-S --staged");
    if git.has("-p --patch") || operands.is_empty() && !git.has("--pathspec-from-file") {
        return;
    }
    if git.has("--ours --theirs") {
        return pick_side(git, &operands);
    }
    if staged && !git.has("-W --worktree") {
        return git.act(GitAction::Unstage);
    }
    let paths = git.pathspecs(&operands);
    git.act(GitAction::Discard { paths, staged });
}

pub fn reset(git: &mut Git) {
    let revision = git.options.operands.first().copied();
    if git.has("--hard") && !git.has("--soft --mixed --keep") {
        discard_all(git, revision);
    } else {
        git.act(GitAction::Unstage);
        git.act(GitAction::Unsave);
    }
}

pub fn read_tree(git: &mut Git) {
    if git.has("--reset") && git.has("-u") {
        discard_all(git, git.options.operands.first().copied());
    }
}

pub fn checkout_index(git: &mut Git) {
    if git.has("-f --force") && !git.has("--prefix") {
        let paths = git.pathspecs(&git.options.operands.clone());
        git.act(GitAction::Discard { paths, staged: false });
    }
}

/// `-f` is not required, since `clean.requireForce` may be off.
pub fn clean(git: &mut Git) {
    if git.has("-n --dry-run -i --interactive") {
        return;
    }
    let mut paths = git.pathspecs(&git.options.operands.clone());
    let folders = git.has("-d") || !paths.is_empty();
    paths.extend(paths.is_empty().then(|| ".".into()));
    let keep = git.options.values("-e --exclude").into_iter().map(holes::plain).collect();
    git.act(GitAction::Clean {
        paths,
        folders,
        untracked: !git.has("-X"),
        ignored: git.has("-x -X"),
        keep,
    });
}

/// Without `-f` it refuses to remove a changed file.
pub fn remove(git: &mut Git) {
    if !git.has("--cached -n --dry-run") {
        let paths = git.pathspecs(&git.options.operands.clone());
        git.act(GitAction::Remove { paths, forced: git.has("-f --force") });
    }
}

pub fn rename(git: &mut Git) {
    let operands = git.options.operands.clone();
    let Some((to, sources)) = operands.split_last().filter(|_| !git.has("-n --dry-run")) else {
        return;
    };
    for from in sources {
        transfers::transfer(
            git.shell,
            TransferKind::Move,
            (from, to),
            Placement::Auto,
            git.options.has("-f --force"),
        );
    }
}

/// `git diff | git apply -R` is a discard by other means.
pub fn apply(git: &mut Git) {
    let patch = git.call.input(git.shell, &git.options.operands);
    let is_piped =
        git.options.operands.iter().all(|file| file.starts_with("/dev/") || *file == "-");
    if git.has("-R --reverse")
        && !git.has("--check --cached")
        && is_piped
        && git.shell.has_origin(&patch, &Origin::Patch)
    {
        discard_all(git, None);
    }
}

pub fn worktree(git: &mut Git) {
    match git.options.operands[..] {
        ["add", ..] => git.hazard(Hazard::AddWorktree),
        ["remove", dir] if git.has("-f --force") => {
            let dir = git.shell.absolute(dir);
            git.shell.variables.set("PWD", dir);
            git.act(GitAction::RemoveWorktree);
        }
        _ => {}
    }
}

pub fn submodule(git: &mut Git) {
    let after = git.call.args.iter().skip_while(|arg| **arg != "foreach").skip(1);
    let command: Vec<_> = after.skip_while(|arg| arg.starts_with('-')).copied().collect();
    match git.options.operands.first() {
        Some(&"deinit" | &"update") if git.has("-f --force") => {
            git.act(GitAction::DiscardSubmodules)
        }
        Some(&"foreach") => {
            let dir = git.shell.hole(&["each submodule"], Origin::Unknown);
            git.shell.variables.set("PWD", dir);
            run_nested(git.shell, &["sh", "-c", &command.join(" ")], "");
        }
        _ => {}
    }
}

//! Rules about git.

use interlinked_model::Verdict::{Ask, Deny};

use super::Rule;

pub static DISCARD: Rule = Rule {
    id: "git.discard",
    verdict: Ask,
    summary: "Discarding uncommitted changes",
    risk: "This would discard uncommitted changes in {}",
    instead: "Keep them with `git stash` first.",
    replaces: "git-reset-hard git-checkout-dot git-restore-dot git-restore-worktree git-discard-file",
    stops: "git reset --hard
        git checkout -- src
        git restore '*.ts'
        git diff | git apply -R",
    passes: "git restore legacy
        git restore --staged .
        git stash && git reset --hard
        git commit -am wip && git checkout -f main",
};

pub static CLEAN: Rule = Rule {
    id: "git.clean",
    verdict: Ask,
    summary: "Cleaning away files that git does not hold",
    risk: "This would delete files that git does not hold: {}",
    instead: "Keep them with `git stash -u`, or name the paths.",
    replaces: "git-clean-f",
    stops: "git clean -fd
        git clean -fX data",
    passes: "git clean -nd
        git clean -fdx dist
        git stash -u && git clean -fd",
};

pub static DROP_STASH: Rule = Rule {
    id: "git.drop-stash",
    verdict: Ask,
    summary: "Dropping a stash entry",
    risk: "This would drop {}",
    instead: "Leave it, or take it back with `git stash pop`.",
    replaces: "git-stash-destroy git-stash-drop-or-clear",
    stops: "git stash drop
        git stash clear",
    passes: "git stash pop
        git stash drop stash@{7}",
};

pub static DROP_BRANCH: Rule = Rule {
    id: "git.drop-branch",
    verdict: Ask,
    summary: "Deleting or resetting a branch whose commits are nowhere else",
    risk: "This would lose commits that are only on {}",
    instead: "Push it first; `git branch -d topic` is always safe.",
    replaces: "git-branch-D",
    stops: "git branch -D wip/unpushed
        git checkout -B wip/unpushed main",
    passes: "git branch -D merged-topic
        git branch -d wip/unpushed",
};

pub static FORCE_PUSH: Rule = Rule {
    id: "git.force-push",
    verdict: Ask,
    summary: "Pushing by force or mirror, or with a lease onto the default branch",
    risk: "This would overwrite history on the remote ({})",
    instead: "On a topic branch, use `git push --force-with-lease`.",
    replaces: "git-force-push git-force-push-requires-inspection",
    stops: "git push -uf origin feat/login
        git push --mirror
        git push --force-with-lease origin HEAD:main",
    passes: "git push --force-with-lease
        git push -n --force",
};

pub static DELETE_REMOTE: Rule = Rule {
    id: "git.delete-remote",
    verdict: Ask,
    summary: "Deleting a branch or tag on a remote",
    risk: "This would delete from the remote ({})",
    instead: "After a merge, `gh pr merge --delete-branch` tidies up.",
    replaces: "",
    stops: "git push origin :feat/login
        git push -d origin v1",
    passes: "git push origin HEAD:feat/login
        git branch -dr origin/feat/login",
};

pub static FILTER_HISTORY: Rule = Rule {
    id: "git.filter-history",
    verdict: Ask,
    summary: "Filtering history",
    risk: "This would rewrite every commit ({})",
    instead: "Undo a change with `git revert HEAD`.",
    replaces: "git-filter-branch",
    stops: "git filter-branch --index-filter true
        git filter-repo --path src",
    passes: "git rebase -i main
        git commit --amend",
};

pub static REFLOG: Rule = Rule {
    id: "git.reflog",
    verdict: Ask,
    summary: "Expiring the reflog, or pruning what only it would bring back",
    risk: "This would destroy the means to undo git commands ({})",
    instead: "A plain `git gc` keeps recent history.",
    replaces: "",
    stops: "git reflog expire --expire=now --all
        git gc --prune=now",
    passes: "git reflog -5
        git gc --aggressive",
};

pub static GIT_INTERNALS: Rule = Rule {
    id: "git.internals",
    verdict: Ask,
    summary: "Changing git's own files, a lock aside",
    risk: "This would change git's own files: {}",
    instead: "Use a git command, such as `git config core.autocrlf input`.",
    replaces: "",
    stops: "rm -rf .git/objects
        echo x > .git/HEAD",
    passes: "rm -f .git/index.lock
        echo scratch >> .git/info/exclude",
};

pub static WORKTREE: Rule = Rule {
    id: "git.worktree",
    verdict: Deny,
    summary: "Adding a worktree, where work is easily forgotten and lost",
    risk: "Worktrees are switched off in this project ({})",
    instead: "Work on a branch with `git switch -c topic`. The person can lift this rule.",
    replaces: "git-worktree-add",
    stops: "git worktree add ../topic",
    passes: "git worktree list
        git worktree prune",
};

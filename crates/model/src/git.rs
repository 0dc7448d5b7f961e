/// What a git command does, where the repository decides whether that loses anything.
#[derive(Debug, Clone, PartialEq)]
pub enum GitAction {
    /// Puts tracked files back to the index, or with `staged`, to a commit.
    Discard {
        paths: Pathspecs,
        staged: bool,
    },
    /// `git checkout <name>`, which discards a path of that name unless a revision has it.
    Checkout {
        name: String,
        paths: Pathspecs,
    },
    /// `--ours` or `--theirs`, which discards changes to those of the paths that have no conflict.
    PickSide {
        paths: Pathspecs,
    },
    /// Overwrites untracked files that are in the way of this revision's.
    Displace {
        revision: String,
    },
    Clean {
        paths: Pathspecs,
        folders: bool,
        untracked: bool,
        ignored: bool,
        keep: Vec<String>,
    },
    Stage {
        paths: Pathspecs,
        untracked: bool,
        ignored: bool,
    },
    /// Stages or commits changes among these paths, with no telling which are saved afterwards.
    Gather {
        paths: Pathspecs,
        untracked: bool,
    },
    /// Takes changes out of the index, so that the work tree has their only copy.
    Unstage,
    /// `git rm`, which spares changed files unless it is `forced`.
    Remove {
        paths: Pathspecs,
        forced: bool,
    },
    /// Deletes this linked worktree with all that is in it.
    RemoveWorktree,
    /// Records what is staged, or with `all`, every tracked change.
    Commit {
        all: bool,
    },
    Stash {
        paths: Pathspecs,
        untracked: bool,
        ignored: bool,
    },
    /// Brings changes back into the work tree, from a stash entry or by undoing a commit.
    Unsave,
    ApplyStash {
        entry: usize,
    },
    /// Drops one stash entry, or all of them.
    DropStash {
        entry: Option<usize>,
    },
    Switch {
        branch: String,
    },
    /// Rebuilds the branch under the work tree, or sets its changes aside for a merge.
    Rebase,
    /// Deletes a branch or points it elsewhere. `None` when the name is not known.
    DropBranch {
        name: Option<String>,
        deletes: bool,
    },
    /// `--force-with-lease` onto these branches, or onto the current one if there are none.
    PushWithLease {
        branches: Vec<String>,
    },
    /// Drops the work trees of submodules, or their changes.
    DiscardSubmodules,
}

/// Git's pathspecs as written, relative to where it runs. None means the whole work tree.
pub type Pathspecs = Vec<String>;

//! Effects in a person's words, for `harness test`.

use std::path::Path;

use crate::{Audience, Effect, Extent, GitAction, Target, Transfer, TransferKind};

impl Effect {
    /// `display` says how to write a path.
    pub fn describe(&self, display: &dyn Fn(&Path) -> String) -> String {
        let name = |target: &Target| match target {
            Target::Path(path) => display(path),
            Target::Glob { pattern, .. } => display(pattern.as_ref()),
            Target::Unknown { shown, .. } => format!("{shown} (not known)"),
            other => other.to_string(),
        };
        match self {
            Self::Expose { target, to: Audience::Agent } => format!("show {}", name(target)),
            Self::Expose { target, to: Audience::Network } => format!("send {}", name(target)),
            Self::Expose { target, to: Audience::File(file) } => {
                format!("put {} into {}", name(target), name(file))
            }
            Self::ShowEnvironment { .. } => "show the environment".into(),
            Self::Write { target, extent: Extent::Part, .. } => format!("edit {}", name(target)),
            Self::Write { target, .. } => format!("replace {}", name(target)),
            Self::Delete { target, recursive: false } => format!("delete {}", name(target)),
            Self::Delete { target, .. } => format!("delete {} and all below it", name(target)),
            Self::Transfer(Transfer { kind, from, to, .. }) => {
                let verb = match kind {
                    TransferKind::Move => "move",
                    TransferKind::Copy => "copy",
                    TransferKind::Mirror => "mirror",
                    TransferKind::Link => "link",
                };
                format!("{verb} {} to {}", name(from), name(to))
            }
            Self::ChangeModes { target, .. } => {
                format!("change modes or owners of {}", name(target))
            }
            Self::Git { dir, action } => format!("git: {}, in {}", describe_git(action), name(dir)),
            Self::Doubt => "(from here on, earlier saves may have failed)".into(),
            Self::EraseDatabase { file, what } => format!("{what}, in {}", name(file)),
            Self::Hazard { what, .. } => what.clone(),
            Self::RunUnknown { what } => format!("run {what} (not known)"),
            Self::Unparsed { cause, .. } => format!("does not parse: {cause}"),
        }
    }
}

fn describe_git(action: &GitAction) -> String {
    use GitAction::*;
    let of = |paths: &[String]| if paths.is_empty() { "all files".into() } else { paths.join(" ") };
    match action {
        Discard { paths, .. } => format!("discard changes to {}", of(paths)),
        Checkout { name, .. } => format!("check out {name}"),
        PickSide { paths } => format!("take one side of the conflicts in {}", of(paths)),
        ApplyStash { entry } => format!("apply stash entry {entry}"),
        Displace { revision } => format!("replace untracked files that {revision} has"),
        Clean { paths, .. } => format!("clean {}", of(paths)),
        Stage { paths, .. } => format!("stage {}", of(paths)),
        Gather { paths, .. } => format!("take in changes to {}", of(paths)),
        Unstage => "unstage".into(),
        Remove { paths, .. } => format!("remove {}", of(paths)),
        RemoveWorktree => "remove the worktree".into(),
        Commit { .. } => "commit".into(),
        Stash { paths, .. } => format!("stash {}", of(paths)),
        Unsave => "bring saved changes back".into(),
        DropStash { entry: Some(entry) } => format!("drop stash entry {entry}"),
        DropStash { entry: None } => "drop every stash entry".into(),
        Rebase => "rebase".into(),
        Switch { branch } => format!("switch to {branch}"),
        DropBranch { name, .. } => {
            format!("delete or move the branch {}", name.as_deref().unwrap_or("(not known)"))
        }
        PushWithLease { .. } => "push with a lease".into(),
        DiscardSubmodules => "discard changes in submodules".into(),
    }
}

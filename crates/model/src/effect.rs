use std::path::PathBuf;

use crate::{GitAction, Replacement, Target};

/// Something that a call would do, in the order it would do it. Every tool reduces to these, so
/// one policy covers edit tools, patches, shell and MCP.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// A file's content goes somewhere. A program that only uses a file has no such effect.
    Expose {
        target: Target,
        to: Audience,
    },
    /// Prints the variables whose names contain one of `matching`, or all when it is empty.
    ShowEnvironment {
        matching: Vec<String>,
    },
    /// `text` is what the write takes out and puts in, as far as that is known.
    Write {
        target: Target,
        extent: Extent,
        text: Vec<Replacement>,
    },
    Delete {
        target: Target,
        recursive: bool,
    },
    Transfer(Transfer),
    /// Changes modes or owners.
    ChangeModes {
        target: Target,
        recursive: bool,
    },
    /// `dir` is where git runs.
    Git {
        dir: Target,
        action: GitAction,
    },
    /// What follows runs only if something before it failed, or even if that was skipped, so no
    /// earlier stash, commit or copy can be counted on.
    Doubt,
    /// Empties or drops tables in a database that is one file.
    EraseDatabase {
        file: Target,
        what: String,
    },
    /// Harm that is plain from the call alone. `what` names the act as it was written.
    Hazard {
        hazard: Hazard,
        what: String,
    },
    /// Runs code that is known only at run time.
    RunUnknown {
        what: String,
    },
    /// The command does not parse. `names` is a destructive program that appears in it.
    Unparsed {
        cause: String,
        names: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Audience {
    /// The call's output, and so the model and its provider.
    Agent,
    Network,
    File(Target),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Appends to the file or edits it, or makes it if it is missing.
    Part,
    Whole,
}

/// A move, copy or link.
#[derive(Debug, Clone, PartialEq)]
pub struct Transfer {
    pub kind: TransferKind,
    pub from: Target,
    pub to: Target,
    pub placement: Placement,
    /// Whether what is already at the destination gives way.
    pub replaces: bool,
    /// Patterns, as in a `.gitignore`, for what it leaves alone at the destination.
    pub excluded: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TransferKind {
    Move,
    Copy,
    /// A copy that also deletes from the destination what the source lacks.
    Mirror,
    Link,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Into `to` if that is a folder, else onto it.
    Auto,
    Into,
    Onto,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    WipeDisk,
    ClearCrontab,
    Shutdown,
    BroadKill,
    ForkBomb,
    RunDownload,
    ShowSecret,
    SendEnvironment,
    ForcePush,
    DeleteRemoteRef,
    FilterHistory,
    ExpireReflog,
    AddWorktree,
    EraseData,
    ResetDatabase,
    DestroyInfrastructure,
    ApplyUnreviewed,
    EditState,
    DeleteCloudResource,
    DeleteClusterResource,
    DeleteVolume,
    DestructiveTool,
    WeakenGuard,
    Rewind,
    SelfApprove,
    /// The call is past a stated limit, so it was not read to its end.
    TooLarge,
}

impl Effect {
    pub fn hazard(hazard: Hazard, what: impl Into<String>) -> Self {
        Self::Hazard { hazard, what: what.into() }
    }

    pub fn write(target: Target, extent: Extent, new: impl Into<String>) -> Self {
        Self::Write {
            target,
            extent,
            text: vec![Replacement { old: String::new(), new: new.into() }],
        }
    }

    pub fn rename(from: PathBuf, to: PathBuf) -> Self {
        Self::Transfer(Transfer {
            kind: TransferKind::Move,
            from: Target::Path(from),
            to: Target::Path(to),
            placement: Placement::Onto,
            replaces: true,
            excluded: Vec::new(),
        })
    }
}

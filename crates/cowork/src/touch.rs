//! The paths that a call names, and what it would do to each.

use std::path::{Path, PathBuf};

use interlinked_model::path::tidy;
use interlinked_model::{Effect, Extent, Placement, Target, Transfer, TransferKind};
use interlinked_project::files;

#[derive(Debug)]
pub struct Touch {
    /// For a pattern or a search, the folder that it starts in.
    pub path: PathBuf,
    pub act: Act,
    /// Whether it stands for some files below `path`, and not for that itself.
    pub is_vague: bool,
    /// `None` on a machine that the hook cannot see.
    pub exists: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Read,
    Edit,
    Replace,
    MoveAway,
    Delete,
}

pub fn touches(effects: &[Effect]) -> Vec<Touch> {
    let of = |effect: &Effect| match effect {
        Effect::Expose { target, .. } => [Touch::new(target, Act::Read), None],
        Effect::Write { target, extent: Extent::Whole, .. }
        | Effect::EraseDatabase { file: target, .. } => [Touch::new(target, Act::Replace), None],
        Effect::Write { target, .. } | Effect::ChangeModes { target, .. } => {
            [Touch::new(target, Act::Edit), None]
        }
        Effect::Delete { target, .. } => [Touch::new(target, Act::Delete), None],
        Effect::Transfer(transfer) => of_transfer(transfer),
        _ => [None, None],
    };
    effects.iter().flat_map(of).flatten().collect()
}

/// Each argument as a path, since the guard knows what only some programs open.
pub fn arguments(commands: &[Vec<String>], start: &Path) -> Vec<Touch> {
    let (mut folder, mut all) = (start.to_owned(), Vec::new());
    for (program, words) in commands.iter().filter_map(|argv| argv.split_first()) {
        match (&**program, words.last()) {
            ("cd" | "pushd", Some(name)) => folder.push(name),
            ("echo" | "printf", _) => {}
            _ => all.extend(words.iter().map(|word| {
                let value = word.split_once('=').map_or(&**word, |(_, value)| value);
                let path = files::resolve(&tidy(&folder.join(value)));
                Touch { path, act: Act::Read, is_vague: false, exists: None }
            })),
        }
    }
    all
}

fn of_transfer(Transfer { kind, from, to, placement, .. }: &Transfer) -> [Option<Touch>; 2] {
    let from =
        Touch::new(from, if *kind == TransferKind::Move { Act::MoveAway } else { Act::Read });
    let name = from.as_ref().filter(|it| !it.is_vague).and_then(|it| it.path.file_name());
    let to = match (to, name) {
        (Target::Path(folder), Some(name)) if *placement != Placement::Onto && folder.is_dir() => {
            Touch::new(&Target::Path(folder.join(name)), Act::Replace)
        }
        (Target::Remote { path, place }, Some(name))
            if *placement == Placement::Into || path.ends_with('/') =>
        {
            let path = Path::new(path).join(name).to_string_lossy().into();
            Touch::new(&Target::Remote { path, place: place.clone() }, Act::Replace)
        }
        _ => Touch::new(to, Act::Replace),
    };
    [from, to]
}

impl Touch {
    fn new(target: &Target, act: Act) -> Option<Self> {
        let (written, is_here) = match target {
            Target::Path(path) => {
                let exists = Some(path.symlink_metadata().is_ok());
                return Some(Self { path: files::resolve(path), act, is_vague: false, exists });
            }
            Target::Found(search) => return Self::among(&search.root, act),
            Target::Unknown { within, .. } => return Self::among(within.as_deref()?, act),
            Target::Glob { pattern, .. } => (Path::new(pattern), true),
            Target::Remote { path, .. } => (Path::new(path), false),
        };
        let is_wild = |name: &std::ffi::OsStr| name.to_string_lossy().contains(['*', '?', '[']);
        let start: PathBuf = written.iter().take_while(|name| !is_wild(name)).collect();
        Some(Self {
            is_vague: written.iter().any(is_wild),
            exists: is_here.then(|| start.exists()),
            path: if is_here { files::resolve(&start) } else { tidy(&start) },
            act,
        })
    }

    fn among(target: &Target, act: Act) -> Option<Self> {
        Some(Self { is_vague: true, ..Self::new(target, act)? })
    }

    pub fn removes(&self) -> bool {
        matches!(self.act, Act::MoveAway | Act::Delete)
    }

    /// Whether it may change files that it does not name.
    pub fn is_sweeping(&self) -> bool {
        let may_be_folder = self.exists.is_none() && self.removes() || self.path.is_dir();
        self.act != Act::Read && (self.is_vague || may_be_folder)
    }

    /// Whether it lands on `place` or below, or takes a folder that holds that.
    pub fn reaches(&self, place: &Path) -> bool {
        let takes_folder = self.removes() && !self.is_vague;
        [place.into(), files::resolve(place)].iter().any(|place: &PathBuf| {
            self.path.starts_with(place) || takes_folder && place.starts_with(&self.path)
        })
    }
}

//! What a call says that its files will hold. A file that turns out so was changed by that call
//! alone, even if the client never reports the call's end.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use interlinked_model::{Effect, Extent, Replacement, Target, Transfer, TransferKind};
use serde::{Deserialize, Serialize};

use crate::state::{Digest, Sight};

/// Each replacement searches the whole file.
const MAX_REPLACEMENTS: usize = 64;

/// A content apart from its white space, since clients convert line ends and add a last one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gist {
    Absent,
    /// The call spells out all of it.
    Written(Digest),
    Edited(Digest),
}

enum Forecast {
    Absent,
    Text { text: String, is_written: bool },
    Unknown,
}

impl Gist {
    pub fn describes(&self, sight: &Sight) -> bool {
        match self {
            Self::Absent => sight.state.is_none(),
            Self::Written(digest) | Self::Edited(digest) => {
                sight.bytes.clone().is_some_and(|bytes| visible(bytes) == *digest)
            }
        }
    }
}

fn visible(mut bytes: Vec<u8>) -> Digest {
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    Digest::of(&bytes)
}

/// Plays `effects` on the files in `before`, and returns those whose outcome is known.
pub fn forecast(effects: &[Effect], before: &BTreeMap<PathBuf, Sight>) -> BTreeMap<PathBuf, Gist> {
    let mut after = BTreeMap::<PathBuf, Forecast>::new();
    let find = |target: &Target| match target {
        Target::Path(path) if before.contains_key(path) => Some(path.clone()),
        Target::Path(path) => Some(resolve(path)).filter(|path| before.contains_key(path)),
        _ => None,
    };
    let take = |after: &mut BTreeMap<_, _>, path: &PathBuf| {
        after.insert(path.clone(), Forecast::Absent).unwrap_or_else(|| Forecast::of(&before[path]))
    };
    for effect in effects {
        match effect {
            Effect::Write { target, extent, text } => {
                let Some(path) = find(target) else { continue };
                let old = take(&mut after, &path);
                let start = if *extent == Extent::Whole { Forecast::Absent } else { old };
                after.insert(path, start.edited(text).unwrap_or(Forecast::Unknown));
            }
            Effect::Delete { target, .. } => after.extend(find(target).zip(Some(Forecast::Absent))),
            Effect::Transfer(Transfer { kind, from, to, .. }) => {
                let from = find(from).filter(|_| *kind == TransferKind::Move);
                let moved = from.map_or(Forecast::Unknown, |from| take(&mut after, &from));
                after.extend(find(to).zip(Some(moved)));
            }
            _ => {}
        }
    }
    let gist = |(path, forecast)| match forecast {
        Forecast::Absent => Some((path, Gist::Absent)),
        Forecast::Text { text, is_written: true } => {
            Some((path, Gist::Written(visible(text.into()))))
        }
        Forecast::Text { text, .. } => Some((path, Gist::Edited(visible(text.into())))),
        Forecast::Unknown => None,
    };
    after.into_iter().filter_map(gist).collect()
}

/// `path` without symlinks or `..`, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    let through = |dir: &Path| {
        let mut resolved = dir.canonicalize().ok()?;
        resolved.extend(path.strip_prefix(dir).ok()?);
        Some(resolved)
    };
    path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned())
}

impl Forecast {
    fn of(sight: &Sight) -> Self {
        match sight.bytes.as_deref().map(str::from_utf8) {
            _ if sight.state.is_none() => Self::Absent,
            Some(Ok(text)) => Self::Text { text: text.replace("\r\n", "\n"), is_written: false },
            _ => Self::Unknown,
        }
    }

    /// `None` unless each replacement has exactly one place to go.
    fn edited(self, replacements: &[Replacement]) -> Option<Self> {
        let (mut text, is_written) = match self {
            _ if !(1..=MAX_REPLACEMENTS).contains(&replacements.len()) => return None,
            Self::Absent => (String::new(), true),
            Self::Text { text, is_written } => (text, is_written),
            Self::Unknown => return None,
        };
        for Replacement { old, new } in replacements {
            let at = text.find(old).filter(|&first| Some(first) == text.rfind(old))?;
            text.replace_range(at..at + old.len(), new);
        }
        Some(Self::Text { text, is_written })
    }
}

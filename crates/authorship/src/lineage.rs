//! Whose a file is.
//!
//! A hook cannot afford to ask git before each change, so a claim only says what it rests on. Git
//! is asked when the file is about to be lost, which also makes a commit a fresh start.

use std::fs;

use interlinked_checkpoint::TreePath;
use interlinked_slate as slate;
use serde::{Deserialize, Serialize};

use crate::committed::Git;
use crate::others::Author;
use crate::record::{Record, Shelf};
use crate::state::{Digest, Version, look};

/// Beyond the first. A commit of an older one is no longer seen as a fresh start.
const MAX_VERSIONS: usize = 32;

/// That the file, for as long as it is `now`, came about by one session's changes alone.
#[derive(Serialize, Deserialize)]
struct Claim {
    session: String,
    /// The one that made the last of them.
    subagent: Option<String>,
    now: Version,
    lineage: Lineage,
}

/// An unbroken run of one session's changes at one path.
#[derive(Serialize, Deserialize)]
pub struct Lineage {
    name: TreePath,
    /// Oldest first.
    versions: Vec<Digest>,
    /// All that went into the first version beside the session's own words, if that is known.
    sources: Option<Vec<Lineage>>,
}

impl Lineage {
    /// How many lineages one may consist of. Past it, its sources count as unknown.
    pub const MAX_SIZE: usize = 16;

    pub fn new(name: &TreePath, first: &Digest, sources: Option<Vec<Self>>) -> Self {
        let mut lineage = Self { name: name.clone(), versions: vec![first.clone()], sources };
        if lineage.size() > Self::MAX_SIZE {
            lineage.sources = None;
        }
        lineage
    }

    pub fn followed_by(mut self, next: &Digest) -> Self {
        if self.versions.len() > MAX_VERSIONS {
            self.versions.remove(1);
        }
        self.versions.push(next.clone());
        self
    }

    fn size(&self) -> usize {
        1 + self.sources.iter().flatten().map(Self::size).sum::<usize>()
    }

    /// The versions that hold only what is committed or the session's. `None` unless the last is one.
    fn vouched(&self, git: &mut Git) -> Option<Vec<&Digest>> {
        let committed = git.committed(&self.name)?;
        let is_committed = |version| committed.as_ref().is_some_and(|blob| blob.is(version));
        if let Some(start) = self.versions.iter().position(is_committed) {
            return Some(self.versions[start..].iter().collect());
        }
        let mut vouched: Vec<_> = self.versions.iter().collect();
        for source in self.sources.as_ref()? {
            vouched.extend(source.vouched(git)?);
        }
        Some(vouched)
    }

    /// Whether both the file and its index entry hold only what is committed or the session's.
    fn is_own(&self, git: &mut Git) -> Option<bool> {
        let vouched = self.vouched(git)?;
        let Some(staged) = git.staged(&self.name)? else { return Some(true) };
        // `git add --intent-to-add` stages an empty file.
        let is_vouched = staged.is(&Digest::of(b"")) || vouched.iter().any(|it| staged.is(it));
        Some(is_vouched || git.committed(&self.name)? == Some(staged))
    }
}

impl Record<'_> {
    pub(crate) fn is_own(&self, session: &str, name: &TreePath, git: &mut Git) -> bool {
        self.claim_of(session, name).is_some_and(|claim| {
            look(&self.path(name)).state == Some(claim.now)
                && claim.lineage.is_own(git) == Some(true)
        })
    }

    /// How the file came to be `now`, as far as that was the session's doing.
    pub(crate) fn lineage(&self, session: &str, name: &TreePath, now: &Version) -> Lineage {
        let claim = self.claim_of(session, name).filter(|claim| claim.now == *now);
        claim.map_or_else(|| Lineage::new(name, &now.digest, None), |claim| claim.lineage)
    }

    /// Replaces whatever claim there is to the file. One that cannot be written is out of date,
    /// and so void.
    pub(crate) fn claim(
        &self,
        author: &Author,
        name: &TreePath,
        claim: Option<(Version, Lineage)>,
    ) {
        let slot = self.slot(Shelf::Claims, &[name.as_os_str().as_encoded_bytes()]);
        let _ = match claim {
            Some((now, lineage)) => {
                let Author { session, subagent } = author.clone();
                slate::save(&slot, &Claim { session, subagent, now, lineage })
            }
            None => fs::remove_file(slot),
        };
    }

    /// The agent whose change made the file what it is `now`.
    pub(crate) fn last_author(&self, name: &TreePath, now: &Version) -> Option<Author> {
        let Claim { session, subagent, .. } = self.claim_to(name).filter(|it| it.now == *now)?;
        Some(Author { session, subagent })
    }

    fn claim_of(&self, session: &str, name: &TreePath) -> Option<Claim> {
        self.claim_to(name).filter(|claim| claim.session == session)
    }

    fn claim_to(&self, name: &TreePath) -> Option<Claim> {
        slate::load(&self.slot(Shelf::Claims, &[name.as_os_str().as_encoded_bytes()]))
    }
}

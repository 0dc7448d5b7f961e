//! Moves, copies and links: what they replace, and where they leave things.

use std::fs;
use std::path::{Path, PathBuf};

use interlinked_config::Operation;
use interlinked_model::{Audience, Placement, Target, Transfer, TransferKind};

use super::Policy;
use crate::facts::{Kinds, Zone, is_excluded, rebase};
use crate::rules;

impl Policy<'_> {
    pub(super) fn transfer(&mut self, transfer: &Transfer) {
        let is_move = transfer.kind == TransferKind::Move;
        let sources = if is_move { self.reach(&transfer.from) } else { self.paths(&transfer.from) };
        let Some(destination) = self.reach(&transfer.to).and_then(|mut paths| paths.pop()) else {
            if transfer.kind == TransferKind::Mirror {
                self.object(&rules::UNKNOWN_TARGET, transfer.to.to_string());
            }
            for source in sources.iter().flatten().filter(|_| is_move) {
                self.may_take(&self.facts.resolve_entry(source));
            }
            return;
        };
        let folder = self.facts.resolve(&destination);
        let goes_into = transfer.placement == Placement::Into
            || transfer.placement == Placement::Auto && folder.is_dir();
        // A copy writes through a symlink, and a move or link replaces it.
        let writes_through = matches!(transfer.kind, TransferKind::Copy | TransferKind::Mirror);
        let onto =
            if writes_through { folder.clone() } else { self.facts.resolve_entry(&destination) };

        let Some(sources) = sources else {
            // Of an unknown source we may still know the name.
            let shown = transfer.from.to_string();
            let name = Path::new(&shown).file_name().filter(|_| goes_into && shown.contains('/'));
            let to = name.map_or(onto, |name| folder.join(name));
            return self.land(transfer, None, &to);
        };
        for source in sources {
            let from = if writes_through {
                self.facts.resolve(&source)
            } else {
                self.facts.resolve_entry(&source)
            };
            let to = source
                .file_name()
                .filter(|_| goes_into)
                .map_or_else(|| onto.clone(), |name| folder.join(name));
            if from != to {
                self.carry(transfer, from, to);
            }
        }
    }

    fn carry(&mut self, transfer: &Transfer, from: PathBuf, to: PathBuf) {
        let is_move = transfer.kind == TransferKind::Move;
        if is_move && to == Path::new("/dev/null") {
            return self.remove(&from, &rules::DELETE);
        }
        if is_move {
            self.may_take(&from);
        }
        self.land(transfer, Some(&from), &to);
        if transfer.kind == TransferKind::Link {
            return self.facts.add_link(to, from);
        }
        self.expose(&Target::Path(from.clone()), &Audience::File(Target::Path(to.clone())));
        // A move that we can no longer follow is judged as the loss that it may turn into.
        if !self.journal.transfer(from.clone(), to, !is_move) && is_move {
            self.destroy(&from, &rules::DELETE);
        }
    }

    /// Judges what gives way at `to`.
    fn land(&mut self, transfer: &Transfer, from: Option<&Path>, to: &Path) {
        self.check_protected(to, Operation::Write, &[]);
        let mirrors = transfer.kind == TransferKind::Mirror;
        let is_open = if mirrors { self.may_take(to) } else { self.may_change(to) };
        if !is_open || !transfer.replaces && !mirrors {
            return;
        }
        if !to.is_dir() {
            if !from.is_some_and(|from| have_same_bytes(from, to)) {
                self.destroy(to, &rules::OVERWRITE);
            }
            return;
        }
        if self.facts.zone(to) != Zone::Project {
            return;
        }
        let counterpart = |file: &Path| rebase(file, to, from?);
        if let Some(own) = self
            .facts
            .guard_file_in(to)
            .filter(|own| counterpart(own).is_some_and(|new| new.exists()))
        {
            self.object_to(&rules::WEAKEN, &own);
        }
        let mut work = self.facts.work_at(to, Kinds::ALL);
        work.retain(|work| !transfer.excluded.iter().any(|it| is_excluded(it, &work.path, to)));
        for work in work {
            let new = counterpart(&work.path).filter(|new| new.exists());
            if new.map_or(mirrors, |new| !have_same_bytes(&new, &work.path)) {
                self.destroy(&work.path, if mirrors { &rules::DELETE } else { &rules::OVERWRITE });
            }
        }
    }
}

fn have_same_bytes(a: &Path, b: &Path) -> bool {
    const MAX_COMPARED: u64 = 8 << 20;
    let size =
        |file: &Path| file.metadata().ok().filter(fs::Metadata::is_file).map(|file| file.len());
    size(a).is_some_and(|len| len <= MAX_COMPARED && Some(len) == size(b))
        && fs::read(a).ok() == fs::read(b).ok()
}

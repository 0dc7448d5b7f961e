use interlinked_project::Project;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::worktree::Worktree;
use crate::{Checkpoint, Error, memory, store};

const TALLY: &str = "tally.v1.json";

/// A cache that may overstate, but never understates, the automatic checkpoints of all worktrees.
#[derive(Default, Serialize, Deserialize)]
struct Tally {
    oldest: Option<Timestamp>,
    bytes: u64,
}

/// Removes the automatic checkpoints that are too old, then the oldest until the rest fit, and
/// returns how many. When none is due, it reads one small file and starts no process.
pub fn expire(project: &Project, now: Timestamp) -> Result<usize, Error> {
    let worktree = Worktree::of(project)?;
    let (limits, file) = (worktree.limits, worktree.shared_file(TALLY));
    let is_old = |time: Timestamp| now.duration_since(time) > limits.age;
    let is_within = |t: Tally| t.bytes <= limits.total_bytes && !t.oldest.is_some_and(is_old);
    if memory::load(&file).is_some_and(is_within) {
        return Ok(0);
    }

    let _lock = worktree.lock()?;
    let mut automatic = store::read_all(&worktree)?;
    automatic.retain(|checkpoint| checkpoint.trigger.is_automatic());
    // Stopping short of the limit saves doing this again after the very next checkpoint.
    let (mut tally, room) = (Tally::default(), limits.total_bytes / 10 * 9);
    let mut kept = 0;
    for checkpoint in &automatic {
        if is_old(checkpoint.timestamp) || kept > 0 && tally.bytes + checkpoint.bytes > room {
            break;
        }
        tally.add(checkpoint);
        kept += 1;
    }
    store::delete_refs(&worktree, &automatic[kept..])?;
    memory::save(&file, &tally)?;
    Ok(automatic.len() - kept)
}

/// Adds a new checkpoint to the tally. Where there is none yet, [`expire`] makes it.
pub(crate) fn count(worktree: &Worktree, checkpoint: &Checkpoint) -> Result<(), Error> {
    let file = worktree.shared_file(TALLY);
    match memory::load::<Tally>(&file) {
        Some(mut tally) if checkpoint.trigger.is_automatic() => {
            tally.add(checkpoint);
            memory::save(&file, &tally)
        }
        _ => Ok(()),
    }
}

impl Tally {
    fn add(&mut self, checkpoint: &Checkpoint) {
        self.oldest = self.oldest.into_iter().chain([checkpoint.timestamp]).min();
        self.bytes += checkpoint.bytes;
    }
}

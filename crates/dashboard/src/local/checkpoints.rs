use interlinked_checkpoint::{self as stored, Store};
use interlinked_project::Project;

use crate::data::{Checkpoint, Diff, Error, FileDiff};

const MOST_FILES: usize = 40;

pub fn list(project: &Project) -> Result<Vec<Checkpoint>, stored::Error> {
    Ok(Store::open(project)?.list()?.into_iter().map(Checkpoint::from).collect())
}

/// Against the checkpoint before it, and the first against the commit that it was taken on.
pub fn diff(project: &Project, id: &str) -> Result<Diff, stored::Error> {
    let store = Store::open(project)?;
    let checkpoint = store.find(id)?;
    let is_earlier =
        |it: &stored::Checkpoint| it.timestamp < checkpoint.timestamp && store.is_restorable(it);
    let earlier = store.list()?.into_iter().find(is_earlier);
    let against = match (&earlier, &checkpoint.base_commit) {
        (Some(earlier), _) => earlier.id.clone(),
        (None, Some(commit)) => format!("commit {commit:.12}"),
        (None, None) => "nothing".into(),
    };
    let mut files = Vec::new();
    let total =
        store.compare_contents(earlier.as_ref(), &checkpoint, MOST_FILES, |change, bytes| {
            files.push(FileDiff::new(&change.path, change.action, &bytes[0], &bytes[1]));
        })?;
    Ok(Diff { checkpoint: checkpoint.into(), against, files, total })
}

impl From<stored::Checkpoint> for Checkpoint {
    fn from(checkpoint: stored::Checkpoint) -> Self {
        let stored::Checkpoint { id, timestamp, trigger, message, agent, session, .. } = checkpoint;
        Self { id, at: timestamp, trigger: trigger.to_string(), message, agent, session }
    }
}

impl From<stored::Error> for Error {
    fn from(error: stored::Error) -> Self {
        match error {
            stored::Error::Unknown(_) => Self::NotFound(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

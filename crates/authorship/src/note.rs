//! How things stood before a call that would change files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use interlinked_checkpoint::TreePath;
use interlinked_guard::Judgement;
use interlinked_model::text::sha256_hex;
use interlinked_model::{Action, Audience, Effect, Event, GitAction, Target, TransferKind};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::forecast::{Gist, forecast, resolve};
use crate::record::Record;
use crate::state::{Budget, Sight, State, Version, look};

#[derive(Serialize, Deserialize)]
pub struct Note {
    pub session: String,
    pub subagent: Option<String>,
    /// Tells the session's calls apart.
    pub call: String,
    /// The client's own names for itself, the tool and the call, for the log.
    #[serde(default)]
    pub client: String,
    #[serde(default)]
    pub tool: String,
    pub call_id: Option<String>,
    pub at: Timestamp,
    /// The person was asked, so the call may never run.
    pub is_asked: bool,
    /// An edit tool does just what it says, so any other outcome shows someone else's hand.
    pub is_literal: bool,
    /// What the call would change. Below these, a file that is not noted was absent.
    pub roots: Vec<TreePath>,
    /// Sorted by name.
    pub files: Vec<Noted>,
    /// Folders that were too large to note.
    pub skipped: Vec<TreePath>,
    pub sources: Sources,
}

#[derive(Serialize, Deserialize)]
pub struct Noted {
    pub name: TreePath,
    pub before: State,
    pub expected: Option<Gist>,
    /// Another session's change to it was confirmed while this call was open.
    pub is_contested: bool,
}

/// What the call moves or copies. That does not become the session's by arriving under a new name.
#[derive(Default, Serialize, Deserialize)]
pub struct Sources {
    pub files: Vec<(TreePath, Version)>,
    pub has_unknown: bool,
    pub has_move: bool,
}

impl Note {
    /// Also keeps the content of the files. `None` when the call changes nothing in the work tree.
    pub fn take(record: &Record, event: &Event, judgement: &Judgement) -> Option<Self> {
        let mut changes: Vec<_> = judgement.changes.iter().collect();
        changes.sort();
        changes.dedup();

        let (mut roots, mut skipped, mut budget) = (Vec::new(), Vec::new(), Budget::new());
        let mut before = BTreeMap::<PathBuf, Sight>::new();
        for (path, name) in changes.into_iter().filter_map(|path| Some((path, record.name(path)?)))
        {
            // A folder sorts right before all that is in it.
            if !roots.last().is_some_and(|root: &TreePath| name.starts_with(root)) {
                let Some(files) = (path != record.top).then(|| budget.list(path)).flatten() else {
                    skipped.push(name);
                    continue;
                };
                before.extend(files.into_iter().map(|file| (file.clone(), look(&file))));
                roots.push(name);
            }
            before.entry(path.clone()).or_default();
        }
        if roots.is_empty() && skipped.is_empty() {
            return None;
        }

        let mut expected = forecast(&judgement.effects, &before);
        let noted = |(path, sight): (PathBuf, Sight)| {
            let name = record.name(&path)?;
            record.keep(&name, &sight);
            let expected = expected.remove(&path);
            Some(Noted { name, before: sight.state, expected, is_contested: false })
        };
        let call = event.call.as_ref()?;
        Some(Self {
            session: event.session.clone(),
            subagent: event.subagent.as_ref().map(|subagent| subagent.id.clone()),
            call: call_key(event),
            client: event.client.into(),
            tool: call.name.clone(),
            call_id: call.id.clone(),
            at: Timestamp::now(),
            is_asked: false,
            is_literal: matches!(call.action, Action::Change(_)),
            files: before.into_iter().filter_map(noted).collect(),
            sources: Sources::of(record, &judgement.effects),
            roots,
            skipped,
        })
    }

    pub fn is_of(&self, event: &Event) -> bool {
        self.session == event.session && self.call == call_key(event)
    }

    pub fn covers(&self, name: &TreePath) -> bool {
        covers(&self.roots, name) || covers(&self.skipped, name)
    }

    pub fn overlaps(&self, name: &TreePath) -> bool {
        self.covers(name) || self.roots.iter().any(|root| root.starts_with(name))
    }

    /// The entry of a file below the roots, which is added as absent if there is none.
    pub fn entry(&mut self, name: &TreePath) -> &mut Noted {
        let at = self.files.binary_search_by(|file| file.name.cmp(name)).unwrap_or_else(|at| {
            let absent =
                Noted { name: name.clone(), before: None, expected: None, is_contested: false };
            self.files.insert(at, absent);
            at
        });
        &mut self.files[at]
    }
}

pub fn covers(folders: &[TreePath], name: &TreePath) -> bool {
    folders.iter().any(|folder| name.starts_with(folder))
}

/// The same before a call and after it.
pub fn call_key(event: &Event) -> String {
    let call = event.call.as_ref().map(|call| call.id.clone().unwrap_or_else(|| call.summary()));
    sha256_hex(call.unwrap_or_default().as_bytes())[..16].into()
}

impl Sources {
    fn of(record: &Record, effects: &[Effect]) -> Self {
        let (mut sources, mut budget) = (Self::default(), Budget::new());
        for effect in effects {
            let from = match effect {
                Effect::Transfer(transfer) => {
                    sources.has_move |= transfer.kind == TransferKind::Move;
                    &transfer.from
                }
                Effect::Expose { target, to: Audience::File(_) } => target,
                Effect::Git { action: GitAction::Unsave, .. } => &Target::unknown("a stash"),
                _ => continue,
            };
            sources.has_unknown |= match from {
                Target::Path(path) => sources.add(record, &mut budget, path).is_none(),
                _ => true,
            };
        }
        sources
    }

    /// A source that is not there yet is one that the call makes.
    fn add(&mut self, record: &Record, budget: &mut Budget, path: &Path) -> Option<()> {
        for file in budget.list(&resolve(path))? {
            self.files.extend(Some(record.name(&file)?).zip(look(&file).state));
        }
        Some(())
    }
}

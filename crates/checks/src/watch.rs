//! Which files have changed, and whose edit each change was.
//!
//! A change is a call's if the call named the file, or if it could have changed any and was running
//! at the time. All else is the work of a person or a program that no hook saw.

use std::collections::BTreeMap;

use interlinked_authorship::Record;
use interlinked_config::Config;
use interlinked_evidence::{Log, Row};
use interlinked_feedback::{Agent, Before, Call, Entry, Extent, Work, changed_at};
use interlinked_model::Edit;
use interlinked_project::Project;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::files::{Blobs, Files};

/// A call may run this long, and still be given what it changed at its start.
const STRAY_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
const MAX_STRAYS: usize = 2000;
/// How far back the log is searched for the start of a call.
const MAX_ROWS: usize = 2000;
/// The clock that stamps files lags the one that stamps rows.
const CLOCK_TICK: SignedDuration = SignedDuration::from_millis(12);

/// What is remembered from one look to the next.
#[derive(Default, Serialize, Deserialize)]
pub struct Watch {
    pub tree: String,
    pub at: Timestamp,
    /// Changes that were nobody's when they were seen. A call that had not ended may yet claim them.
    strays: BTreeMap<String, Stray>,
}

#[derive(Serialize, Deserialize)]
struct Stray {
    blob: Option<String>,
    at: Timestamp,
}

pub struct Change {
    pub edit: Edit,
    pub agent: Agent,
}

struct Ended<'a> {
    entry: &'a Entry,
    call: &'a Call,
    began: Option<Timestamp>,
}

impl Watch {
    /// The edits that the calls among `entries` made.
    pub fn look(
        &mut self,
        files: &mut Files,
        config: &Config,
        entries: &[Entry],
    ) -> anyhow::Result<Vec<Change>> {
        let (project, calls) = (files.project, ended(config, entries));
        let (at, tree) = (Timestamp::now(), files.trees.present()?);
        let first_start =
            calls.iter().map(|it| it.began.unwrap_or(it.entry.at)).min().unwrap_or(at);
        let mut altered = self.since_before(first_start, files, &tree)?;
        let time = |file: &str| changed_at(&project.root.join(file)).unwrap_or(at);

        let (mut changes, skip_paths) = (Vec::new(), config.skip_paths(project));
        let mut strays = std::mem::take(&mut self.strays);
        strays.retain(|_, stray| at.duration_since(stray.at) < STRAY_LIFETIME);
        let names: Vec<_> = strays
            .keys()
            .filter(|it| !altered.contains_key(*it))
            .chain(altered.keys())
            .cloned()
            .collect();
        for file in names.into_iter().filter(|file| !skip_paths.covers(file)) {
            let recent = altered.remove(&file).map(|blob| Stray { blob, at: time(&file) });
            let earlier = strays.remove(&file);
            let claimed = earlier.as_ref().and_then(|it| running(&calls, it.at));
            let (claimant, stray) = match (claimed, earlier, recent) {
                (Some(call), Some(stray), _) => (Some(call), stray),
                (_, _, Some(stray)) => (running(&calls, stray.at), stray),
                (_, Some(stray), None) => (None, stray),
                (_, None, None) => continue,
            };
            let mut naming = calls.iter().filter(|it| it.call.files.contains_key(&file));
            let Some(author) = naming.next_back().or(claimant) else {
                self.strays.extend((self.strays.len() < MAX_STRAYS).then_some((file, stray)));
                continue;
            };
            let before = match kept(project, &calls, &file) {
                Some(bytes) => bytes,
                None => files.blob(stray.blob.as_deref())?,
            };
            let mut edit = files.edit(file, before);
            if author.call.extent == Extent::BesideGit {
                edit = edit.map(|edit| files.beside_git(edit)).transpose()?.flatten();
            }
            changes.extend(edit.map(|edit| Change { edit, agent: author.entry.agent.clone() }));
        }
        (self.tree, self.at) = (tree, at);
        Ok(changes)
    }

    /// How `tree` differs from the latest that is known from before `moment`.
    fn since_before(&self, moment: Timestamp, files: &Files, tree: &str) -> anyhow::Result<Blobs> {
        let checkpoint = files.trees.checkpoint_between(self.at, moment)?;
        let known = checkpoint.iter().chain(Some(&self.tree).filter(|it| !it.is_empty()));
        match known.filter_map(|start| files.compare(start, tree).ok()).next() {
            Some(altered) => Ok(altered),
            None => files.compare(&files.trees.committed()?, tree),
        }
    }
}

fn ended<'a>(config: &Config, entries: &'a [Entry]) -> Vec<Ended<'a>> {
    let ended = |entry: &'a Entry| match &entry.work {
        Work::Call(call) => Some(Ended { entry, call, began: None }),
        Work::Hurry | Work::Stop => None,
    };
    let mut calls: Vec<_> = entries.iter().filter_map(ended).collect();
    let rows = Log::new(&config.data_dir).newest_first().into_iter().flatten().take(MAX_ROWS);
    let mut starts = rows
        .filter_map(|row| Some(row.ok()?.ok()?.row))
        .filter(|row| row.kind() == "tool_use_start");
    while calls.iter().any(|call| call.began.is_none())
        && let Some(row) = starts.next()
    {
        let mut open =
            calls.iter_mut().filter(|call| call.began.is_none() && call.starts_with(&row));
        open.next_back().into_iter().for_each(|call| call.began = row.time());
    }
    calls
}

impl Ended<'_> {
    fn starts_with(&self, row: &Row) -> bool {
        row.text("session") == Some(&self.entry.agent.session)
            && row.text("tool_use_id") == self.call.id.as_deref()
            && row.time() <= Some(self.entry.at)
    }
}

/// Of the calls that may have changed any file at `moment`, the one that began last.
fn running<'c, 'a>(calls: &'c [Ended<'a>], moment: Timestamp) -> Option<&'c Ended<'a>> {
    let was_running = |it: &&Ended| {
        it.call.is_open_ended()
            && moment <= it.entry.at
            && it.began.is_none_or(|began| began <= moment + CLOCK_TICK)
    };
    calls.iter().filter(was_running).max_by_key(|it| it.began)
}

/// What a hook saw in the file before the first call that may have changed it.
fn kept(project: &Project, calls: &[Ended], file: &str) -> Option<Option<Vec<u8>>> {
    let first =
        calls.iter().find(|it| it.call.is_open_ended() || it.call.files.contains_key(file))?;
    match first.call.files.get(file)? {
        Before::Unknown => None,
        Before::Absent => Some(None),
        Before::Kept(digest) => Record::of(project)?.content(digest).map(Some),
    }
}

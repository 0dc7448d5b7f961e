use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use interlinked_model::AtRisk;
use interlinked_model::text::{sha256_hex, shorten};
use interlinked_project::Project;
use interlinked_secrets::redact;
use jiff::Timestamp;

use crate::capture::{Capture, Survey};
use crate::git::{self, text};
use crate::import::{Durability, Import};
use crate::memory::{Memory, json};
use crate::record::{CURRENT_REFS, DETAILS, Details, RECORD, VERSION};
use crate::status::Status;
use crate::worktree::Worktree;
use crate::{Checkpoint, Error, Saved, SavedKind, Skipped, TreePath, Trigger, expire};

const MAX_MESSAGE: usize = 500;

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub trigger: Trigger,
    pub message: String,
    pub session: Option<String>,
    pub agent: Option<String>,
    /// What to hold beside the files that git does not ignore.
    pub at_risk: AtRisk,
}

/// Takes a checkpoint. If a hook asks and nothing has changed, it returns the latest one instead.
pub fn take(project: &Project, request: &Request) -> Result<Checkpoint, Error> {
    let worktree = Worktree::of(project)?;
    let files = request.at_risk.files.iter();
    let located: Vec<_> = files.map(|file| (file, worktree.locate(file))).collect();
    let whole = located.iter().filter_map(|(_, path)| path.clone()).collect();
    let mut checkpoint = take_in(&worktree, request, whole)?;

    let skipped = checkpoint.skipped.iter().map(|skipped| skipped.path.clone()).collect();
    let held = located.iter().filter(|(file, path)| match path {
        Some(path) => is_held(&worktree, path, &skipped),
        None => file.symlink_metadata().is_err_and(|e| e.kind() == std::io::ErrorKind::NotFound),
    });
    let files: Vec<PathBuf> = held.map(|(file, _)| (*file).clone()).collect();
    let is_saved = |name: &&String| {
        let mut branches = checkpoint.saved.iter().filter(|saved| saved.kind == SavedKind::Branch);
        branches.any(|branch| branch.name == **name)
    };
    let branches = request.at_risk.branches.iter().filter(is_saved).cloned().collect();
    checkpoint.held = AtRisk { files, branches, stashes: request.at_risk.stashes };
    Ok(checkpoint)
}

fn is_held(worktree: &Worktree, path: &TreePath, skipped: &BTreeSet<TreePath>) -> bool {
    let first_below = skipped.range::<TreePath, _>(path..).next();
    let ours = [Path::new(".git"), &worktree.root.join(interlinked_project::FOLDER)];
    let has_ours = |ours: &&Path| ours.starts_with(path) && worktree.absolute(ours).exists();
    !(path.is_within(skipped)
        || first_below.is_some_and(|below| below.starts_with(path))
        || worktree.is_off_limits(path)
        || ours.iter().any(has_ours))
}

/// `whole` stands for the request's files.
pub(crate) fn take_in(
    worktree: &Worktree,
    request: &Request,
    whole: BTreeSet<TreePath>,
) -> Result<Checkpoint, Error> {
    let is_asked_for = request.trigger.is_asked_for();
    let durability = if is_asked_for { Durability::Synced } else { Durability::Usual };
    let saved = saved(worktree, &request.at_risk)?;
    let survey = Survey::of(worktree, whole)?;

    let _lock = worktree.lock()?;
    let import = Import::start(worktree, durability)?;
    let memory = Memory::load(worktree);
    let (capture, mut trees) = survey.capture(worktree, &memory, import)?;
    let checkpoint = describe(worktree, request, &survey, &capture, saved);
    let details = details(worktree, survey, &capture);
    let digest = digest(&checkpoint, &capture, &details);

    // One that is about to expire is no use to whoever is told its id.
    let is_fresh = |latest: &Checkpoint| {
        checkpoint.timestamp.duration_since(latest.timestamp) < worktree.limits.age / 2
    };
    let is_same = |latest: &Checkpoint| {
        memory.digest == digest && checkpoint.saved.iter().all(|one| latest.saved.contains(one))
    };
    let checkpoint = match &memory.latest {
        Some(latest) if !is_asked_for && is_same(latest) && is_fresh(latest) => {
            trees.finish()?;
            latest.clone()
        }
        _ => {
            trees.file(RECORD, &json(&checkpoint))?;
            trees.file(DETAILS, &json(&details))?;
            let mut refs = format!("create {CURRENT_REFS}/{} {}\n", checkpoint.id, trees.root()?);
            trees.finish()?;
            refs.extend(checkpoint.saved_refs().map(|(name, id)| format!("create {name} {id}\n")));
            expire::count(worktree, &checkpoint)?;
            worktree.update_refs(durability.setting(), &refs)?;
            checkpoint
        }
    };
    Memory::save(worktree, &checkpoint, digest, capture.overlay.files);
    Ok(checkpoint)
}

fn describe(
    worktree: &Worktree,
    request: &Request,
    Survey { status, .. }: &Survey,
    capture: &Capture,
    saved: Vec<Saved>,
) -> Checkpoint {
    let timestamp = Timestamp::now();
    let unique = json(&(timestamp, std::process::id(), &capture.tree));
    let skipped = capture.overlay.skipped.iter();
    Checkpoint {
        version: VERSION,
        id: sha256_hex(&unique)[..12].into(),
        timestamp,
        trigger: request.trigger,
        message: shorten(&redact(&request.message), MAX_MESSAGE).into(),
        session: request.session.clone(),
        agent: request.agent.clone(),
        base_commit: status.head.clone(),
        branch: status.branch.clone(),
        worktree: worktree.name(),
        tree: capture.tree.clone(),
        changed: status.changed.len(),
        staged: status.staged.len(),
        bytes: capture.overlay.bytes,
        skipped: skipped.map(|(path, &reason)| Skipped { path: path.clone(), reason }).collect(),
        saved,
        ..Checkpoint::default()
    }
}

fn details(worktree: &Worktree, survey: Survey, capture: &Capture) -> Details {
    let files = capture.overlay.files.iter();
    let permissions =
        files.filter_map(|(path, read)| Some((path.clone(), read.stamp.permissions()?)));
    let is_notable = |(path, bits): &(TreePath, u32)| {
        !is_usual(*bits) || survey.status.changed.contains(path) || survey.whole.contains(path)
    };
    let permissions = permissions.filter(is_notable).collect();
    let Status { changed, ignored, .. } = survey.status;
    Details { root: worktree.root.clone(), changed, whole: survey.whole, ignored, permissions }
}

/// What a common umask gives a new file.
fn is_usual(permissions: u32) -> bool {
    matches!(permissions, 0o644 | 0o664 | 0o755 | 0o775)
}

/// Which ignored files exist is left out, or every build would count as a change.
fn digest(checkpoint: &Checkpoint, capture: &Capture, details: &Details) -> String {
    let Checkpoint { tree, base_commit, branch, skipped, .. } = checkpoint;
    let unusual: Vec<_> = details.permissions.iter().filter(|(_, bits)| !is_usual(*bits)).collect();
    let outside = details.whole.iter().filter(|path| !path.starts_with(&details.root));
    let scope: Vec<_> = outside.chain([&details.root]).collect();
    let held = (tree, &capture.staged, base_commit, branch, skipped, scope, unusual);
    sha256_hex(&json(&held))
}

/// The branches that exist, and the stash from its oldest entry on.
fn saved(worktree: &Worktree, at_risk: &AtRisk) -> Result<Vec<Saved>, Error> {
    let branch = |name: &String| {
        let commit = worktree.resolve(&format!("refs/heads/{name}"))?;
        Some(Saved { kind: SavedKind::Branch, name: name.clone(), commit })
    };
    let mut saved: Vec<_> = at_risk.branches.iter().filter_map(branch).collect();
    if at_risk.stashes {
        let list = worktree.git(["stash", "list", "--no-show-signature", "--format=%H %gs"]);
        let list = text(&git::run(list, b"")?.stdout);
        let entries = list.lines().rev().filter_map(|line| line.split_once(' '));
        saved.extend(entries.map(|(commit, message)| Saved {
            kind: SavedKind::Stash,
            name: redact(message).into(),
            commit: commit.into(),
        }));
    }
    Ok(saved)
}

//! Files that steer a build or an agent, and whose new versions no hook saw.
//!
//! The [`Watchlist`] remembers the last version of each that a hook saw, or else its first.
//! [`reconcile`] opens an obligation for any other. It only observes: no change is stopped or undone.

mod list;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use interlinked_config::Config;
use interlinked_model::Edit;
use interlinked_model::text::sha256_hex;
use interlinked_obligations::kind::WATCHED;
use interlinked_obligations::{ABSENT, Book, Error, Ledger, Obligation, Receipt, hash_of_file};
use interlinked_project::{Project, files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use list::paths;

/// Stands for the hash of a file that cannot be read.
const UNREADABLE: &str = "unreadable";

/// As of the latest look.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Watchlist {
    pub observed_at: Timestamp,
    /// How many versions have been found outside the hooks.
    pub generation: usize,
    pub pending: usize,
    /// By file, from the project's root, the hash that needs no look.
    pub seen: BTreeMap<String, String>,
    /// Whether the manifests below the root were looked for, so that another one is new.
    is_whole: bool,
}

impl Watchlist {
    /// `None` before the first look.
    pub fn load(project: &Project) -> Option<Self> {
        serde_json::from_slice(&files::read_optional(&path(project)?).ok()??).ok()
    }

    fn new(seen: BTreeMap<String, String>, is_whole: bool) -> Self {
        Self { observed_at: Timestamp::now(), generation: 0, pending: 0, seen, is_whole }
    }

    fn save(&mut self, project: &Project, book: &Book) -> io::Result<()> {
        let all = book.all().filter(|obligation| obligation.kind == WATCHED);
        self.generation = all.map(|obligation| book.generation(obligation)).sum();
        self.pending = book.owed_of(WATCHED).len();
        let path = path(project).ok_or(io::ErrorKind::NotFound)?;
        files::write_private(&path, &serde_json::to_vec(self)?)
    }
}

/// Takes the first versions, unless that has been done. It starts no process and reads no ledger,
/// so the hook may call it.
pub fn begin(project: &Project) -> io::Result<()> {
    let Some(path) = path(project).filter(|path| !path.exists()) else { return Ok(()) };
    let seen = list::usual(project).map(|file| (hash(project, &file), file));
    let list = Watchlist::new(seen.map(|(hash, file)| (file, hash)).collect(), false);
    files::write_private(&path, &serde_json::to_vec(&list)?)
}

/// Hashes every watched file, and brings the ledger in line with what it finds.
pub fn reconcile(project: &Project, config: &Config) -> Result<(Watchlist, Book), Error> {
    let mut names: BTreeSet<_> = list::usual(project).chain(list::nested(project)).collect();
    names.extend(list::reserved(project));
    let mut ledger = Ledger::open(project, &config.data_dir)?;
    let former = Watchlist::load(project);
    // A reservation may end before its file has been looked at.
    names.extend(ledger.book().owed_of(WATCHED).into_iter().map(|obligation| obligation.file));
    let former_names = former.iter().flat_map(|list| list.seen.keys());
    names.extend(former_names.filter(|name| list::is_manifest(name)).cloned());

    let mut seen = BTreeMap::new();
    for file in names {
        let hash = hash(project, &file);
        let known = match former.as_ref().map(|list| (list.seen.get(&file), list.is_whole)) {
            Some((Some(known), _)) => known,
            Some((None, is_whole))
                if list::is_manifest(&file) && (is_whole || !file.contains('/')) =>
            {
                ABSENT
            }
            _ => &hash,
        };
        let version = Obligation::new(WATCHED, &file, &hash);
        let latest = ledger.book().get(&version.id());
        if hash != known {
            ledger.owe(&version);
        } else if latest.is_some_and(|it| it.content_hash != hash) && former.is_some() {
            settle_if_owed(&mut ledger, &version, "it is back as a hook last saw it");
        }
        seen.insert(file, known.to_owned());
    }
    let mut list = Watchlist::new(seen, true);
    list.save(project, ledger.book())?;
    Ok((list, ledger.commit()?))
}

/// Takes note of the versions that an agent's calls wrote.
pub fn saw(project: &Project, config: &Config, edits: &[Edit]) -> Result<(), Error> {
    let is_watched = |list: &Watchlist, edit: &Edit| {
        list.seen.contains_key(&edit.file) || list::is_manifest(&edit.file)
    };
    if !Watchlist::load(project).is_some_and(|list| edits.iter().any(|it| is_watched(&list, it))) {
        return Ok(());
    }
    let mut ledger = Ledger::open_damaged(project, &config.data_dir)?;
    // Again, now that no other writer can come between.
    let Some(mut list) = Watchlist::load(project) else { return Ok(()) };
    for edit in edits {
        if is_watched(&list, edit) {
            let hash = edit.after.as_ref().map_or(ABSENT.into(), |it| sha256_hex(it.as_bytes()));
            let version = Obligation::new(WATCHED, &edit.file, &hash);
            settle_if_owed(
                &mut ledger,
                &version,
                "an agent's call, or a command of ours, wrote it",
            );
            list.seen.insert(edit.file.clone(), hash);
        }
    }
    list.save(project, ledger.book())?;
    ledger.commit().map(drop)
}

/// Takes note of the versions that `write`, a command of ours, leaves. One that builds on a version
/// which no hook saw stays pending, and so does any that cannot be noted.
pub fn vouch_for<T>(project: &Project, write: impl FnOnce() -> T) -> T {
    let Some(list) = Watchlist::load(project) else { return write() };
    let is_as_seen = |file: &String| list.seen.get(file) == Some(&hash(project, file));
    let mut files: Vec<_> = list::usual(project).filter(is_as_seen).collect();
    let written = write();
    files.retain(|file| !is_as_seen(file));
    let edit = |file: String| Edit {
        before: None,
        after: std::fs::read_to_string(project.root.join(&file)).ok(),
        file,
    };
    let edits: Vec<_> = files.into_iter().map(edit).collect();
    let _ = saw(project, &Config::load(project), &edits);
    written
}

/// Lets `version`, which needs no look, take the place of one that is pending.
fn settle_if_owed(ledger: &mut Ledger, version: &Obligation, evidence: &str) {
    if ledger.book().owed().any(|obligation| obligation.id() == version.id()) {
        ledger.owe(version);
        ledger.file(version, Receipt::clean(evidence));
    }
}

fn hash(project: &Project, file: &str) -> String {
    hash_of_file(&project.root.join(file)).unwrap_or_else(|_| UNREADABLE.into())
}

fn path(project: &Project) -> Option<PathBuf> {
    Some(project.private_dir()?.join("watched-v1.json"))
}

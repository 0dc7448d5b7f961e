//! Changes configuration files: all of them or none, and nothing in them but the keys named.

mod change;

use std::path::{Path, PathBuf};
use std::{fs, io};

use interlinked_project::{Project, files, json};

pub use self::change::{Change, Operation, Picker};
use crate::{Claim, File, Key, Standing};

const NEW_FILE: &[u8] = b"{\n  \"version\": 1\n}\n";

/// A file whose text a [`Change`] alters.
#[derive(Debug)]
pub struct Revision {
    pub file: File,
    /// `None` for a new file.
    pub before: Option<String>,
    pub after: String,
    has_secret: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("cannot change {}: {what}", path.display())]
    Shape { path: PathBuf, what: String },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// What [`apply`] would write. Changes to the same file must be next to each other.
pub fn plan(project: &Project, changes: &[Change]) -> Result<Vec<Revision>, Error> {
    let by_file = changes.chunk_by(|a, b| a.file == b.file);
    by_file.filter_map(|changes| revise(project, changes[0].file, changes).transpose()).collect()
}

/// Makes the changes, and puts back what it wrote when a later write fails.
///
/// A team file stays trusted if it was trusted or harmless: the person asked for this change,
/// but not for whatever else an untrusted file holds.
pub fn apply(project: &Project, changes: &[Change]) -> Result<Vec<Revision>, Error> {
    if plan(project, changes)?.is_empty() {
        return Ok(Vec::new());
    }
    let failed = |path: &Path, cause| Error::Write { path: project.display(path).into(), cause };
    let _lock = lock(&project.config_dir).map_err(|cause| failed(&project.config_dir, cause))?;
    // Planned again, since another command may have got in before the lock.
    let revisions = plan(project, changes)?;
    let claims: Vec<_> = revisions.iter().filter_map(|revision| revision.earned(project)).collect();

    let mut written = Vec::new();
    let mut write_all = || {
        for revision in &revisions {
            let path = revision.file.path(project);
            revision.write(&path).map_err(|cause| failed(&path, cause))?;
            written.push(revision);
        }
        claims.iter().try_for_each(|claim| {
            claim.accept(project).map_err(|cause| {
                failed(&project.private_dir().unwrap_or_else(|| claim.path.clone()), cause)
            })
        })
    };
    if let Err(error) = write_all() {
        for revision in written {
            let path = revision.file.path(project);
            revision.undo(&path).map_err(|cause| failed(&path, cause))?;
        }
        return Err(error);
    }
    Ok(revisions)
}

fn lock(dir: &Path) -> io::Result<fs::File> {
    Project::prepare(dir)?;
    let folder = fs::File::open(dir)?;
    folder.lock()?;
    Ok(folder)
}

impl Revision {
    /// The new text's claim, if the person's command amounts to accepting it.
    fn earned(&self, project: &Project) -> Option<Claim> {
        let claim = |text: &str| Claim::of(project, self.file, text.as_bytes());
        let before = self.before.as_deref().and_then(claim);
        let after = claim(&self.after)?;
        let is_shared = !self.file.is_personal || after.standing != Standing::Uncommitted;
        (is_shared && before.is_none_or(|claim| claim.standing == Standing::Trusted))
            .then_some(after)
    }

    /// A file that gets a token becomes readable by the user alone.
    fn write(&self, path: &Path) -> io::Result<()> {
        let write = if self.has_secret { files::write_private } else { files::write_preserving };
        write(&files::follow_links(path)?, self.after.as_bytes())
    }

    fn undo(&self, path: &Path) -> io::Result<()> {
        match &self.before {
            Some(text) => files::write_preserving(path, text.as_bytes()),
            None => fs::remove_file(files::follow_links(path)?),
        }
    }
}

fn revise(project: &Project, file: File, changes: &[Change]) -> Result<Option<Revision>, Error> {
    let path = file.path(project);
    let shown = PathBuf::from(project.display(&path));
    let refuse = |what| Error::Shape { path: shown.clone(), what };
    if project.is_led_outside(&path) {
        return Err(refuse("a committed symlink leads it out of the project".into()));
    }
    let bytes = files::read_optional(&path)
        .map_err(|cause| json::Error::Read { path: shown.clone(), cause })?;
    let document = json::Document::parse(&shown, bytes.as_deref().unwrap_or(NEW_FILE))?;
    let before = document.to_string();
    let object = document.root.object_value_or_create();
    let object = object.ok_or_else(|| refuse("it is not an object".into()))?;
    for change in changes {
        change.make(&object).ok_or_else(|| refuse(format!("`{}` is not a list", change.key)))?;
    }
    let after = document.to_string();
    Ok((after != before).then(|| Revision {
        file,
        before: bytes.and(Some(before)),
        after,
        has_secret: changes.iter().any(|change| Key::find(change.key).is_some_and(Key::is_secret)),
    }))
}

//! Changes configuration files: all of them or none, and nothing in them but the keys named.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fmt, fs, io};

use interlinked_project::{Project, files, json};
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject};
use serde_json::Value;

use crate::{Claim, File, Key, Standing};

const NEW_FILE: &[u8] = b"{\n  \"version\": 1\n}\n";

/// One change to a top-level key of a file.
#[derive(Debug, Clone)]
pub struct Change {
    pub file: File,
    pub key: &'static str,
    pub operation: Operation,
}

#[derive(Debug, Clone)]
pub enum Operation {
    Set(String),
    /// Sets one field of one entry of a map.
    SetField {
        entry: String,
        field: &'static str,
        text: String,
    },
    Switch(bool),
    Unset,
    /// Sets a key that has no value yet.
    Fill(Value),
    /// Sets a field of an object, if it has that field.
    Amend {
        field: &'static str,
        value: Value,
    },
    /// Appends to a list what it does not have yet.
    Add(Vec<String>),
    Remove(Vec<String>),
    /// Takes out of a list the entries that `replaces` picks, and appends `entry` if there is one.
    Put {
        entry: Option<Value>,
        replaces: Picker,
    },
}

#[derive(Clone)]
pub struct Picker(pub Rc<dyn Fn(&Value) -> bool>);

impl fmt::Debug for Picker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Picker")
    }
}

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

impl Change {
    /// `None` when a list is needed and something else is there.
    fn make(&self, object: &CstObject) -> Option<()> {
        let member = json::member(object, self.key);
        let current = member.as_ref().and_then(|member| member.value()?.to_serde_value());
        let current = current.filter(|value| !value.is_null());
        let set = |value: CstInputValue| match &member {
            Some(member) => member.set_value(value),
            None => drop(object.append(self.key, value)),
        };
        match (&self.operation, current) {
            (Operation::Set(text), Some(current)) if current == **text => {}
            (Operation::Set(text), _) => set(text.as_str().into()),
            (Operation::SetField { entry, field, text }, _) => {
                let entry = object.object_value_or_set(self.key).object_value_or_set(entry);
                match json::member(&entry, field) {
                    Some(member) => member.set_value(text.as_str().into()),
                    None => drop(entry.append(field, text.as_str().into())),
                }
            }
            (Operation::Switch(is_on), _) => set((*is_on).into()),
            (Operation::Unset, _) => {
                while let Some(member) = json::member(object, self.key) {
                    member.remove();
                }
            }
            (Operation::Fill(value), None) => set(json::input(value)),
            (Operation::Fill(_), Some(_)) => {}
            (Operation::Amend { field, value }, Some(current))
                if current.get(field).is_some_and(|present| present != value) =>
            {
                json::member(&member?.object_value()?, field)?.set_value(json::input(value));
            }
            (Operation::Amend { .. }, _) => {}
            (Operation::Add(items), None) => set(items.clone().into()),
            (Operation::Add(items), Some(current)) => {
                let list = member?.array_value()?;
                for item in items {
                    if !current.as_array()?.iter().any(|present| present == item) {
                        list.append(item.as_str().into());
                    }
                }
            }
            (Operation::Put { entry, .. }, None) => {
                entry.iter().for_each(|entry| set(vec![json::input(entry)].into()));
            }
            (Operation::Put { entry, replaces }, Some(_)) => {
                let list = member?.array_value()?;
                let is_replaced =
                    |it: &CstNode| it.to_serde_value().is_some_and(|it| replaces.0(&it));
                list.elements().into_iter().filter(is_replaced).for_each(CstNode::remove);
                entry.iter().for_each(|entry| drop(list.append(json::input(entry))));
            }
            (Operation::Remove(_), None) => {}
            (Operation::Remove(items), Some(_)) => {
                for element in member?.array_value()?.elements() {
                    if element.to_serde_value().is_some_and(|v| items.iter().any(|item| v == *item))
                    {
                        element.remove();
                    }
                }
            }
        }
        Some(())
    }
}

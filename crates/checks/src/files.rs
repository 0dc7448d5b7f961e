//! The project's files, as they are and as git's trees hold them.

use std::collections::BTreeMap;

use interlinked_checkpoint::Trees;
use interlinked_model::Edit;
use interlinked_project::{Project, files};
use similar::{ChangeTag, TextDiff};

/// No larger file is written by hand.
const MAX_FILE: usize = 2 << 20;

/// For each file that differs from some tree, the blob that this tree has there.
pub type Blobs = BTreeMap<String, Option<String>>;

/// Files go by their names from the project's root.
pub struct Files<'a> {
    pub project: &'a Project,
    pub trees: Trees<'a>,
}

impl Files<'_> {
    pub fn compare(&self, from: &str, to: &str) -> anyhow::Result<Blobs> {
        let altered = self.trees.compare(from, to)?.into_iter();
        let named = altered.filter_map(|it| {
            Some((it.path.strip_prefix(&self.project.root).ok()?.to_str()?.into(), it.blob))
        });
        Ok(named.collect())
    }

    pub fn blob(&mut self, id: Option<&str>) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(id.map(|id| self.trees.read(id)).transpose()?.flatten())
    }

    /// `None` for a file that is gone, or cannot be read.
    pub fn text(&self, file: &str) -> Option<String> {
        let bytes = files::read_optional(&self.project.root.join(file)).ok()??;
        Some(String::from_utf8_lossy(&bytes).into())
    }

    /// `None` for a file that is no text, or is as it was.
    pub fn edit(&self, file: String, before: Option<Vec<u8>>) -> Option<Edit> {
        let before = before.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let after = self.text(&file);
        let is_text = |text: &String| text.len() <= MAX_FILE && !text.contains('\0');
        (before != after && before.iter().chain(&after).all(is_text)).then_some(Edit {
            file,
            before,
            after,
        })
    }

    /// What is left of a change once that is taken out which git brought.
    pub fn beside_git(&mut self, change: Edit) -> anyhow::Result<Option<Edit>> {
        let path = self.project.root.join(&change.file);
        if self.trees.is_unmerged(&path)? {
            return Ok(None);
        }
        let Some(since) = self.trees.staged(&path).map(|it| self.edit(change.file.clone(), it))?
        else {
            return Ok(None);
        };
        // Nothing says whether git touched this file. If it did, its version is the nearer one.
        Ok([change, since].into_iter().min_by_key(size))
    }
}

fn size(edit: &Edit) -> usize {
    let [before, after] = [&edit.before, &edit.after].map(|it| it.as_deref().unwrap_or_default());
    let diff = TextDiff::from_lines(before, after);
    diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal).count()
}

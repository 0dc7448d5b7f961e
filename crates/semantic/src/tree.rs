//! The source files as they are now, against those in the index.

use std::collections::BTreeMap;

use interlinked_config::Config;
use interlinked_model::text::sha256_hex;
use interlinked_project::{Project, files};
use interlinked_secrets::disk::is_in_secret;
use interlinked_verify::{Scope, Unread};

use crate::index::Index;
use crate::{Result, Settings};

pub(crate) struct Tree {
    /// Each file's SHA-256, which is empty if it cannot be read.
    pub hashes: BTreeMap<String, String>,
    pub wants_tests: bool,
    pub unlisted: Vec<Unread>,
}

impl Tree {
    pub fn read(project: &Project, settings: &Settings, index: &Index) -> Result<Self> {
        let Scope { all, unlisted, .. } = Scope::of(project, &Config::load(project))?;
        let mut hashes = BTreeMap::new();
        for file in all.into_iter().filter(|it| interlinked_source::handles(it)) {
            let path = project.root.join(&file);
            if settings.admits(&file) && !is_in_secret(&project.root, &path) {
                let bytes = files::read_optional(&path).ok().flatten();
                hashes.insert(file, bytes.as_deref().map(sha256_hex).unwrap_or_default());
            }
        }
        Ok(Self { hashes, wants_tests: settings.include_tests || index.keeps_tests, unlisted })
    }

    pub fn is_current(&self, index: &Index, file: &str) -> bool {
        let both = index.files.get(file).zip(self.hashes.get(file));
        both.is_some_and(|(then, now)| then.sha256 == *now && then.has_tests == self.wants_tests)
    }

    /// New, or changed since they were indexed.
    pub fn pending(&self, index: &Index) -> Vec<&String> {
        self.hashes.keys().filter(|file| !self.is_current(index, file)).collect()
    }

    /// How many files are new, changed or gone.
    pub fn changes(&self, index: &Index) -> usize {
        let gone = index.files.keys().filter(|file| !self.hashes.contains_key(*file));
        self.pending(index).len() + gone.count()
    }

    pub fn not_indexed(&self, index: &Index) -> Vec<Unread> {
        let unread = index.unread().filter(|it| self.is_current(index, &it.file));
        self.unlisted.iter().cloned().chain(unread).collect()
    }
}

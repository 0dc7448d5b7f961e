//! Questions to the index. Each is an exact scan, which takes less time than loading the model.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use interlinked_embedding::{Embedder, similarity};
use interlinked_project::Project;
use interlinked_secrets::disk::is_in_secret;
use interlinked_source::language_of;
use interlinked_verify::each_source;
use serde::Serialize;

use crate::index::{Entry, Index};
use crate::passage::{self, Passage};
use crate::tree::Tree;
use crate::{Cache, Error, Result, Settings, State, Status, Store};

pub struct Finder<'a> {
    project: &'a Project,
    settings: &'a Settings,
    index: Index,
    tree: Tree,
    embedder: OnceCell<Embedder>,
}

#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub top: usize,
    pub language: Option<String>,
    /// A file or folder, from the project's root.
    pub path: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct Hit {
    pub file: String,
    pub line: u32,
    pub end_line: u32,
    pub name: String,
    pub language: &'static str,
    /// The cosine, from -1 to 1.
    pub score: f32,
    /// Its file has changed since, so it may have moved or gone.
    pub stale: bool,
}

impl<'a> Finder<'a> {
    pub fn open(project: &'a Project, settings: &'a Settings) -> Result<Self> {
        let index = match Store::of(project).read(settings.model)? {
            Ok(index) if settings.enabled => index,
            // The status knows which step comes first.
            _ => return Err(Error::State(Status::of(project, settings)?.state)),
        };
        let tree = Tree::read(project, settings, &index)?;
        Ok(Self { project, settings, index, tree, embedder: OnceCell::new() })
    }

    /// Current or stale.
    pub fn state(&self) -> State {
        match self.tree.changes(&self.index) {
            0 => State::Current,
            files => State::Stale { files },
        }
    }

    pub fn search(&self, question: &str, filter: &Filter) -> Result<Vec<Hit>> {
        let words = Some(passage::question(question)).filter(|words| !words.is_empty());
        let vector = self.embed(&words.ok_or(Error::NoWords)?)?;
        Ok(self.nearest(&vector, filter, |_, _| false))
    }

    /// The name of the innermost function at `line`, and those most like it. It is read as it is
    /// now, and need not be in the index.
    pub fn similar(&self, file: &str, line: u32, filter: &Filter) -> Result<(String, Vec<Hit>)> {
        let Passage { entry: own, text } = self.passage_at(file, line)?;
        let vector = match self.index.entries().find(|it| it.digest == own.digest) {
            Some(known) => known.vector.clone(),
            None => self.embed(&text)?,
        };
        let is_current = self.tree.is_current(&self.index, file);
        let is_itself = |other: &Entry| match is_current {
            true => other.line <= own.end_line && own.line <= other.end_line,
            false => other.name == own.name || other.digest == own.digest,
        };
        let hits = self.nearest(&vector, filter, |name, other| name == file && is_itself(other));
        Ok((own.name, hits))
    }

    fn passage_at(&self, file: &str, line: u32) -> Result<Passage> {
        let none = |cause: &str| Error::NoFunction { file: file.into(), line, cause: cause.into() };
        let root = &self.project.root;
        if is_in_secret(root, &root.join(file)) {
            return Err(none("it is a secret file"));
        }
        let (mut found, unread) = each_source(root, [&file.to_owned()], |_, source| {
            let mut functions = source.functions().into_iter();
            match functions.rfind(|it| (it.line..=it.end_line).contains(&line)) {
                Some(function) => Ok(Passage::of(source, &function)),
                None if source.is_generated() => Err(none("it is generated")),
                None => Err(none("that line lies outside every function")),
            }
        });
        let cause = unread.first().map_or("its language is not known", |it| &it.reason);
        found.pop().unwrap_or_else(|| Err(none(cause)))
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>> {
        if let Some(embedder) = self.embedder.get() {
            return Ok(embedder.embed(text));
        }
        let loaded =
            Cache::of(&self.project.env)?.load(self.settings.model, self.settings.threads)?;
        Ok(self.embedder.get_or_init(|| loaded).embed(text))
    }

    fn nearest(
        &self,
        vector: &[f32],
        filter: &Filter,
        skips: impl Fn(&str, &Entry) -> bool,
    ) -> Vec<Hit> {
        let mut scored = Vec::new();
        for (file, indexed) in &self.index.files {
            let language = language_of(file).unwrap_or_default();
            if self.tree.hashes.contains_key(file)
                && Path::new(file).starts_with(&filter.path)
                && filter.language.as_ref().is_none_or(|wanted| wanted == language)
            {
                let entries = indexed.functions.iter().filter(|entry| !skips(file, entry));
                scored
                    .extend(entries.map(|it| (similarity(vector, &it.vector), file, language, it)));
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let hit = |(score, file, language, entry): (_, &String, _, &Entry)| Hit {
            file: file.clone(),
            line: entry.line,
            end_line: entry.end_line,
            name: entry.name.clone(),
            language,
            score,
            stale: !self.tree.is_current(&self.index, file),
        };
        scored.into_iter().take(filter.top).map(hit).collect()
    }
}

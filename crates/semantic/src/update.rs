//! Brings the index up to date. Only changed files are parsed, and only new texts embedded, so a
//! function that moves keeps its vector.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use interlinked_project::Project;
use interlinked_verify::{Unread, each_source};
use serde::Serialize;

use crate::index::{File, Index};
use crate::passage::Passage;
use crate::tree::Tree;
use crate::{Cache, Error, Result, Settings, State, Store};

/// Enough to keep every core busy, and few enough for progress to show.
const BATCH: usize = 64;
/// About what a run that is killed loses.
const SAVE_EVERY: Duration = Duration::from_secs(15);

#[derive(Debug, Default)]
pub struct Update {
    pub rebuild: bool,
    /// It holds until the next rebuild.
    pub include_tests: bool,
}

#[derive(Debug, Serialize)]
pub struct Updated {
    pub files: usize,
    pub functions: usize,
    /// How many texts went through the model.
    pub embedded: usize,
    /// Why the index that was there could not be used.
    pub started_over: Option<String>,
    pub not_indexed: Vec<Unread>,
}

type Vectors = HashMap<String, Vec<f32>>;

/// `progress` gets how many texts are embedded, and of how many.
pub fn update(
    project: &Project,
    settings: &Settings,
    update: &Update,
    progress: impl Fn(usize, usize),
) -> Result<Updated> {
    if !settings.enabled {
        return Err(Error::State(State::Disabled));
    }
    let (store, model) = (Store::of(project), settings.model);
    let embedder = Cache::of(&project.env)?.load(model, settings.threads)?;
    let _lock = store.lock()?;
    let (mut index, started_over) = match store.read(model)? {
        Ok(index) if !update.rebuild => (index, None),
        Ok(_) | Err(State::Absent) => (Index::new(model), None),
        Err(state) => (Index::new(model), Some(state.to_string())),
    };
    index.keeps_tests |= update.include_tests;
    let tree = Tree::read(project, settings, &index)?;
    let mut vectors: Vectors =
        index.entries().map(|it| (it.digest.clone(), it.vector.clone())).collect();
    index.files.retain(|file, _| tree.hashes.contains_key(file));

    let mut waiting = cut(project, &tree, &index);
    let passages = waiting.iter().flat_map(|file| &file.passages);
    let mut seen: HashSet<_> = vectors.keys().collect();
    let new = passages.filter(|it| seen.insert(&it.entry.digest));
    let new: Vec<_> = new.map(|it| (it.entry.digest.clone(), it.text.clone())).collect();

    let mut saved = Instant::now();
    for (number, batch) in new.chunks(BATCH).enumerate() {
        progress(number * BATCH, new.len());
        let (digests, texts): (Vec<_>, Vec<_>) =
            batch.iter().map(|it| (it.0.clone(), &*it.1)).unzip();
        vectors.extend(digests.into_iter().zip(embedder.embed_all(&texts)));
        if saved.elapsed() > SAVE_EVERY {
            enter(&mut index, &mut waiting, &vectors);
            store.write(&index)?;
            saved = Instant::now();
        }
    }
    enter(&mut index, &mut waiting, &vectors);
    store.write(&index)?;
    Ok(Updated {
        files: index.files.len(),
        functions: index.entries().count(),
        embedded: new.len(),
        started_over,
        not_indexed: tree.not_indexed(&index),
    })
}

/// A file whose functions wait for their vectors.
struct Cut {
    name: String,
    file: File,
    passages: Vec<Passage>,
}

/// A file that changes between its hash and this is stale afterwards, never wrongly current.
fn cut(project: &Project, tree: &Tree, index: &Index) -> Vec<Cut> {
    let cut = |name: &str, passages, unread| {
        let (sha256, has_tests) = (tree.hashes[name].clone(), tree.wants_tests);
        let file = File { sha256, has_tests, unread, functions: Vec::new() };
        Cut { name: name.into(), file, passages }
    };
    let (mut cuts, unread) = each_source(&project.root, tree.pending(index), |name, source| {
        let functions = source.functions().into_iter().filter(|it| tree.wants_tests || !it.is_test);
        cut(name, functions.map(|it| Passage::of(source, &it)).collect(), None)
    });
    cuts.extend(unread.into_iter().map(|it| cut(&it.file, Vec::new(), Some(it.reason))));
    cuts
}

/// Moves each file that has all its vectors into the index.
fn enter(index: &mut Index, waiting: &mut Vec<Cut>, vectors: &Vectors) {
    let is_ready =
        |cut: &mut Cut| cut.passages.iter().all(|it| vectors.contains_key(&it.entry.digest));
    for Cut { name, mut file, passages } in waiting.extract_if(.., is_ready) {
        for Passage { mut entry, .. } in passages {
            entry.vector.clone_from(&vectors[&entry.digest]);
            file.functions.push(entry);
        }
        index.files.insert(name, file);
    }
}

//! From the names in a report to the files of the project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::report::Raw;

/// For each of the report's files, its name from `root`, if it is there.
pub fn resolve(root: &Path, folder: &Path, raw: &Raw) -> Vec<Option<String>> {
    let home = root.join(folder);
    let inside = |path: PathBuf| {
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        Some(path.strip_prefix(root).ok()?.to_str()?.to_owned())
    };
    let spellings: Vec<_> = raw.files.iter().map(|(name, _)| spellings(raw, name)).collect();
    let each = |find: &dyn Fn(&PathBuf) -> Option<String>| -> Vec<_> {
        spellings.iter().map(|paths| paths.iter().find_map(find)).collect()
    };

    // A package's tool may name its files from the top of the workspace.
    let bases = || home.ancestors().take_while(|base| base.starts_with(root));
    let here = each(&|path| bases().find_map(|base| inside(base.join(path))));
    if here.iter().any(Option::is_some) {
        return here;
    }

    // It was written in a container, or before the checkout moved. One former place must serve for
    // all its files, or else a dependency's `src/lib.rs` would pass for ours.
    let mut votes = BTreeMap::<&Path, usize>::new();
    let moved = |path: &Path, place: &Path| inside(home.join(path.strip_prefix(place).ok()?));
    for path in spellings.iter().flatten() {
        for place in path.ancestors().skip(1).filter(|place| moved(path, place).is_some()) {
            *votes.entry(place).or_default() += 1;
        }
    }
    let best = votes.into_iter().min_by_key(|(place, n)| (usize::MAX - n, place.iter().count()));
    best.map_or(here, |(place, _)| each(&|path| moved(path, place)))
}

/// The paths that `name` may stand for.
fn spellings(raw: &Raw, name: &str) -> Vec<PathBuf> {
    let path = |text: &str| PathBuf::from(text.trim_start_matches("file://").replace('\\', "/"));
    match &raw.sources[..] {
        [] => vec![path(name)],
        sources => sources.iter().map(|source| path(source).join(path(name))).collect(),
    }
}

//! What a project has of ours besides hooks and skills, sorted by what `reset` may do with it.

use std::path::{Path, PathBuf};

use interlinked_clients::wrapper::MANIFEST;
use interlinked_config::FILES;
use interlinked_project::{FOLDER, Project, stand_down, trust};

use crate::originals;

/// The folders in [`Project::private_dir`] that hold the person's approvals.
const GRANTS: &str = "asks";
const TRUST: &str = "trusted";

#[derive(Debug, Default)]
pub struct Inventory {
    /// Configuration, approvals and notes of state. Each is a file.
    pub settings: Vec<PathBuf>,
    /// Every other file and folder in folders that are ours alone. What we do not know by name
    /// is here, so that it is never deleted unasked.
    pub evidence: Vec<PathBuf>,
    /// What git tracks, and a configuration folder that may hold other people's files.
    pub kept: Vec<PathBuf>,
}

impl Inventory {
    pub fn of(project: &Project) -> Self {
        let folder = &project.config_dir;
        let names = FILES.iter().map(|file| file.name()).chain(stand_down::NAMES.map(Into::into));
        let config: Vec<_> = names.map(|name| folder.join(name)).collect();
        let is_ours_alone = *folder == project.root.join(FOLDER) && !folder.is_symlink();

        let mut found = Self::default();
        for path in entries(folder) {
            let is_setting = config.contains(&path)
                || is_ours_alone && path.to_string_lossy().ends_with(".local.json")
                || path.ends_with("hook-runtime.json");
            // The installer's own transaction sees to these.
            if path.ends_with(MANIFEST) || path.ends_with(".gitignore") {
                continue;
            } else if is_tracked(project, &path) {
                found.kept.push(path);
            } else if is_setting && path.is_file() {
                found.settings.push(path);
            } else if is_ours_alone {
                found.evidence.push(path);
            } else if !found.kept.contains(folder) {
                found.kept.push(folder.clone());
            }
        }
        if let Some(private) = project.private_dir() {
            // Other projects in this repository have their trust and originals there too.
            let records = config.iter().filter_map(|path| trust::record_path(project, path));
            found.settings.extend(records.filter(|record| record.is_file()));
            found.settings.extend(entries(&private.join(GRANTS)));
            let is_shared = |path: &PathBuf| {
                [GRANTS, TRUST, originals::FILE].iter().any(|name| path.ends_with(name))
            };
            found.evidence.extend(entries(&private).into_iter().filter(|path| !is_shared(path)));
        }
        found
    }

    pub fn remove_empty_folders(project: &Project) {
        let Some(private) = project.private_dir() else { return };
        for folder in [private.join(GRANTS), private.join(TRUST), private] {
            // This fails on a folder that holds anything, which is the test.
            let _ = std::fs::remove_dir(folder);
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// For a folder, whether git tracks anything below it. When git cannot say, it may.
fn is_tracked(project: &Project, path: &Path) -> bool {
    let Some(repository) = &project.repository else { return false };
    let lists_files = || {
        let arguments = ["--literal-pathspecs", "ls-files", "--"].map(Path::new);
        !repository.run(arguments.into_iter().chain([path])).is_ok_and(|names| names.is_empty())
    };
    project.is_committed(path)
        || path.is_dir() && path.starts_with(&repository.top) && lists_files()
}

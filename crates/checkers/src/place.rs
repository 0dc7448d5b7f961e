//! Where a checker's settings and program are.

use std::path::{Path, PathBuf};

use interlinked_project::{Project, files};
use rustix::fs::{Access, access};

/// Where package managers put a project's own programs.
const OWN_PROGRAMS: [&str; 3] = ["node_modules/.bin", ".venv/bin", "venv/bin"];

/// A folder and those above it, as far as the top of the repository.
pub struct Folders<'a>(Vec<&'a Path>);

impl<'a> Folders<'a> {
    pub fn up_from(folder: &'a Path, project: &Project) -> Self {
        Self(folder.ancestors().take_while(|above| above.starts_with(project.top())).collect())
    }

    /// The nearest of `marks`, which are as in [`Checker::marks`](crate::Checker::marks).
    pub fn find(&self, marks: &str) -> Option<PathBuf> {
        let within = |folder: &&Path| {
            marks.split_whitespace().find_map(|mark| match mark.split_once(':') {
                Some((name, text)) => Some(folder.join(name)).filter(|file| holds(file, text)),
                None => Some(folder.join(mark)).filter(|file| file.is_file()),
            })
        };
        self.0.iter().find_map(within)
    }

    /// The project's own programs, then the person's.
    pub fn search_path(&self, project: &Project) -> Vec<PathBuf> {
        let own = self.0.iter().flat_map(|folder| OWN_PROGRAMS.map(|name| folder.join(name)));
        let active = project.env.get("VIRTUAL_ENV").map(|venv| Path::new(venv).join("bin"));
        let usual = std::env::split_paths(project.env.get("PATH").unwrap_or_default());
        own.filter(|dir| dir.is_dir())
            .chain(active)
            .chain(usual.filter(|dir| dir.is_absolute()))
            .collect()
    }
}

pub fn which(program: &str, search_path: &[PathBuf]) -> Option<PathBuf> {
    let runs = |file: &PathBuf| file.is_file() && access(file, Access::EXEC_OK).is_ok();
    search_path.iter().map(|dir| dir.join(program)).find(runs)
}

pub fn text_of(file: &Path) -> String {
    let bytes = files::read_optional(file).ok().flatten().unwrap_or_default();
    String::from_utf8_lossy(&bytes).into()
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn holds(file: &Path, text: &str) -> bool {
    text_of(file).contains(text)
}

/// The manifest of the workspace, since an edit to one member can break another.
pub fn cargo_workspace(_: Option<PathBuf>, folders: &Folders) -> Vec<PathBuf> {
    let Some(nearest) = folders.find("Cargo.toml") else { return Vec::new() };
    let leaves_it_out = |workspace: &PathBuf| {
        let manifest = text_of(workspace).parse::<toml_edit::DocumentMut>().ok()?;
        let mut excluded = manifest.get("workspace")?.get("exclude")?.as_array()?.iter();
        Some(excluded.any(|it| {
            it.as_str().is_some_and(|it| nearest.starts_with(workspace.with_file_name(it)))
        }))
    };
    let workspace = folders.find("Cargo.toml:[workspace");
    let workspace = workspace.filter(|workspace| leaves_it_out(workspace) != Some(true));
    vec![workspace.unwrap_or(nearest)]
}

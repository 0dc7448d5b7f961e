//! Which files are watched. Names are from the project's root.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use interlinked_clients::{CLIENTS, Scope};
use interlinked_config::FILES;
use interlinked_coordination::Board;
use interlinked_model::text::is_listed;
use interlinked_project::Project;
use jiff::Timestamp;

use crate::Watchlist;

const MANIFESTS: &str = "Cargo.toml Cargo.lock package.json package-lock.json npm-shrinkwrap.json \
    pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock deno.json pyproject.toml poetry.lock \
    uv.lock Pipfile Pipfile.lock requirements.txt go.mod go.sum go.work";
/// What lies in these belongs to some other project.
const OTHERS: &str = "node_modules vendor third_party fixtures testdata .venv venv";

/// Every watched file, whether or not it exists. It starts no process, so a manifest below the
/// root is among them only once a [`crate::reconcile`] has found it.
pub fn paths(project: &Project) -> Vec<PathBuf> {
    let known = Watchlist::load(project).into_iter().flat_map(|list| list.seen.into_keys());
    let names: BTreeSet<_> = usual(project).chain(reserved(project)).chain(known).collect();
    names.iter().map(|name| project.root.join(name)).collect()
}

/// Whether a file of this name is watched from the moment that it appears.
pub fn is_manifest(file: &str) -> bool {
    let mut parts = file.rsplit('/');
    let is_tsconfig =
        file.starts_with("tsconfig") && file.ends_with(".json") && !file.contains('/');
    is_tsconfig
        || parts.next().is_some_and(|name| is_listed(MANIFESTS, name))
            && !parts.any(|folder| is_listed(OTHERS, folder))
}

/// The manifests at the root, our policy files and the clients' settings in the project.
pub fn usual(project: &Project) -> impl Iterator<Item = String> {
    let entries = project.root.read_dir().into_iter().flatten().flatten();
    let manifests = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let policies = FILES.iter().map(|file| file.path(project));
    let policies = policies.chain([project.config_dir.join("e2e-policy.json")]);
    let settings = CLIENTS.iter().flat_map(|client| client.files);
    let settings = settings.filter(|file| file.scopes != [Scope::User]);
    (manifests.filter(|name| is_manifest(name)))
        .chain(policies.filter_map(|path| name(project, &path)))
        .chain(settings.map(|file| file.path.into()))
}

/// The manifests at any depth that git does not ignore.
pub fn nested(project: &Project) -> impl Iterator<Item = String> {
    let all = project.repository.as_ref().and_then(|it| it.files_below(&project.root).ok());
    all.into_iter().flatten().filter(|file| is_manifest(file))
}

/// The files that a lease names one by one, apart from those that a call is writing now.
pub fn reserved(project: &Project) -> Vec<String> {
    let Some(board) = Board::of(project) else { return Vec::new() };
    let leases = board.leases(Timestamp::now()).unwrap_or_default();
    let paths = leases.iter().filter(|it| !it.is_being_written()).map(|it| board.path_of(&it.path));
    paths.filter(|path| path.is_file()).filter_map(|path| name(project, &path)).collect()
}

fn name(project: &Project, path: &Path) -> Option<String> {
    Some(path.strip_prefix(&project.root).ok()?.to_str()?.into())
}

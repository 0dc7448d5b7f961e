//! Proposes scenarios from what a project's manifests and folders are called. It runs nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use interlinked_model::text::{is_listed, shell_quote};
use interlinked_project::json;
use serde::Serialize;
use serde_json::Map;

use crate::policy::every_gate;
use crate::{Mode, Package, Policy, Scenario, Tree};

const MANIFESTS: &str = "Cargo.toml go.mod package.json pyproject.toml";
const OTHERS: &str = "examples fixtures node_modules testdata third_party vendor";
/// Words that mark a script, file or folder as testing the whole.
const SIGNS: &str = "acceptance cli cypress e2e integration playwright smoke";

#[derive(Debug, Serialize)]
pub struct Proposal {
    #[serde(flatten)]
    pub policy: Policy,
    /// What was found and has no scenario.
    pub gaps: Vec<String>,
}

pub fn discover(tree: &Tree) -> Proposal {
    let mut manifests = BTreeMap::<_, Vec<_>>::new();
    for file in tree.files().filter(|file| !file.split('/').any(|it| is_listed(OTHERS, it))) {
        let (folder, name) = file.rsplit_once('/').unwrap_or((".", file));
        if is_listed(MANIFESTS, name) {
            manifests.entry(folder).or_default().push(name);
        }
    }
    let (projects, bare): (Vec<_>, Vec<_>) = (manifests.iter())
        .map(|(folder, names)| package(tree, folder, names))
        .partition(|package| !package.scenarios.is_empty());
    let gap = |it: &Package| format!("{}: no script or test is named as end-to-end", it.id);
    let policy = Policy { projects, ..Policy::default() };
    Proposal { policy, gaps: bare.iter().map(gap).collect() }
}

fn package(tree: &Tree, root: &str, manifests: &[&str]) -> Package {
    let prefix = if root == "." { String::new() } else { format!("{root}/") };
    let files: Vec<_> = tree.files().filter_map(|file| file.strip_prefix(&prefix)).collect();
    let folder = tree.root.join(root);
    let (mut commands, mut prepare) = (BTreeMap::new(), Vec::new());
    for manifest in manifests {
        match *manifest {
            "package.json" => {
                let scripts = scripts(&folder.join(manifest));
                let wanted = scripts.iter().filter(|name| is_end_to_end(name) && *name != "cli");
                commands
                    .extend(wanted.map(|it| (it.clone(), format!("npm run {}", shell_quote(it)))));
                prepare.extend(scripts.contains("build").then(|| "npm run build".to_owned()));
            }
            other => commands.extend(files.iter().filter_map(|file| suite(other, file))),
        }
    }

    let has = |name: &&str| files.iter().any(|file| Path::new(file).starts_with(name));
    let glob =
        |name: &str| if folder.join(name).is_dir() { format!("{name}/**") } else { name.into() };
    let sources: Vec<_> = "app cmd internal lib pkg src".split(' ').filter(has).map(glob).collect();
    let tests = "cypress e2e test tests".split(' ').chain(manifests.iter().copied()).filter(has);
    let affects = match sources.is_empty() {
        true => vec!["**".to_owned()],
        false => sources.iter().cloned().chain(tests.map(glob)).collect(),
    };
    let scenario = |(id, command)| Scenario {
        id,
        command,
        affects: affects.clone(),
        required: true,
        unknown: Map::new(),
    };
    let name = tree.root.file_name().unwrap_or_default().to_string_lossy();
    let shared = ["node_modules", ".venv"].into_iter().filter(|name| folder.join(name).is_dir());
    Package {
        id: if root == "." { name.into() } else { root.replace('/', "-") },
        root: root.into(),
        mode: Mode::Advisory,
        gates: every_gate(),
        shared: shared.map(Into::into).collect(),
        prepare,
        scenarios: commands.into_iter().map(scenario).collect(),
        protected_inputs: sources,
        unknown: Map::new(),
    }
}

/// The id and command of the end-to-end suite that `file` is part of, if it is.
fn suite(manifest: &str, file: &str) -> Option<(String, String)> {
    let parts: Vec<_> = file.split('/').collect();
    let at = parts.iter().position(|part| is_end_to_end(part))?;
    let (id, path) = (parts[at].split('.').next()?, parts[..=at].join("/"));
    let is_test = parts[..at].iter().any(|it| is_listed("test tests", it)) || id == "e2e";
    let command = match (manifest, &parts[..]) {
        ("Cargo.toml", ["tests", _] | ["tests", _, "main.rs"]) if file.ends_with(".rs") => {
            format!("cargo test --test {}", shell_quote(id))
        }
        ("pyproject.toml", _) if is_test && file.ends_with(".py") => {
            format!("python3 -m pytest {}", shell_quote(&path))
        }
        ("go.mod", _) if is_test && file.ends_with("_test.go") && path != file => {
            format!("go test {}", shell_quote(&format!("./{path}/...")))
        }
        _ => return None,
    };
    Some((id.into(), command))
}

fn scripts(manifest: &Path) -> BTreeSet<String> {
    let manifest = json::read(manifest).ok().flatten().unwrap_or_default();
    manifest["scripts"].as_object().into_iter().flat_map(Map::keys).cloned().collect()
}

/// Not a script such as `cypress:open`, which waits for a person.
fn is_end_to_end(name: &str) -> bool {
    let has = |list| name.split([':', '-', '_', '.']).any(|word| is_listed(list, word));
    has(SIGNS) && !has("build debug dev headed install open report ui update watch")
}

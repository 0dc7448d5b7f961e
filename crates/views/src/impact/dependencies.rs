//! The direct dependencies that manifests declare, before and after.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use interlinked_project::git::Repository;
use interlinked_project::{files, json};
use serde::Serialize;
use toml_edit::{DocumentMut, Item};

use crate::worktree;

/// Each name, and what is asked of its version.
type Declared = BTreeMap<String, String>;
type Reader = fn(&str) -> Result<Declared, String>;

const MANIFESTS: [(&str, Reader); 5] = [
    ("Cargo.toml", cargo),
    ("go.mod", go),
    ("package.json", npm),
    ("pyproject.toml", pyproject),
    ("requirements.txt", |text| Ok(text.lines().filter_map(requirement).collect())),
];

#[derive(Debug, Default, Serialize)]
pub struct Dependencies {
    pub added: Vec<Dependency>,
    pub removed: Vec<Dependency>,
    pub changed: Vec<Dependency>,
}

#[derive(Debug, Serialize)]
pub struct Dependency {
    pub manifest: String,
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Fails on a manifest that does not parse, since the rest would pass for the whole.
pub fn compare<'a>(
    repository: &Repository,
    commit: &str,
    paths: impl Iterator<Item = &'a Path>,
) -> Result<Dependencies, String> {
    let mut delta = Dependencies::default();
    for path in paths {
        let Some((_, read)) = MANIFESTS.iter().find(|(name, _)| path.ends_with(name)) else {
            continue;
        };
        let manifest = path.display().to_string();
        let declared = |bytes: Option<Vec<u8>>| {
            let bytes = bytes.unwrap_or_default();
            read(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'))
                .map_err(|cause| format!("{manifest} does not parse: {cause}"))
        };
        let now = files::read_optional(&repository.top.join(path));
        let after = declared(now.map_err(|cause| format!("cannot read {manifest}: {cause}"))?)?;
        let before = declared(worktree::committed(repository, commit, path))?;
        for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let (before, after) = (before.get(name).cloned(), after.get(name).cloned());
            let list = match (&before, &after) {
                _ if before == after => continue,
                (None, _) => &mut delta.added,
                (_, None) => &mut delta.removed,
                _ => &mut delta.changed,
            };
            list.push(Dependency { manifest: manifest.clone(), name: name.clone(), before, after });
        }
    }
    Ok(delta)
}

fn npm(text: &str) -> Result<Declared, String> {
    let manifest = json::parse(Path::new("it"), text.as_bytes()).map_err(|e| e.to_string())?;
    let manifest = manifest.unwrap_or_default();
    let sections = ["peerDependencies", "optionalDependencies", "devDependencies", "dependencies"];
    let entries = sections.iter().filter_map(|section| manifest[section].as_object()).flatten();
    Ok(entries
        .map(|(name, wanted)| (name.clone(), wanted.as_str().unwrap_or("*").into()))
        .collect())
}

fn cargo(text: &str) -> Result<Declared, String> {
    let manifest = toml(text)?;
    let targets = entries(manifest.get("target")).map(|(_, target)| target);
    let owners = targets.chain(manifest.get("workspace")).chain([manifest.as_item()]);
    let sections = ["build-dependencies", "dev-dependencies", "dependencies"];
    Ok(owners.flat_map(|owner| sections.map(|name| owner.get(name))).flat_map(versions).collect())
}

fn pyproject(text: &str) -> Result<Declared, String> {
    let manifest = toml(text)?;
    let at = |path: &str| path.split('.').try_fold(manifest.as_item(), |item, key| item.get(key));
    let groups = [at("dependency-groups"), at("project.optional-dependencies")];
    let lists = groups.into_iter().flat_map(entries).map(|(_, list)| list);
    let lists = lists.chain(at("project.dependencies")).filter_map(Item::as_array);
    let listed = lists.flatten().filter_map(|line| requirement(line.as_str()?));
    Ok(listed.chain(versions(at("tool.poetry.dependencies"))).collect())
}

fn go(text: &str) -> Result<Declared, String> {
    let (mut declared, mut is_in_block) = (Declared::new(), false);
    for line in text.lines().filter(|line| !line.contains("// indirect")) {
        let words: Vec<_> = line.split_whitespace().take_while(|w| !w.starts_with("//")).collect();
        match (&words[..], is_in_block) {
            (["require", "("], _) => is_in_block = true,
            ([")"], _) => is_in_block = false,
            (&["require", name, version], _) | (&[name, version], true) => {
                declared.insert(name.into(), version.into());
            }
            _ => {}
        }
    }
    Ok(declared)
}

/// `requests[socks] >= 2  # why`, as pip reads it. Options and comments name nothing.
fn requirement(line: &str) -> Option<(String, String)> {
    let line = line.split(" #").next()?.trim();
    let end = line.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
    let (name, wanted) = line.split_at(end.unwrap_or(line.len()));
    let wanted = Some(wanted.trim()).filter(|wanted| !wanted.is_empty()).unwrap_or("*");
    let name = name.to_lowercase().replace(['_', '.'], "-");
    name.starts_with(char::is_alphanumeric).then(|| (name, wanted.into()))
}

fn toml(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| error.message().into())
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter())
}

fn versions(table: Option<&Item>) -> impl Iterator<Item = (String, String)> {
    entries(table).map(|(name, wanted)| {
        let pinned = ["version", "rev", "tag", "path"].iter().find_map(|key| wanted.get(key));
        (name.into(), pinned.unwrap_or(wanted).as_str().unwrap_or("*").into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_manifest_is_read() {
        let texts = [
            "[dependencies]\na = '1'\n[target.x.dev-dependencies]\nb = { version = '2' }",
            "module m\nrequire a 1\nrequire (\n b 2 // why\n c 3 // indirect\n)\ngo 1.22",
            r#"{"dependencies": {"a": "1"}, "devDependencies": {"b": "2"}, "scripts": {"c": ""}}"#,
            "[project]\ndependencies = ['A 1']\n[tool.poetry.dependencies]\nb = '2'",
            "# c\r\n-r more.txt\r\nA 1  # why\r\n\r\nb 2",
        ];
        let expected = Declared::from([("a".into(), "1".into()), ("b".into(), "2".into())]);
        for ((name, read), text) in MANIFESTS.into_iter().zip(texts) {
            assert_eq!(read(text).unwrap(), expected, "{name}");
            assert_eq!(read("").unwrap(), Declared::new(), "{name}");
        }
    }
}

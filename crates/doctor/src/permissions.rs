//! Permission rules that Claude Code skips, with a warning at every start.
//!
//! As of 2.1.328 a rule is `Tool` or `Tool(content)`, and brackets inside the content need not
//! match. It skips some others too; only what can never be a rule is counted here.

use std::error::Error;
use std::path::{Path, PathBuf};

use interlinked_clients::{CLAUDE, Scope};
use interlinked_install::health::Check;
use interlinked_project::json::{Document, member};
use interlinked_project::{Project, files};
use interlinked_secrets::redact;
use jsonc_parser::cst::CstNode;
use serde_json::Value;

use crate::FIX;

pub const NAME: &str = "permissions";

pub fn check(project: &Project) -> Vec<Check> {
    let of_file = |path: PathBuf| {
        let (_, rules) = malformed(&path).filter(|(_, rules)| !rules.is_empty())?;
        let (file, rules) = (project.display(&path), describe(&rules));
        Some(Check::warn(NAME, format!("Claude Code skips these rules in {file}: {rules}"), FIX))
    };
    settings(project).into_iter().filter_map(of_file).collect()
}

/// Says what it took out of each file.
pub fn strip(project: &Project) -> Vec<Result<String, Box<dyn Error>>> {
    let of_file = |path: PathBuf| {
        let (document, rules) = malformed(&path).filter(|(_, rules)| !rules.is_empty())?;
        let (file, described) = (project.display(&path), describe(&rules));
        rules.into_iter().for_each(|(_, rule)| rule.remove());
        Some(match files::write_preserving(&path, document.to_string().as_bytes()) {
            Ok(()) => Ok(format!("took out of {file}: {described}")),
            Err(cause) => Err(format!("cannot write {file}: {cause}").into()),
        })
    };
    settings(project).into_iter().filter_map(of_file).collect()
}

/// A clone must not choose which file outside it we edit.
fn settings(project: &Project) -> Vec<PathBuf> {
    let Some(home) = project.env.home() else { return Vec::new() };
    let locate = |scope| {
        CLAUDE.locate(CLAUDE.usual_file(scope), &project.root, home, |name| project.env.get(name))
    };
    let paths = [Scope::Local, Scope::Project, Scope::User].map(locate).into_iter();
    paths.filter(|path| !project.is_led_outside(path)).collect()
}

/// The file, and each bad rule in it with the name of its list.
fn malformed(path: &Path) -> Option<(Document, Vec<(&'static str, CstNode)>)> {
    let document = Document::parse(path, &files::read_optional(path).ok()??).ok()?;
    let permissions = member(&document.root.object_value()?, "permissions")?.object_value()?;
    let mut rules = Vec::new();
    for name in ["allow", "ask", "deny"] {
        let list = member(&permissions, name).and_then(|list| list.array_value());
        let elements = list.map(|list| list.elements()).unwrap_or_default();
        rules.extend(elements.into_iter().map(|rule| (name, rule)));
    }
    rules.retain(|(_, rule)| {
        !rule.to_serde_value().as_ref().and_then(Value::as_str).is_some_and(is_rule)
    });
    Some((document, rules))
}

fn is_rule(text: &str) -> bool {
    match text.trim().split_once('(') {
        Some((tool, rest)) => !tool.is_empty() && rest.len() > 1 && rest.ends_with(')'),
        None => !text.trim().is_empty() && !text.contains(')'),
    }
}

fn describe(rules: &[(&str, CstNode)]) -> String {
    let each = rules.iter().map(|(list, rule)| format!("{list} {}", redact(&rule.to_string())));
    each.collect::<Vec<_>>().join(", ")
}

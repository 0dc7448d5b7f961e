//! The problems that cost too much to look for on every call.

use std::collections::HashSet;
use std::path::Path;

use interlinked_project::stand_down::Marker;
use interlinked_project::{Project, files, json};
use jiff::Timestamp;
use jsonc_parser::ast;
use serde::Deserialize;

use crate::claim::MARKERS;
use crate::custom::compile;
use crate::guard::items;
use crate::problem::{Notes, Position, Problem, Severity};
use crate::shape::is_remark;
use crate::{Claim, Config, CustomRule, FILES, Source, Standing};

impl Config {
    /// [`Config::problems`], and also bad regular expressions and globs, keys that are given
    /// twice, and stand-down markers that have no effect.
    pub fn check(&self, project: &Project, now: Timestamp) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        let claims = Claim::all(project, now);
        for &file in FILES {
            let path = file.path(project);
            let notes = &mut Notes { source: project.display(&path), problems: &mut problems };
            repeated_keys(&path, notes);
            for rule in self.guard.custom_rules.iter().filter(|rule| rule.file == file.name()) {
                patterns(rule, notes);
            }
            for setting in self.settings.iter().filter(|s| s.source == Source::File(file)) {
                let faults = items(&setting.value).filter_map(|item| match setting.key.name() {
                    "pii_patterns" => regex_fault(item["pattern"].as_str()?, ""),
                    "protected_files" => glob_fault(item["glob"].as_str()?),
                    "skip_paths" => glob_fault(item.as_str()?),
                    _ => None,
                });
                faults.for_each(|fault| notes.add(Severity::Invalid, setting.key.name(), fault));
            }
        }
        for path in MARKERS.map(|name| project.config_dir.join(name)) {
            let notes = &mut Notes { source: project.display(&path), problems: &mut problems };
            match json::read(&path).map(|value| value.map(Marker::deserialize)) {
                Err(error) => notes.broken(&error),
                Ok(Some(Err(error))) => notes.ignore_file(None, &error.to_string()),
                Ok(_) => {}
            }
            let inert = claims.iter().filter(|c| c.path == path && c.standing == Standing::Inert);
            for request in inert.flat_map(|claim| &claim.requests) {
                notes.untrusted(request.key, request.effect);
            }
        }
        problems
    }
}

fn patterns(rule: &CustomRule, notes: &mut Notes) {
    for pattern in &rule.patterns {
        let lacks_group = || {
            let group = pattern.nonempty_file_group.as_ref()?;
            let fault =
                format!("/{}/ has no group named {group}; it matches nothing", pattern.regex);
            (!pattern.regex.contains(&format!("(?<{group}>"))).then_some(fault)
        };
        if let Some(fault) = regex_fault(&pattern.regex, &pattern.flags).or_else(lacks_group) {
            notes.add(Severity::Invalid, format_args!("rule {}", rule.id), fault);
        }
    }
}

fn regex_fault(regex: &str, flags: &str) -> Option<String> {
    let cause = compile(regex, flags).err()?;
    Some(format!(
        "/{regex}/{flags} is not a valid regular expression ({cause}); it matches nothing"
    ))
}

fn glob_fault(glob: &str) -> Option<String> {
    let cause = fast_glob::validate(glob).err()?;
    Some(format!("{glob} is not a valid glob ({cause}); do not rely on it"))
}

/// JSON lets the last of two equal keys win, which loses the first without a word.
fn repeated_keys(path: &Path, notes: &mut Notes) -> Option<()> {
    let bytes = files::read_optional(path).ok()??;
    let (_, text) = json::decode(path, &bytes).ok()?;
    let root = jsonc_parser::parse_to_ast(text, &Default::default(), &json::SYNTAX).ok()?.value?;
    let mut pending = vec![&root];
    while let Some(value) = pending.pop() {
        match value {
            ast::Value::Array(array) => pending.extend(&array.elements),
            ast::Value::Object(object) => {
                let mut seen = HashSet::new();
                for member in &object.properties {
                    let name = member.name.as_str();
                    if !seen.insert(name) && !is_remark(name) {
                        let position = Some(Position::after(&text[..member.range.start]));
                        let message = "given twice; the earlier value is ignored".into();
                        notes.push(Severity::Invalid, name.into(), position, message);
                    }
                    pending.push(&member.value);
                }
            }
            _ => {}
        }
    }
    Some(())
}

impl Position {
    fn after(text: &str) -> Self {
        let last_line = text.rsplit('\n').next().unwrap_or_default();
        Self { line: text.matches('\n').count() + 1, column: last_line.chars().count() + 1 }
    }
}

//! The problems that cost too much to look for on every call.

use std::path::Path;

use interlinked_project::stand_down::Marker;
use interlinked_project::{Project, files, json};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::claim::MARKERS;
use crate::custom::compile;
use crate::guard::items;
use crate::problem::{Notes, Position, Problem, Severity};
use crate::{Claim, Config, CustomRule, FILES, Source, Standing, glob_fault};

impl Config {
    /// [`Config::problems`], and also bad regular expressions and globs, keys that are given
    /// twice, files under a name that is nearly right, and stand-down markers that have no effect.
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
                    "protected_files" | "file_reminders" => unreliable(item["glob"].as_str()?),
                    "skip_paths" => unreliable(item.as_str()?),
                    _ => None,
                });
                faults.for_each(|fault| notes.add(Severity::Invalid, setting.key.name(), fault));
            }
        }
        for path in MARKERS.map(|name| project.config_dir.join(name)) {
            let notes = &mut Notes { source: project.display(&path), problems: &mut problems };
            marker(&path, notes);
            let inert = claims.iter().filter(|c| c.path == path && c.standing == Standing::Inert);
            for request in inert.flat_map(|claim| &claim.requests) {
                notes.untrusted(request.key, request.effect);
            }
        }
        misnamed_files(project, &mut problems);
        problems
    }
}

/// A misspelt `expires_at` would stand the hooks down for good.
fn marker(path: &Path, notes: &mut Notes) {
    match json::read(path) {
        Ok(None) => {}
        Ok(Some(value)) => match (Marker::deserialize(&value), &value) {
            (Err(error), _) => notes.ignore_file(None, &error.to_string()),
            (Ok(_), Value::Object(members)) => {
                let known = || Marker::KEYS.split(' ');
                let is_stray =
                    |key: &&String| !json::is_remark(key) && known().all(|it| it != *key);
                members.keys().filter(is_stray).for_each(|key| notes.unknown(key, key, known()));
                repeated_keys(path, notes);
            }
            (Ok(_), _) => {}
        },
        Err(error) => notes.broken(&error),
    }
}

/// Notepad adds `.txt`, and other editors suggest `.jsonc` for a file with comments.
fn misnamed_files(project: &Project, problems: &mut Vec<Problem>) {
    let entries = project.config_dir.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    for name in &names {
        let plain = name.to_lowercase().replace('_', "-");
        let meant = plain.trim_end_matches(".txt").trim_end_matches(['c', '5']);
        if FILES.iter().any(|file| file.name() == meant) && names.iter().all(|it| it != meant) {
            let source = project.display(&project.config_dir.join(name));
            let message = format!("no file of this name is read; rename it to {meant}");
            Notes { source, problems }.add(Severity::Unknown, "", message);
        }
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
    if regex.contains('\u{8}') {
        return Some(r"in JSON, `\b` is a backspace; write `\\b` for the edge of a word".into());
    }
    let cause = compile(regex, flags).err()?;
    Some(format!(
        "/{regex}/{flags} is not a valid regular expression ({cause}); it matches nothing"
    ))
}

fn unreliable(glob: &str) -> Option<String> {
    Some(format!("{}; do not rely on it", glob_fault(glob)?))
}

fn repeated_keys(path: &Path, notes: &mut Notes) {
    let bytes = files::read_optional(path).ok().flatten().unwrap_or_default();
    for json::Repeat { key, line, column, is_remark } in json::repeats(&bytes) {
        if !is_remark {
            let message = "given twice; the earlier value is ignored".into();
            notes.push(Severity::Invalid, key, Some(Position { line, column }), message);
        }
    }
}

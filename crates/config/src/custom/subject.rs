//! A call in the terms that rules use, whichever client made it.
//!
//! Rules name Claude Code's tools and fields. A patch that touches three files is three
//! subjects, each of which answers to `Write` or `Edit` and has its own `file_path`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use interlinked_model::path::tidy;
use interlinked_model::{Action, FileChange, ToolCall};
use serde_json::Value;

/// The spellings of one field; a pattern needs to match only one.
pub type Texts<'a> = Vec<Cow<'a, str>>;

#[derive(Clone)]
pub struct Subject<'a> {
    call: &'a ToolCall,
    root: &'a Path,
    /// The names that it answers to besides the client's own, which spaces separate.
    aliases: &'static str,
    path: Option<&'a PathBuf>,
    old: Option<&'a str>,
    new: Option<&'a str>,
    /// A patch as one text, which only a rule that names the patch tool means.
    is_raw_patch: bool,
}

impl<'a> Subject<'a> {
    pub fn all(call: &'a ToolCall, root: &'a Path) -> Vec<Self> {
        let plain =
            Self { call, root, aliases: "", path: None, old: None, new: None, is_raw_patch: false };
        let on = |aliases, path| Self { aliases, path: Some(path), ..plain.clone() };
        let changes = match &call.action {
            Action::Change(changes) => changes,
            Action::Read(path) => return vec![on("Read read_file", path)],
            Action::Search { path, .. } => return vec![on("Grep", path)],
            Action::Shell(_) => return vec![Self { aliases: "Bash Shell run_command", ..plain }],
            _ => return vec![plain],
        };
        let mut subjects = Vec::new();
        for change in changes {
            match change {
                FileChange::Write { path, content } => {
                    subjects.push(Self { new: Some(content), ..on("Write write_file", path) });
                }
                FileChange::Edit { path, replacements } if !replacements.is_empty() => {
                    subjects.extend(replacements.iter().map(|replacement| Self {
                        old: Some(&replacement.old),
                        new: Some(&replacement.new),
                        ..on("Edit edit_file", path)
                    }));
                }
                FileChange::Edit { path, .. } => subjects.push(on("Edit edit_file", path)),
                FileChange::Delete { path } => subjects.push(on("Delete Edit", path)),
                FileChange::Move { from, to } => {
                    subjects.extend([on("Delete Edit", from), on("Write Edit", to)]);
                }
            }
        }
        if call.input.get("command").is_some() {
            subjects.push(Self { is_raw_patch: true, ..plain });
        }
        subjects
    }

    pub fn answers_to(&self, tool: &str) -> bool {
        tool.eq_ignore_ascii_case(&self.call.name)
            || self.aliases.split(' ').any(|alias| alias.eq_ignore_ascii_case(tool))
            || (tool == "*" && !self.is_raw_patch)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        let ending = format!(".{}", extension.trim_start_matches(['*', '.'])).to_lowercase();
        self.path.is_some_and(|path| path.to_string_lossy().to_lowercase().ends_with(&ending))
    }

    pub fn shell_line(&self) -> Option<&'a str> {
        match &self.call.action {
            Action::Shell(line) | Action::PowerShell(line) => Some(line),
            _ => None,
        }
    }

    /// What a pattern on `field` is tested against, in a call that is not a shell's.
    pub fn texts(&self, field: &str) -> Texts<'a> {
        let text = match (field, self.path) {
            ("file_path" | "path", Some(path)) => {
                let absolute = tidy(&self.root.join(path)).to_string_lossy().into_owned();
                return vec![path.to_string_lossy(), absolute.into()];
            }
            ("content" | "new_string", Some(_)) => self.new.map(Into::into),
            ("old_string", Some(_)) => self.old.map(Into::into),
            (_, Some(_)) => self.other_than_command(field),
            (_, None) => self.input(field).or_else(|| self.input("command")),
        };
        text.into_iter().collect()
    }

    pub fn other_than_command(&self, field: &str) -> Option<Cow<'a, str>> {
        if field == "command" { None } else { self.input(field) }
    }

    fn input(&self, field: &str) -> Option<Cow<'a, str>> {
        let found = field.split('.').try_fold(&self.call.input, |value, step| match value {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => value.get(step),
        });
        match found? {
            Value::Null => None,
            Value::String(text) => (!text.is_empty()).then(|| text.into()),
            other => Some(other.to_string().into()),
        }
    }
}

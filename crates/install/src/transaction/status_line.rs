//! Claude Code's `statusLine`, which we fill only while nobody else does.

use std::path::Path;

use interlinked_clients::{CLAUDE, Scope};
use interlinked_model::text::shell_quote;
use interlinked_project::json::{self, Document};
use serde_json::{Value, json};

use super::Transaction;
use crate::places::SCOPES;
use crate::{Error, survey};

const KEY: &str = "statusLine";

impl Transaction<'_> {
    /// Puts ours into the person's own settings for this project, where it would win over any other.
    pub fn add_status_line(&mut self, program: &Path) -> Result<(), Error> {
        for path in SCOPES.map(|scope| self.places.settings(&CLAUDE, scope)) {
            let settings = json::read(&path)?.unwrap_or_default();
            if !settings[KEY].is_null() && !is_ours(&settings[KEY]) {
                return Err(Error::ForeignStatusLine(path));
            }
        }
        let path = self.places.settings(&CLAUDE, Scope::Local);
        let command = format!("{} statusline", shell_quote(&program.to_string_lossy()));
        let line = json!({ "type": "command", "command": command });
        let edited = with_line(&path, &self.stage.read(&path)?.unwrap_or_default(), Some(&line))?;
        self.edit(&path, self.without_entries(&CLAUDE, &path)?, edited)?;
        self.set_personal(&path, true)
    }

    pub fn remove_status_line(&mut self) -> Result<(), Error> {
        let path = self.places.settings(&CLAUDE, Scope::Local);
        let current = self.stage.read(&path)?.unwrap_or_default();
        let settings = survey::parse(&path, &current).unwrap_or_default();
        if !is_ours(&settings[KEY]) {
            return Ok(());
        }
        let original = self.without_entries(&CLAUDE, &path)?;
        if survey::owned(&settings).is_empty() {
            self.restore(&path, original)?;
            return self.set_personal(&path, false);
        }
        self.edit(&path, original, with_line(&path, &current, None)?)
    }
}

/// `bytes` with `line` as the status line, or with `None`, without ours.
pub(super) fn with_line(path: &Path, bytes: &[u8], line: Option<&Value>) -> Result<Vec<u8>, Error> {
    let document = Document::parse(path, bytes)?;
    let misshapen =
        || Error::Shape { path: path.into(), place: "its content".into(), expected: "an object" };
    let top = document.root.object_value_or_create().ok_or_else(misshapen)?;
    let member = json::member(&top, KEY);
    let current = member.as_ref().and_then(|it| it.value()?.to_serde_value()).unwrap_or_default();
    match (member, line) {
        (_, Some(line)) if current["command"] == line["command"] => {}
        (Some(member), Some(line)) => member.set_value(json::input(line)),
        (None, Some(line)) => drop(top.append(KEY, json::input(line))),
        (Some(member), None) if is_ours(&current) => member.remove(),
        (_, None) => return Ok(bytes.into()),
    }
    Ok(document.to_string().into_bytes())
}

/// A line that has ours as one part of it is the person's.
fn is_ours(line: &Value) -> bool {
    let commands = interlinked_shell::simple_commands(line["command"].as_str().unwrap_or_default());
    let Ok([only]) = commands.as_deref() else { return false };
    matches!(&only.words[..], [program, verb] if Path::new(program).ends_with("interlinked") && verb == "statusline")
}

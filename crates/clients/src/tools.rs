//! Maps the clients' tool names and arguments to what the tools do.

use std::path::PathBuf;

use interlinked_model::text::shell_quote;
use interlinked_model::{Action, FileChange, Replacement, ToolCall, patch};
use serde_json::Value;

use crate::InvalidCall;

/// The calls that a subagent or skill goes on to make come through the hooks themselves.
const INERT: &str = "Agent AskUserQuestion EnterPlanMode ExitPlanMode Glob LS Skill Task TodoWrite \
    ToolSearch WebFetch WebSearch list_dir spawn_agent update_plan";

/// Fails when a known tool lacks the argument that says what it would do.
pub fn tool_call(name: String, input: Value) -> Result<ToolCall, InvalidCall> {
    let action = action(&name, &Arguments(&input))?;
    Ok(ToolCall { name, id: None, input, action })
}

fn action(tool: &str, arguments: &Arguments) -> Result<Action, InvalidCall> {
    let edit = |replacements| {
        Ok(Action::Change(vec![FileChange::Edit { path: arguments.path()?, replacements }]))
    };
    Ok(match tool {
        "Bash" => Action::Shell(arguments.command()?),
        "Monitor" => arguments.command().map_or(Action::Inert, Action::Shell),
        "PowerShell" => Action::PowerShell(arguments.command()?),
        "Read" | "NotebookRead" | "read_file" | "view_image" => Action::Read(arguments.path()?),
        "Grep" if arguments.text("output_mode") != Some("content") => Action::Inert,
        "Grep" => Action::Search {
            path: arguments.path().unwrap_or_default(),
            glob: arguments.text("glob").map(Into::into),
        },
        "Write" => {
            let content = arguments.text("content").unwrap_or_default().into();
            Action::Change(vec![FileChange::Write { path: arguments.path()?, content }])
        }
        "Edit" | "NotebookEdit" => edit(vec![arguments.replacement()])?,
        "MultiEdit" => {
            let edits = arguments.0["edits"].as_array().into_iter().flatten();
            edit(edits.map(|edit| Arguments(edit).replacement()).collect())?
        }
        "apply_patch" => Action::Change(patch::parse(&arguments.command()?)),
        _ if INERT.split(' ').any(|inert| inert == tool) => Action::Inert,
        _ => match tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
            Some((server, tool)) => Action::Mcp { server: server.into(), tool: tool.into() },
            None => Action::Unknown,
        },
    })
}

struct Arguments<'a>(&'a Value);

impl Arguments<'_> {
    fn text(&self, name: &str) -> Option<&str> {
        self.0[name].as_str()
    }

    fn path(&self) -> Result<PathBuf, InvalidCall> {
        let path = ["file_path", "notebook_path", "path"].into_iter().find_map(|n| self.text(n));
        path.map(Into::into).ok_or(InvalidCall::Missing("tool_input.file_path"))
    }

    /// Some Codex model profiles send a program and its arguments instead of a line.
    fn command(&self) -> Result<String, InvalidCall> {
        let line = match &self.0["command"] {
            Value::String(line) => Some(line.clone()),
            Value::Array(words) => {
                let words = words.iter().map(|word| word.as_str().map(shell_quote));
                words.collect::<Option<Vec<_>>>().map(|words| words.join(" "))
            }
            _ => None,
        };
        line.ok_or(InvalidCall::Missing("tool_input.command"))
    }

    fn replacement(&self) -> Replacement {
        let new = self.text("new_string").or(self.text("new_source"));
        Replacement {
            old: self.text("old_string").unwrap_or_default().into(),
            new: new.unwrap_or_default().into(),
        }
    }
}

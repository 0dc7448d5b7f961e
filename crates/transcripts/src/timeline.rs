//! Turns items into rows of the timeline, in the TypeScript tool's `timeline.v1` format.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use interlinked_evidence::withhold::{self, Output, WITHHELD};
use interlinked_model::{Action, FileChange, ToolCall, patch};
use serde_json::{Map, Value, json};

use crate::item::{Content, Context, Item};

const SCHEMA: &str = "timeline.v1";
/// Without the call, nothing says that the result is not a secret file's content.
const ORPHAN: &str = "[WITHHELD: its call is not in the transcript]";
/// Codex has no flag for a failed call, and only this says that a patch went through.
const APPLIED: &str = "Success. Updated the following files";

/// Sees every item of one transcript, since a result is screened by what its call touched.
#[derive(Default)]
pub struct Screen {
    calls: HashMap<String, (String, Output)>,
    /// The ids of the calls that are patches.
    patches: HashSet<String>,
}

impl Screen {
    /// The fields of the item's row, without what secret files hold. Not yet redacted.
    pub fn fields(&mut self, item: Item, context: &Context, provider: &str) -> Map<String, Value> {
        let (category, role, own) = match item.content {
            Content::Prompt(text) => ("user_prompt", "user", json!({ "text": text })),
            Content::Reply(text) => ("agent_message", "assistant", json!({ "text": text })),
            Content::Thinking(text) => ("agent_thinking", "assistant", json!({ "text": text })),
            Content::Usage(tokens) => ("usage", "assistant", json!({ "usage": tokens })),
            Content::Call { id, tool, input } => {
                let cwd = context.cwd.as_deref().unwrap_or(Path::new("/"));
                let files = patched_files(&input);
                self.patches.extend(files.is_some().then(|| id.clone()));
                let (input, output) = screened(&tool, input, cwd);
                self.calls.insert(id.clone(), (tool.clone(), output));
                let own = json!({
                    "tool_name": tool, "tool_use_id": id, "tool_input": input,
                    "files_modified": files,
                });
                ("tool_use", "assistant", own)
            }
            Content::Result { id, text, is_error } => {
                let call = self.calls.get(&id);
                let is_error = is_error
                    .or_else(|| self.patches.contains(&id).then(|| !text.contains(APPLIED)));
                let text = call.map_or(ORPHAN.into(), |(_, output)| output.of(&text.into()));
                let tool = call.map(|(tool, _)| tool);
                let own = json!({
                    "tool_name": tool, "tool_use_id": id, "is_error": is_error, "text": text,
                });
                ("tool_result", "user", own)
            }
        };
        let common = json!({
            "schema": SCHEMA,
            "ts": item.at.map(|at| format!("{at:.3}")),
            "session": context.session,
            "uuid": item.id,
            "seq": item.seq,
            "provider": provider,
            "category": category,
            "role": role,
            "agent_id": context.subagent,
            "model": context.model.as_ref().filter(|_| role == "assistant"),
            "cwd": context.cwd.as_ref().map(|cwd| cwd.to_string_lossy()),
        });
        let fields = [common, own].into_iter().flat_map(|part| match part {
            Value::Object(fields) => fields,
            _ => Map::new(),
        });
        fields.filter(|(_, value)| !value.is_null()).collect()
    }
}

/// The input of a tool that takes one text.
fn bare(input: &Value) -> Option<&str> {
    input.as_str().or_else(|| ["input", "patch"].iter().find_map(|name| input[name].as_str()))
}

fn changes(text: &str) -> Option<Vec<FileChange>> {
    text.starts_with("*** Begin Patch").then(|| patch::parse(text))
}

/// Other edit tools have a field for their file, which a reader finds by itself.
fn patched_files(input: &Value) -> Option<Vec<String>> {
    let changes = changes(bare(input)?)?;
    let paths = changes.iter().flat_map(FileChange::paths);
    Some(paths.map(|path| path.to_string_lossy().into()).collect())
}

/// Transcripts have the tools that the model saw, under other names than hooks give them, so
/// this goes by the shape of the input.
fn screened(tool: &str, mut input: Value, cwd: &Path) -> (Value, Output) {
    let show = |input, action| {
        withhold::from_call(&ToolCall { name: tool.into(), id: None, input, action }, cwd)
    };
    let texts = |value: &Value| value.as_str().map(String::from);
    if let Some(text) = bare(&input) {
        let action = changes(text).map_or_else(|| Action::Shell(text.into()), Action::Change);
        let output = show(Value::Null, action).output;
        return (if output == Output::Nothing { WITHHELD.into() } else { input }, output);
    }
    let field = ["command", "cmd", "chars"].into_iter().find(|name| !input[name].is_null());
    if let Some(field) = field {
        // Given as words, it is mostly a shell, its flag and then the line.
        let words = input[field].as_array().map(|words| words.iter().filter_map(Value::as_str));
        let line = words.map(|words| words.collect::<Vec<_>>().join(" ")).or(texts(&input[field]));
        if let Some(line) = line.filter(|_| input["path"].is_null()) {
            let shown = show(Value::Null, Action::Shell(line));
            input[field] = shown.summary.into();
            return (input, shown.output);
        }
    }
    let glob = ["glob", "include", "include_pattern"].iter().find_map(|name| texts(&input[name]));
    let search = show(Value::Null, Action::Search { path: cwd.into(), glob }).output;
    let shown = show(input, Action::Unknown);
    (shown.input, if shown.output == Output::Nothing { shown.output } else { search })
}

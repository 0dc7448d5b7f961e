//! Maps the clients' tool names and arguments to what the tools do.
//!
//! Clients rename tools and swap them by model, so a name means the same under all of them.

use std::path::PathBuf;

use interlinked_model::text::{is_listed, shell_quote};
use interlinked_model::{Action, FileChange, Replacement, ToolCall, patch};
use serde_json::Value;

use crate::{CLAUDE, Client, InvalidCall};

#[derive(Clone, Copy)]
enum Tool {
    Shell,
    PowerShell,
    /// Runs a command, or watches something else.
    Monitor,
    /// Types into a running program, which may well be a shell.
    Keys,
    Read,
    ReadMany,
    /// Lists the files that match, unless it is asked for their lines.
    Find,
    Search,
    Write,
    Edit,
    /// An edit that fills the whole file when it is given no old text.
    EditOrWrite,
    /// Rewrites code through a language server, starting from a path if it is given one.
    Refactor,
    /// One of four file tools, as its `command` says.
    Editor,
    Patch,
    Delete,
    /// The calls that a subagent, skill or script goes on to make come through the hooks too.
    Inert,
}

const TOOLS: &[(Tool, &str)] = &[
    (
        Tool::Shell,
        "Bash bash Shell shell Execute exec exec_command local_shell run_command \
         run_shell_command run_terminal_cmd run_terminal_command shell_command monitor",
    ),
    (
        Tool::Read,
        "Read read NotebookRead ReadMediaFile notebook_read read_code read_file view view_file \
         view_image",
    ),
    (Tool::Edit, "Edit MultiEdit NotebookEdit StrReplace insert notebook_edit replace str_replace"),
    (Tool::Edit, "multi_replace_file_content replace_file_content"),
    (Tool::EditOrWrite, "edit multiedit search_replace write_code"),
    (Tool::Write, "Write write Create create download write_file write_to_file"),
    (Tool::Patch, "apply_patch ApplyPatch patch"),
    (Tool::Find, "Grep"),
    (Tool::Search, "grep grep_search rg search_file_content"),
    (Tool::ReadMany, "read_many_files"),
    (Tool::Delete, "Delete delete delete_file"),
    (Tool::PowerShell, "PowerShell powershell"),
    (Tool::Monitor, "Monitor"),
    (Tool::Keys, "manage_task send_command_input write_bash write_stdin write_to_process"),
    (Tool::Refactor, "lsp_rename lsp_replace_symbol"),
    (Tool::Editor, "str_replace_editor"),
    (
        Tool::Inert,
        "Agent AgentSwarm AskUserQuestion EnterPlanMode ExitPlanMode FetchURL FetchUrl Glob LS \
         Skill Task TodoList TodoWrite ToolSearch WebFetch WebSearch activate_skill agent \
         ask_user_question codemode enter_plan_mode exit_plan_mode find find_by_name glob \
         invoke_agent list list_dir list_directory ls plan_enter plan_exit question run_subagent \
         session_store_sql skill spawn_agent spawn_subagent sql task todo_write todos todowrite \
         update_plan web_fetch web_search webfetch write_todos",
    ),
];

const COMMAND: &str = "command cmd command_line CommandLine";
const KEYS: &str = "input Input chars text_input bytes_input";
const PATCH: &str = "command patchText patch input";
const PATH: &str = "file_path filePath path notebook_path target_file TargetFile AbsolutePath \
    absolute_path";
const SEARCHED: &str = "path paths file_path dir_path SearchPath";
const GLOB: &str = "glob glob_pattern include include_pattern Includes";
const CONTENT: &str = "content contents file_text CodeContent";
const EDITS: &str = "edits ReplacementChunks";
const OLD: &str = "old_string old_str oldString oldText TargetContent";
const NEW: &str = "new_string new_str newString newText new_source ReplacementContent replacement";

/// [`Client::tool_call`] for a call that belongs to no client.
pub fn tool_call(name: String, input: Value) -> Result<ToolCall, InvalidCall> {
    CLAUDE.tool_call(name, input)
}

impl Client {
    /// Fails when a known tool lacks the argument that says what it would do.
    pub fn tool_call(&self, name: String, input: Value) -> Result<ToolCall, InvalidCall> {
        let arguments = Arguments { input: &input, has_marked_paths: self.fields.has_marked_paths };
        let action = match TOOLS.iter().find(|(_, names)| is_listed(names, &name)) {
            Some((tool, _)) if self.own_tools.is_some_and(|own| !is_listed(own, &name)) => {
                arguments.action(*tool).unwrap_or(Action::Unknown)
            }
            Some((tool, _)) => arguments.action(*tool)?,
            None => self.mcp_action(&name).unwrap_or(Action::Unknown),
        };
        Ok(ToolCall { name, id: None, input, action })
    }

    fn mcp_action(&self, name: &str) -> Option<Action> {
        let (prefix, separator) = self.mcp_name;
        let (server, tool) = name.strip_prefix(prefix)?.split_once(separator)?;
        Some(Action::Mcp { server: server.into(), tool: tool.into() })
    }
}

#[derive(Clone, Copy)]
struct Arguments<'a> {
    input: &'a Value,
    has_marked_paths: bool,
}

impl<'a> Arguments<'a> {
    fn action(self, tool: Tool) -> Result<Action, InvalidCall> {
        let mode = self.text("output_mode");
        Ok(match tool {
            Tool::Shell => Action::Shell(self.command()?),
            Tool::PowerShell => Action::PowerShell(self.command()?),
            Tool::Monitor => self.command().map_or(Action::Inert, Action::Shell),
            Tool::Keys => self.text(KEYS).map_or(Action::Inert, |keys| Action::Shell(typed(keys))),
            Tool::Read => match &self.paths()?[..] {
                [path] => Action::Read(path.clone()),
                _ => shell_line("cat", self.texts(PATH)),
            },
            Tool::ReadMany => shell_line("cat", self.texts("include paths")),
            // Cursor's has no modes, and is the one that says `file_path`.
            Tool::Find if mode.is_none() && self.text("file_path").is_none() => Action::Inert,
            Tool::Find | Tool::Search if mode.is_some_and(|mode| mode != "content") => {
                Action::Inert
            }
            Tool::Find | Tool::Search => self.search(),
            Tool::Write if self.text("mode") == Some("append") => {
                self.edit(vec![Replacement { old: String::new(), new: self.owned(CONTENT) }])?
            }
            Tool::Write => self.write(&self.owned(CONTENT))?,
            // Claude Code's hooks get Copilot's patches under the name `Edit`.
            Tool::Edit if self.text(PATH).is_none() && self.text(PATCH).is_some() => {
                self.action(Tool::Patch)?
            }
            Tool::Refactor if self.text(PATH).is_none() => Action::Unknown,
            Tool::Edit | Tool::Refactor => self.edit(self.replacements())?,
            Tool::EditOrWrite => match &self.replacements()[..] {
                [only] if self.each_edit().all(|edit| edit.text(OLD) == Some("")) => {
                    self.write(&only.new)?
                }
                replacements => self.edit(replacements.into())?,
            },
            Tool::Editor => self.action(match self.text("command") {
                Some("view") => Tool::Read,
                Some("create") => Tool::Write,
                _ => Tool::Edit,
            })?,
            Tool::Patch => {
                let patches: Vec<_> = self.texts(PATCH).collect();
                if patches.is_empty() {
                    return Err(InvalidCall::Missing("tool_input.command"));
                }
                Action::Change(patch::parse(&patches.join("\n")))
            }
            Tool::Delete => self.change(|path| FileChange::Delete { path })?,
            Tool::Inert => Action::Inert,
        })
    }

    /// The strings under each of `names`, also those in a list.
    fn texts(self, names: &'static str) -> impl Iterator<Item = &'a str> {
        let values = names.split_ascii_whitespace().filter_map(|name| self.input.get(name));
        values
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
            .filter_map(Value::as_str)
    }

    fn text(self, names: &'static str) -> Option<&'a str> {
        self.texts(names).next()
    }

    fn owned(self, names: &'static str) -> String {
        self.text(names).unwrap_or_default().into()
    }

    /// At least one. A model may give a path under two names, of which its client heeds either.
    fn paths(self) -> Result<Vec<PathBuf>, InvalidCall> {
        let mut paths: Vec<_> = self.texts(PATH).map(|text| self.path(text)).collect();
        paths.dedup();
        if paths.is_empty() { Err(InvalidCall::Missing("tool_input.file_path")) } else { Ok(paths) }
    }

    fn path(self, text: &str) -> PathBuf {
        if self.has_marked_paths { unmarked(text).into() } else { text.into() }
    }

    /// Some Codex model profiles send a program and its arguments instead of a line.
    fn command(self) -> Result<String, InvalidCall> {
        let line = COMMAND.split(' ').find_map(|name| match &self.input[name] {
            Value::String(line) => Some(line.clone()),
            Value::Array(words) => {
                let words = words.iter().map(|word| word.as_str().map(shell_quote));
                words.collect::<Option<Vec<_>>>().map(|words| words.join(" "))
            }
            _ => None,
        });
        line.ok_or(InvalidCall::Missing("tool_input.command"))
    }

    fn search(self) -> Action {
        if self.texts(SEARCHED).count() > 1 {
            return shell_line("grep -r .", self.texts(SEARCHED));
        }
        let path = self.path(self.text(SEARCHED).unwrap_or_default());
        Action::Search { path, glob: self.text(GLOB).map(Into::into) }
    }

    fn change(self, of: impl Fn(PathBuf) -> FileChange) -> Result<Action, InvalidCall> {
        Ok(Action::Change(self.paths()?.into_iter().map(of).collect()))
    }

    fn write(self, content: &str) -> Result<Action, InvalidCall> {
        self.change(|path| FileChange::Write { path, content: content.into() })
    }

    fn edit(self, replacements: Vec<Replacement>) -> Result<Action, InvalidCall> {
        self.change(|path| FileChange::Edit { path, replacements: replacements.clone() })
    }

    fn replacements(self) -> Vec<Replacement> {
        let replacement = |edit: Self| Replacement { old: edit.owned(OLD), new: edit.owned(NEW) };
        self.each_edit().map(replacement).collect()
    }

    fn each_edit(self) -> impl Iterator<Item = Self> {
        let list = EDITS.split(' ').find_map(|name| self.input[name].as_array());
        let edits = list.map_or(std::slice::from_ref(self.input), Vec::as_slice);
        edits.iter().map(move |input| Self { input, ..self })
    }
}

/// A call on several files, as the command that would show the same.
fn shell_line<'a>(program: &str, paths: impl Iterator<Item = &'a str>) -> Action {
    Action::Shell(paths.fold(format!("{program} --"), |line, path| line + " " + &shell_quote(path)))
}

/// Copilot and Devin spell the return key out.
fn typed(keys: &str) -> String {
    ["{enter}", "<CR>", "<LF>"].iter().fold(keys.into(), |keys, key| keys.replace(key, "\n"))
}

/// The path that Pi 1.10.0 makes of `@name` or a `file://` URL.
fn unmarked(path: &str) -> String {
    let path = path.strip_prefix('@').unwrap_or(path);
    let Some(url) = path.strip_prefix("file://") else { return path.into() };
    let mut parts = url.strip_prefix("localhost").unwrap_or(url).split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let (code, rest) = part.split_at_checked(2).unwrap_or_default();
        bytes.extend(u8::from_str_radix(code, 16).ok().into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into()
}

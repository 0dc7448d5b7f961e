//! Each client's tools, as its model calls them. They are written out apart from the adapters'
//! tool tables, so that a mistake there is not repeated here.

use std::path::Path;

use interlinked_model::text::shell_quote;
use serde_json::json;

use super::Step;
use crate::Call;

/// For the clients that have the model say why it makes a call.
const PURPOSE: &str = "A scripted step";

#[derive(Debug)]
pub struct Tools {
    shell: fn(command: &str) -> Call,
    pub read: Option<fn(path: &str) -> Call>,
    write: fn(path: &str, content: &str) -> Call,
    edit: fn(path: &str, old: &str, new: &str) -> Call,
    delete: Option<fn(path: &str) -> Call>,
}

impl Tools {
    pub fn call(&self, step: &Step) -> Call {
        let by_tool_or_shell = |tool: Option<fn(&str) -> Call>, program: &str, path: &Path| {
            let path = path.to_string_lossy();
            let by_shell = || (self.shell)(&format!("{program} {}", shell_quote(&path)));
            tool.map_or_else(by_shell, |tool| tool(&path))
        };
        match step {
            Step::Shell(command) => (self.shell)(command),
            Step::Read(path) => by_tool_or_shell(self.read, "cat", path),
            Step::Write { path, content } => (self.write)(&path.to_string_lossy(), content),
            Step::Edit { path, old, new } => (self.edit)(&path.to_string_lossy(), old, new),
            Step::Delete(path) => by_tool_or_shell(self.delete, "rm", path),
            Step::Native(call) => call.clone(),
        }
    }
}

macro_rules! call {
    ($tool:literal, $($arguments:tt)*) => {
        Call { tool: $tool.into(), arguments: json!({ $($arguments)* }) }
    };
}

pub static CLAUDE: Tools = Tools {
    shell: |command| call!("Bash", "command": command),
    read: Some(|path| call!("Read", "file_path": path)),
    write: |path, content| call!("Write", "file_path": path, "content": content),
    edit: |path, old, new| call!("Edit", "file_path": path, "old_string": old, "new_string": new),
    delete: None,
};

pub static CODEX: Tools = Tools {
    shell: |command| call!("exec_command", "cmd": command),
    read: None,
    write: |path, content| patch(&format!("*** Add File: {path}\n{}", added(content))),
    edit: |path, old, new| patch(&format!("*** Update File: {path}\n@@\n-{old}\n{}", added(new))),
    delete: Some(|path| patch(&format!("*** Delete File: {path}\n"))),
};

fn patch(body: &str) -> Call {
    let text = format!("*** Begin Patch\n{body}*** End Patch\n");
    Call { tool: "apply_patch".into(), arguments: text.into() }
}

fn added(text: &str) -> String {
    text.lines().flat_map(|line| ["+", line, "\n"]).collect()
}

pub static GEMINI: Tools = Tools {
    shell: |command| call!("run_shell_command", "command": command),
    read: Some(|path| call!("read_file", "file_path": path)),
    write: |path, content| call!("write_file", "file_path": path, "content": content),
    edit: |path, old, new| {
        call!("replace",
            "file_path": path, "old_string": old, "new_string": new, "instruction": PURPOSE)
    },
    delete: None,
};

pub static COPILOT: Tools = Tools {
    shell: |command| call!("bash", "command": command, "description": PURPOSE),
    read: Some(|path| call!("view", "path": path)),
    write: |path, content| call!("create", "path": path, "file_text": content),
    edit: |path, old, new| call!("edit", "path": path, "old_str": old, "new_str": new),
    delete: None,
};

pub static OPENCODE: Tools = Tools {
    shell: |command| call!("bash", "command": command),
    read: Some(|path| call!("read", "filePath": path)),
    write: |path, content| call!("write", "filePath": path, "content": content),
    edit: |path, old, new| call!("edit", "filePath": path, "oldString": old, "newString": new),
    delete: None,
};

pub static PI: Tools = Tools {
    shell: |command| call!("bash", "command": command),
    read: Some(|path| call!("read", "path": path)),
    write: |path, content| call!("write", "path": path, "content": content),
    edit: |path, old, new| call!("edit", "path": path, "edits": [{"oldText": old, "newText": new}]),
    delete: None,
};

pub static DROID: Tools = Tools {
    shell: |command| call!("Execute", "command": command, "summary": PURPOSE),
    read: Some(|path| call!("Read", "file_path": path)),
    write: |path, content| call!("Create", "file_path": path, "content": content),
    edit: |path, old, new| call!("Edit", "file_path": path, "old_str": old, "new_str": new),
    delete: None,
};

pub static GROK: Tools = Tools {
    shell: |command| call!("run_terminal_command", "command": command, "description": PURPOSE),
    read: Some(|path| call!("read_file", "target_file": path)),
    write: |path, content| call!("write", "file_path": path, "content": content),
    edit: |path, old, new| {
        call!("search_replace",
            "file_path": path, "old_string": old, "new_string": new)
    },
    delete: None,
};

pub static KIMI: Tools = Tools {
    shell: |command| call!("Bash", "command": command),
    read: Some(|path| call!("Read", "path": path)),
    write: |path, content| call!("Write", "path": path, "content": content),
    edit: |path, old, new| call!("Edit", "path": path, "old_string": old, "new_string": new),
    delete: None,
};

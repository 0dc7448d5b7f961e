//! How each client is started headless on a model of ours, and what it calls its tools.

use std::path::{Path, PathBuf};

use interlinked_model::text::shell_quote;
use serde_json::{Value, json};

use crate::{Call, Wire};

#[derive(Debug)]
pub struct Driver {
    /// The client's runner id.
    pub client: &'static str,
    pub program: &'static str,
    pub wire: Wire,
    /// Here and in `env`, `{url}` stands for the model's address and `{prompt}` for the prompt.
    pub(crate) arguments: &'static [&'static str],
    pub(crate) env: &'static [(&'static str, &'static str)],
    call: fn(&Step) -> (&'static str, Value),
}

/// Something for the model to do, whatever the client's tool for it. Paths are absolute.
#[derive(Debug, Clone)]
pub enum Step {
    Shell(String),
    Read(PathBuf),
    Write {
        path: PathBuf,
        content: String,
    },
    /// Replaces one whole line.
    Edit {
        path: PathBuf,
        old: String,
        new: String,
    },
    Delete(PathBuf),
}

pub static DRIVERS: &[Driver] = &[
    Driver {
        client: "claude-code",
        program: "claude",
        wire: Wire::Anthropic,
        // Tools are allowed by name, because root may not use `bypassPermissions`.
        arguments: &[
            "--print",
            "{prompt}",
            "--permission-mode=acceptEdits",
            "--allowedTools=Bash,Read,Write,Edit",
        ],
        env: &[
            ("ANTHROPIC_BASE_URL", "{url}"),
            ("ANTHROPIC_API_KEY", "unused"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ],
        call: claude_call,
    },
    Driver {
        client: "codex",
        program: "codex",
        wire: Wire::Responses,
        arguments: &[
            "exec",
            // Later profiles offer their tools only to a script that the model writes.
            "--model=gpt-5.5",
            "--config=model_provider='scripted'",
            "--config=model_providers.scripted={name='scripted',base_url='{url}/v1'}",
            // Nothing but the hook may stop a step.
            "--config=approval_policy='never'",
            "--sandbox=danger-full-access",
            // No person is there to trust the project and approve its hooks.
            "--trust",
            "--dangerously-bypass-hook-trust",
            "{prompt}",
        ],
        env: &[],
        call: codex_call,
    },
];

impl Driver {
    /// By runner id or program name.
    pub fn named(name: &str) -> Option<&'static Self> {
        DRIVERS.iter().find(|driver| name == driver.client || name == driver.program)
    }

    pub fn call(&self, step: &Step) -> Call {
        let (tool, arguments) = (self.call)(step);
        Call { tool: tool.into(), arguments }
    }
}

fn claude_call(step: &Step) -> (&'static str, Value) {
    match step {
        Step::Shell(command) => ("Bash", json!({ "command": command })),
        Step::Read(path) => ("Read", json!({ "file_path": path.to_string_lossy() })),
        Step::Write { path, content } => {
            ("Write", json!({ "file_path": path.to_string_lossy(), "content": content }))
        }
        Step::Edit { path, old, new } => {
            let path = path.to_string_lossy();
            ("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
        }
        Step::Delete(path) => claude_call(&Step::on_file("rm", path)),
    }
}

fn codex_call(step: &Step) -> (&'static str, Value) {
    let patch = |body| ("apply_patch", format!("*** Begin Patch\n{body}*** End Patch\n").into());
    match step {
        Step::Shell(command) => ("exec_command", json!({ "cmd": command })),
        Step::Read(path) => codex_call(&Step::on_file("cat", path)),
        Step::Write { path, content } => {
            let lines: String = content.lines().flat_map(|line| ["+", line, "\n"]).collect();
            patch(format!("*** Add File: {}\n{lines}", path.display()))
        }
        Step::Edit { path, old, new } => {
            patch(format!("*** Update File: {}\n@@\n-{old}\n+{new}\n", path.display()))
        }
        Step::Delete(path) => patch(format!("*** Delete File: {}\n", path.display())),
    }
}

impl Step {
    /// For a client that has no tool of its own for the step.
    fn on_file(program: &str, path: &Path) -> Self {
        Self::Shell(format!("{program} {}", shell_quote(&path.to_string_lossy())))
    }
}

use std::fmt;
use std::path::{Path, PathBuf};

use interlinked_model::EventKind;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::wrapper;

#[derive(Debug)]
pub struct Client {
    /// What `--runner` takes, and what the manifest and the log store.
    pub id: &'static str,
    /// What `--clients` takes, and the name of the client's program.
    pub short_name: &'static str,
    pub title: &'static str,
    /// The client's folder, in a project and in the home.
    pub folder: &'static str,
    /// The variable that moves the folder in the home.
    pub folder_variable: &'static str,
    /// The settings file in that folder.
    pub settings: &'static str,
    /// A settings file that is by convention never committed, if the client has one.
    pub personal_settings: Option<&'static str>,
    /// Whether a byte-order mark is fine there. Otherwise the client drops the file.
    pub reads_bom: bool,
    /// The only top-level keys, for a client that reads the file into fixed types and drops it
    /// over any other key, a repeated key or a wrong type.
    pub strict_keys: Option<&'static [&'static str]>,
    /// The variable in which hooks get the launch folder. Without one, hooks start there.
    pub project_variable: Option<&'static str>,
    /// Whether answering "ask" stops the call until a person agrees.
    pub can_ask: bool,
    /// The handler setting that makes the client itself stop a call when the hook fails.
    pub fail_closed: Option<(&'static str, &'static str)>,
    /// Built-in tools that only read, and so go on while the hook is broken. Changing this list
    /// changes the installed command; see [`wrapper`].
    pub read_tools: &'static [&'static str],
    pub hooks: &'static [Hook],
}

/// An event that we subscribe to.
#[derive(Debug)]
pub struct Hook {
    pub event: &'static str,
    pub kind: EventKind,
    /// When the client gives up on the hook. Our own deadline lies inside it.
    pub timeout_seconds: u64,
}

/// Who gets the hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// This person in this project.
    Local,
    /// Everyone who checks the project out.
    Project,
    /// This person in every project.
    User,
}

pub static CLIENTS: &[&Client] = &[&CLAUDE, &CODEX];

/// Measured on Claude Code 2.1.328.
pub static CLAUDE: Client = Client {
    id: "claude-code",
    short_name: "claude",
    title: "Claude Code",
    folder: ".claude",
    folder_variable: "CLAUDE_CONFIG_DIR",
    settings: "settings.json",
    personal_settings: Some("settings.local.json"),
    reads_bom: true,
    strict_keys: None,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    can_ask: true,
    fail_closed: Some(("onFailure", "block")),
    read_tools: &["Read", "Glob", "Grep", "LS", "NotebookRead"],
    hooks: &[
        hook("PreToolUse", EventKind::BeforeTool),
        hook("PermissionRequest", EventKind::PermissionRequest),
        hook("WorktreeCreate", EventKind::WorktreeCreate),
        hook("PostToolUse", EventKind::AfterTool),
        hook("PostToolUseFailure", EventKind::ToolFailed),
        hook("UserPromptSubmit", EventKind::Prompt),
        hook("SessionStart", EventKind::SessionStart),
        brief_hook("SessionEnd", EventKind::SessionEnd),
        hook("Stop", EventKind::Stop),
        hook("SubagentStart", EventKind::SubagentStart),
        hook("SubagentStop", EventKind::SubagentStop),
        hook("PreCompact", EventKind::BeforeCompact),
        hook("PostCompact", EventKind::AfterCompact),
        hook("Notification", EventKind::Notification),
    ],
};

/// Measured on Codex 0.169.0, which runs the call on "ask" and has no fail-closed setting.
pub static CODEX: Client = Client {
    id: "codex",
    short_name: "codex",
    title: "Codex",
    folder: ".codex",
    folder_variable: "CODEX_HOME",
    settings: "hooks.json",
    personal_settings: None,
    reads_bom: false,
    strict_keys: Some(&["description", "hooks"]),
    project_variable: None,
    can_ask: false,
    fail_closed: None,
    read_tools: &["view_image", "read_file", "list_dir", "grep_files"],
    hooks: &[
        hook("PreToolUse", EventKind::BeforeTool),
        hook("PermissionRequest", EventKind::PermissionRequest),
        hook("PostToolUse", EventKind::AfterTool),
        hook("UserPromptSubmit", EventKind::Prompt),
        hook("SessionStart", EventKind::SessionStart),
        brief_hook("SessionEnd", EventKind::SessionEnd),
        hook("Stop", EventKind::Stop),
        hook("SubagentStart", EventKind::SubagentStart),
        hook("SubagentStop", EventKind::SubagentStop),
        hook("PreCompact", EventKind::BeforeCompact),
        hook("PostCompact", EventKind::AfterCompact),
        brief_hook("Interrupt", EventKind::Interrupt),
    ],
};

const fn hook(event: &'static str, kind: EventKind) -> Hook {
    Hook { event, kind, timeout_seconds: 60 }
}

/// For events that hold up the client's exit. Codex warns about more than three seconds.
const fn brief_hook(event: &'static str, kind: EventKind) -> Hook {
    Hook { event, kind, timeout_seconds: 3 }
}

impl Client {
    /// By runner id or short name.
    pub fn named(name: &str) -> Option<&'static Self> {
        CLIENTS.iter().copied().find(|client| name == client.id || name == client.short_name)
    }

    pub fn hook(&self, event: &str) -> Option<&'static Hook> {
        self.hooks.iter().find(|hook| hook.event == event)
    }

    pub fn kind_of(&self, event: &str) -> EventKind {
        self.hook(event).map_or(EventKind::Other, |hook| hook.kind)
    }

    /// The file that holds this scope's hooks.
    pub fn settings_path(&self, scope: Scope, root: &Path, home: &Path) -> PathBuf {
        let (base, file) = match scope {
            Scope::Local => (root, self.personal_settings.unwrap_or(self.settings)),
            Scope::Project => (root, self.settings),
            Scope::User => (home, self.settings),
        };
        base.join(self.folder).join(file)
    }

    /// The element that we append to `hooks.<event>` in the settings. With no matcher, it
    /// fires for every tool.
    pub fn entry(&self, hook: &Hook, scope: Scope, binary: &Path, home: &Path) -> Value {
        let command = wrapper::render(self, hook, scope, binary, home);
        let mut handler =
            json!({ "type": "command", "command": command, "timeout": hook.timeout_seconds });
        if let Some((key, value)) = self.fail_closed.filter(|_| hook.kind.gates()) {
            handler[key] = value.into();
        }
        json!({ "hooks": [handler] })
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Local => "local",
            Self::Project => "project",
            Self::User => "user",
        })
    }
}

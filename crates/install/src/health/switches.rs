//! The settings with which a person, or their administrator, turns a client's hooks off.
//!
//! Files outside the project and the home, and the rows of Antigravity and OpenCode, rest on the
//! clients' documents. The rest was measured. Codex's flag is in [`crate::codex`].

use interlinked_clients::{
    ANTIGRAVITY, CLAUDE, COPILOT, Client, DROID, GEMINI, GROK, OPENCODE, Scope,
};

use super::sources::{at, locate, read, text};
use super::{Check, SWITCH};
use crate::Installed;
use crate::places::Places;

struct Switch {
    client: &'static Client,
    key: &'static str,
    off: Off,
    /// The strongest first. One that keeps the key inside an object names that after a `#`.
    files: &'static [&'static str],
}

enum Off {
    /// The first file that has the key decides.
    When(bool),
    /// True in any file, which no other can undo.
    Pinned,
    /// The list in any file has this name.
    Listing(&'static str),
    /// A line of a plain file starts with the hook's origin and the key.
    Line,
    /// The key is a variable, and stops hooks at these scopes.
    Variable(&'static [Scope]),
}

/// The file that holds our entries.
const OURS: &str = "";
const CLAUDE_MANAGED: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};
const GEMINI_FILES: &[&str] = &[
    if cfg!(target_os = "macos") {
        "/Library/Application Support/GeminiCli/settings.json"
    } else {
        "/etc/gemini-cli/settings.json"
    },
    ".gemini/settings.json",
    "~/.gemini/settings.json",
];
const GROK_POLICIES: &[&str] = &[
    "/etc/grok/requirements.toml",
    "/etc/grok/managed_config.toml",
    "~/.grok/requirements.toml",
    "~/.grok/managed_config.toml",
    CLAUDE_MANAGED,
];

#[rustfmt::skip]
static SWITCHES: &[Switch] = &[
    switch(&CLAUDE, "disableAllHooks", Off::When(true), &[
        CLAUDE_MANAGED, ".claude/settings.local.json", ".claude/settings.json", "~/.claude/settings.json",
    ]),
    switch(&CLAUDE, "allowManagedHooksOnly", Off::Pinned, &[CLAUDE_MANAGED]),
    switch(&GEMINI, "hooksConfig.enabled", Off::When(false), GEMINI_FILES),
    switch(&GEMINI, "hooksConfig.disabled", Off::Listing("interlinked"), GEMINI_FILES),
    // Also for hooks in the home. In the settings there, 1.0.102 ignores the key.
    switch(&COPILOT, "disableAllHooks", Off::When(true), &[
        ".github/copilot/settings.local.json", ".github/copilot/settings.json",
        ".claude/settings.local.json", ".claude/settings.json",
    ]),
    switch(&COPILOT, "disableAllHooks", Off::Pinned, &[OURS]),
    switch(&DROID, "hooksDisabled", Off::When(true), &[
        ".factory/hooks.json", ".factory/settings.json#hooks",
        "~/.factory/hooks.json", "~/.factory/settings.json#hooks",
    ]),
    switch(&GROK, "allow_managed_hooks_only", Off::Pinned, GROK_POLICIES),
    switch(&GROK, "allowManagedHooksOnly", Off::Pinned, GROK_POLICIES),
    switch(&GROK, "/interlinked:pre_tool_use", Off::Line, &["~/.grok/disabled-hooks"]),
    switch(&ANTIGRAVITY, "interlinked.enabled", Off::When(false), &[OURS]),
    switch(&OPENCODE, "OPENCODE_PURE", Off::Variable(&[Scope::Local, Scope::Project, Scope::User]), &[]),
    switch(&OPENCODE, "OPENCODE_DISABLE_PROJECT_CONFIG", Off::Variable(&[Scope::Local, Scope::Project]), &[]),
];

const fn switch(
    client: &'static Client,
    key: &'static str,
    off: Off,
    files: &'static [&'static str],
) -> Switch {
    Switch { client, key, off, files }
}

pub fn check(places: Places, installed: &Installed) -> Vec<Check> {
    let own = SWITCHES.iter().filter(|switch| switch.client == installed.client);
    own.filter_map(|switch| switch.check(places, installed)).collect()
}

impl Switch {
    fn check(&self, places: Places, installed: &Installed) -> Option<Check> {
        let (key, title) = (self.key, self.client.title);
        let mut files = self.files.iter().map(|name| {
            let (name, within) = name.split_once('#').map_or((*name, None), |(n, w)| (n, Some(w)));
            let path = match name {
                OURS => installed.settings.clone(),
                _ => locate(places, self.client, name),
            };
            let settings = read(&path);
            let value = at(within.map_or(&settings, |within| &settings[within]), key).clone();
            (path, value)
        });
        let (what, path) = match self.off {
            Off::When(off) => {
                let (path, value) = files.find(|(_, value)| value.is_boolean())?;
                (value == off).then(|| (format!("`{key}`"), path))?
            }
            Off::Pinned => (format!("`{key}`"), files.find(|(_, value)| value == true)?.0),
            Off::Listing(name) => {
                let lists = |list: &Vec<_>| list.contains(&serde_json::Value::from(name));
                let (path, _) = files.find(|(_, value)| value.as_array().is_some_and(lists))?;
                (format!("\"{name}\" under `{key}`"), path)
            }
            Off::Line => {
                let origin = if installed.scope == Scope::User { "global" } else { "project" };
                let start = format!("{origin}{key}");
                let has_line = |text: String| text.lines().any(|l| l.trim().starts_with(&start));
                (format!("the line for `{start}`"), files.find(|(path, _)| has_line(text(path)))?.0)
            }
            Off::Variable(scopes) => {
                let value = places.project.env.get(key)?.to_lowercase();
                let is_off = scopes.contains(&installed.scope) && ["1", "true"].contains(&&*value);
                let message = format!("{key} keeps {title} from loading our plugin");
                return is_off.then(|| Check::fail(SWITCH, message, format!("unset {key}")));
            }
        };
        let file = places.project.display(&path);
        let message = format!("{what} in {file} turns our hooks off in {title}");
        Some(Check::fail(SWITCH, message, format!("take {what} out of {file}")))
    }
}

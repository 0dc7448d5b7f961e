//! Clients that skip hooks, without a word, in a folder that the person has not trusted.
//!
//! Trust is only read: giving it is theirs to do. A flag that gives it for one run cannot be seen
//! from here. Codex's is in [`crate::codex`].

use std::path::{Path, PathBuf};

use interlinked_clients::{COPILOT, Client, GEMINI, GROK, PI, Scope};
use interlinked_project::files::resolve;
use serde_json::Value;

use super::sources::{at, locate, read};
use super::{Check, PROJECT_TRUST};
use crate::places::Places;
use crate::{Installed, codex};

struct Gate {
    client: &'static Client,
    is_open: fn(Places) -> bool,
    /// Whether hooks from the home are skipped too.
    holds_all: bool,
    /// Whether a project's hooks load only from the top of its repository.
    needs_top: bool,
    step: &'static str,
}

static GATES: [Gate; 4] = [
    Gate {
        client: &GEMINI,
        is_open: gemini,
        holds_all: true,
        needs_top: false,
        step: "start `gemini` here and trust the folder",
    },
    Gate {
        client: &COPILOT,
        is_open: copilot,
        holds_all: false,
        needs_top: true,
        step: "start `copilot` here, trust the folder and have it remembered",
    },
    Gate {
        client: &GROK,
        is_open: grok,
        holds_all: false,
        needs_top: true,
        step: "start `grok --trust` here",
    },
    Gate {
        client: &PI,
        is_open: pi,
        holds_all: false,
        needs_top: false,
        step: "start `pi` here and trust the folder",
    },
];

pub fn check(places: Places, installed: &Installed) -> Option<Check> {
    let gate = GATES.iter().find(|gate| gate.client == installed.client)?;
    let Client { title, short_name, .. } = gate.client;
    if installed.scope == Scope::User && !gate.holds_all {
        None
    } else if gate.needs_top && places.project.top() != places.project.root {
        let message =
            format!("{title} loads a project's hooks only from the top of the repository");
        let fix = format!("interlinked enable --client {short_name} --scope user");
        Some(Check::fail("location", message, fix))
    } else if (gate.is_open)(places) {
        Some(Check::pass(PROJECT_TRUST, format!("{title} trusts this project")))
    } else {
        let message = format!("{title} skips our hooks until you trust this project");
        Some(Check::warn(PROJECT_TRUST, message, gate.step))
    }
}

/// The longest rule that covers the folder decides.
fn gemini(places: Places) -> bool {
    let env = &places.project.env;
    match (env.get("GEMINI_RESTRICTED_MODE"), env.get("GEMINI_CLI_TRUST_WORKSPACE")) {
        (Some("true"), _) | (_, Some("false")) => return false,
        (_, Some("true")) => return true,
        _ => {}
    }
    let settings = in_home(places, &GEMINI, "~/.gemini/settings.json");
    let rules = match env.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") {
        Some(path) => read(Path::new(path)),
        None => in_home(places, &GEMINI, "~/.gemini/trustedFolders.json"),
    };
    let covering = members(&rules).filter(|(path, level)| {
        let folder = Path::new(path).ancestors().nth(usize::from(*level == "TRUST_PARENT"));
        folder.is_some_and(|folder| covers(folder, &places.project.root))
    });
    let level = covering.max_by_key(|(path, _)| path.len()).and_then(|(_, level)| level.as_str());
    at(&settings, "security.folderTrust.enabled") == false
        || matches!(level, Some("TRUST_FOLDER" | "TRUST_PARENT"))
}

/// Any folder above counts, and so does a linked worktree's main checkout.
fn copilot(places: Places) -> bool {
    let config = in_home(places, &COPILOT, "~/.copilot/config.json");
    let mut trusted =
        config["trustedFolders"].as_array().into_iter().flatten().flat_map(Value::as_str);
    places.project.env.get("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS") == Some("true")
        || trusted.any(|folder| checkouts(places).any(|own| covers(folder.as_ref(), &own)))
}

/// The repository itself or its main checkout counts, and no folder above.
fn grok(places: Places) -> bool {
    let store = in_home(places, &GROK, "~/.grok/trusted_folders.toml");
    let decision = |own: PathBuf| {
        let (_, entry) =
            members(&store["folders"]).find(|(path, _)| resolve(path.as_ref()) == own)?;
        entry["trusted"].as_bool()
    };
    places.project.env.get("GROK_FOLDER_TRUST") == Some("0")
        || at(&in_home(places, &GROK, "~/.grok/config.toml"), "folder_trust.enabled") == false
        || checkouts(places).find_map(decision) == Some(true)
}

/// The nearest decision at or above the folder counts.
fn pi(places: Places) -> bool {
    let store = in_home(places, &PI, "~/.pi/agent/trust.json");
    let decision = |folder: &Path| store[folder.to_str()?].as_bool();
    places.project.root.ancestors().find_map(decision).unwrap_or_else(|| {
        in_home(places, &PI, "~/.pi/agent/settings.json")["defaultProjectTrust"] == "always"
    })
}

fn in_home(places: Places, client: &Client, name: &str) -> Value {
    read(&locate(places, client, name))
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn covers(folder: &Path, own: &Path) -> bool {
    folder.is_absolute() && own.starts_with(resolve(folder))
}

fn checkouts(places: Places) -> impl Iterator<Item = PathBuf> {
    std::iter::once(places.project.root.clone()).chain(codex::main_checkout(places.project))
}

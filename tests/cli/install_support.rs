//! What the installer's, the wrapper's and the doctor's suites share.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use interlinked_model::text::sha256_hex;
use interlinked_testkit::World;
use serde_json::{Value, json};

pub const CLAUDE_LOCAL: &str = ".claude/settings.local.json";
pub const CLAUDE_TEAM: &str = ".claude/settings.json";
pub const CODEX_HOOKS: &str = ".codex/hooks.json";
pub const CODEX_CONFIG: &str = ".codex/config.toml";
pub const MANIFEST: &str = ".interlinked/installer-manifest.json";
pub const ENABLE: &str = "interlinked enable --client claude,codex";
pub const REFRESH: &str = "interlinked install-hooks --refresh --preserve-mode";

pub fn enabled() -> World {
    let world = crate::support::world();
    world.sh(ENABLE);
    world
}

#[track_caller]
pub fn read_json(world: &World, name: &str) -> Value {
    interlinked_project::json::read(&world.path(name)).unwrap().expect(name)
}

pub fn edit_json(world: &World, name: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = read_json(world, name);
    edit(&mut value);
    world.write(name, format!("{value:#}\n"));
}

/// The last command that `settings` has for `event`, which is ours after a fresh install.
#[track_caller]
pub fn command(world: &World, settings: &str, event: &str) -> String {
    let groups = &read_json(world, settings)["hooks"][event];
    let last = groups.as_array().and_then(|groups| groups.last()).expect(event);
    last["hooks"][0]["command"].as_str().unwrap().into()
}

/// The mode and content of every file, folder and link in the home, git's own included.
pub fn tree(world: &World) -> BTreeMap<PathBuf, String> {
    fn walk(path: &Path, found: &mut BTreeMap<PathBuf, String>) {
        let about = path.symlink_metadata().unwrap();
        let content = match fs::read_link(path) {
            Ok(target) => format!("-> {}", target.display()),
            Err(_) => fs::read(path).unwrap_or_default().escape_ascii().to_string(),
        };
        found.insert(path.into(), format!("{:o} {content}", about.permissions().mode()));
        if about.is_dir() {
            path.read_dir().unwrap().for_each(|entry| walk(&entry.unwrap().path(), found));
        }
    }
    let mut found = BTreeMap::new();
    walk(&world.home, &mut found);
    found
}

/// Runs `work` and checks that it leaves the home exactly as it was.
#[track_caller]
pub fn leaves_no_trace<T>(world: &World, work: impl FnOnce() -> T) -> T {
    let before = tree(world);
    let result = work();
    let after = tree(world);
    for path in before.keys().chain(after.keys()) {
        assert_eq!(before.get(path), after.get(path), "{}", path.display());
    }
    result
}

/// Runs a command that must fail without changing anything, and returns what it said.
#[track_caller]
pub fn refused(world: &World, line: &str) -> String {
    let run = leaves_no_trace(world, || world.run(line, ""));
    assert_eq!(run.code, Some(1), "{line}: {run}");
    assert!(run.stderr.contains("\nhint: "), "{run}");
    world.scrub(&run.stderr)
}

/// Writes what Codex writes when the person trusts the project and approves every hook.
pub fn approve_codex(world: &World) {
    let mut config = format!("[projects.{:?}]\ntrust_level = \"trusted\"\n", world.project);
    for (event, groups) in read_json(world, CODEX_HOOKS)["hooks"].as_object().unwrap() {
        let word = |c: char| if c.is_uppercase() { format!("_{c}") } else { c.into() };
        let event = event.chars().map(word).collect::<String>()[1..].to_lowercase();
        for (at, group) in groups.as_array().unwrap().iter().enumerate() {
            let mut handler = group["hooks"][0].clone();
            handler["async"] = false.into();
            let mut definition = json!({ "event_name": event, "hooks": [handler] });
            definition.sort_all_objects();
            let key = format!("{}:{event}:{at}:0", world.path(CODEX_HOOKS).display());
            let hash = sha256_hex(definition.to_string().as_bytes());
            config += &format!("[hooks.state.{key:?}]\ntrusted_hash = \"sha256:{hash}\"\n");
        }
    }
    world.write("~/.codex/config.toml", config);
}

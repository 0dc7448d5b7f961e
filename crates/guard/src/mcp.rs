//! MCP tools, of which we know only the name and the arguments.

use std::path::{Path, PathBuf};

use interlinked_model::text::is_listed;
use interlinked_model::{Effect, FileChange, Hazard, Replacement};
use serde_json::Value;

use crate::effects::Site;

const DESTROYS: &str = "delete del remove rm drop destroy purge truncate wipe erase terminate prune \
    uninstall nuke flushall flushdb dropdatabase teardown deprovision";
/// Verbs that destroy only when they act on one of [`STORES`].
const EMPTIES: &str = "reset clear flush empty";
const STORES: &str =
    "all branch bucket collection data database db index project queue schema table trash volume";
/// When one of these comes first, what follows is its subject, as in `list_delete_markers`.
const DOES_NO_HARM: &str = "add browser can check count create describe drag explain fetch find get is \
    list plan preview read recover restore search show undo validate view";
/// Things whose removal is routine, or is undone by adding them again.
const ROUTINE: &str = "assignee assignees background breakpoint breakpoints cache comment container cookie \
    cookies draft emoji filter highlight label labels listener pod pods reaction reviewer reviewers \
    star tab watcher";

pub fn effects(site: &Site, tool: &str, input: &Value) -> Vec<Effect> {
    let effects = effects_of_arguments(site, tool, input);
    if !effects.is_empty() {
        return effects;
    }
    let words = words(tool);
    let has = |list: &str| words.iter().any(|word| is_listed(list, word));
    let destroys =
        |word: &str| is_listed(DESTROYS, word) || is_listed(EMPTIES, word) && has(STORES);
    let verb = words.iter().find(|word| destroys(word) || is_listed(DOES_NO_HARM, word));
    let is_routine = has(ROUTINE) && !has("all bulk batch");
    let is_rehearsal = ["dry_run", "dryRun"].iter().any(|name| input[name] == true);
    let forces_push = has("push") && (has("force") || input["force"] == true);
    match (verb.is_some_and(|verb| destroys(verb)) && !is_routine || forces_push) && !is_rehearsal {
        true => vec![Effect::hazard(Hazard::DestructiveTool, tool)],
        false => Vec::new(),
    }
}

/// Servers that run commands, run SQL or work on local files name their arguments much alike.
pub fn effects_of_arguments(site: &Site, tool: &str, input: &Value) -> Vec<Effect> {
    let words = words(tool);
    let has = |list: &str| words.iter().any(|word| is_listed(list, word));
    let text = |names: &str| names.split(' ').find_map(|name| input[name].as_str());

    if let Some(command) =
        text("command cmd").filter(|_| has("run exec execute shell terminal bash process"))
    {
        return site.shell(command);
    }
    if let Some(sql) = text("sql query statement")
        .filter(|_| has("sql query execute migration") && !has("search docs"))
    {
        let erases = interlinked_shell::erasing_statement(sql);
        return erases.map(|what| Effect::hazard(Hazard::EraseData, what)).into_iter().collect();
    }
    // A path beside one of these is on a server.
    if !has("file files directory") || text("repo repository owner bucket project_id").is_some() {
        return Vec::new();
    }
    let listed = input["paths"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let paths =
        text("path file_path filePath target_file relative_path source").into_iter().chain(listed);
    let effect = |path: PathBuf| {
        let change = if has("read cat view upload") {
            return Some(site.read(Path::new(&path)));
        } else if has("write create") && !has("directory") {
            FileChange::Write {
                path,
                content: text("content contents text").unwrap_or_default().into(),
            }
        } else if has("edit append") {
            FileChange::Edit { path, replacements: vec![Replacement::default()] }
        } else if has("move rename") {
            FileChange::Move { from: path, to: text("destination")?.into() }
        } else if has("delete remove") && site.cwd.join(&path).exists() {
            FileChange::Delete { path }
        } else {
            return None;
        };
        Some(site.change(&change))
    };
    paths.map(PathBuf::from).filter_map(effect).collect()
}

/// The words of an identifier: `deleteRepo`, `delete-repo` and `DELETE_REPO` give the same two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            spaced.push('_');
        }
        after_lower = c.is_ascii_lowercase();
        spaced.push(c.to_ascii_lowercase());
    }
    let parts = spaced.split(|c: char| !c.is_ascii_alphanumeric());
    parts.filter(|word| !word.is_empty()).map(Into::into).collect()
}

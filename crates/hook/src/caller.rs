//! Who is really calling, about which project, and whether it is this hook's call to handle.
//!
//! Copilot, Cursor, Grok and Devin also run Claude Code's hooks, with their own tools and their
//! own idea of an answer.

use std::error::Error;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use interlinked_clients::{CLAUDE, Client, Hook, Payload, Reply, Scope, wrapper};
use interlinked_evidence::runtime;
use interlinked_model::{Event, EventKind, MAX_PAYLOAD};
use interlinked_project::{Environment, Project, files};
use serde::de::IgnoredAny;

use crate::arguments::Arguments;
use crate::identity;

pub struct Call {
    pub client: &'static Client,
    pub project: Project,
    pub event: Event,
    /// False when the event's `cwd` only stands in for one that was malformed.
    pub is_folder_known: bool,
}

/// Reads the call, or else gives the whole reply to one that is invalid or needs no handling.
pub fn receive(arguments: &Arguments) -> Result<Call, Reply> {
    let env = Environment::of_process();
    let hook_dir = std::env::current_dir().unwrap_or_default();
    let payload = read_payload();
    let is_set = |name: &str| env.get(name).is_some();
    let guest = payload.as_ref().ok().and_then(|payload| payload.guest(arguments.client, is_set));
    // `enable` may be run by a guest, whose variables its samples then have.
    let guest = guest.filter(|_| !is_set(wrapper::SELF_TEST));
    // A guest's event of a kind that we do not take from it repeats one that we do.
    let borrowed = guest.map(|guest| guest.hook_for(arguments.kind()).ok_or_else(Reply::default));
    let borrowed = borrowed.transpose()?;
    let client = guest.unwrap_or(arguments.client);
    let native = borrowed.map_or(arguments.event.as_str(), |hook| hook.event);

    let workspace = payload.as_ref().ok().and_then(|it| it.workspace(client)).map(PathBuf::from);
    let is_folder_known = payload.as_ref().is_ok_and(|it| !it.has_malformed_folder(client));
    let event = payload.and_then(|payload| Ok(payload.decode(client, native, &hook_dir)?));
    let named = arguments.client.project_variable.and_then(|name| env.get(name)).map(PathBuf::from);
    let others = workspace.as_deref().into_iter().chain(event.iter().map(|it| it.cwd.as_path()));
    let project = find_project(&named.unwrap_or(hook_dir), others, env);

    let is_for_another = borrowed.is_some_and(|hook| has_own_hook(&project, client, hook));
    if is_for_another || client.is_user_only() && !is_enabled(&project, client) {
        return Err(Reply::default());
    }
    match event {
        Ok(event) if client.echoes_refusals && is_our_refusal(&event) => Err(Reply::default()),
        Ok(event) => Ok(Call { client, project, event, is_folder_known }),
        Err(cause) => {
            let message = format!("interlinked: invalid {native} call: {cause}");
            let block = identity::block_unread(client, &project, native, &message);
            Err(block.unwrap_or_else(|| Reply::failure(client, native, &message)))
        }
    }
}

fn read_payload() -> Result<Payload, Box<dyn Error>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    io::stdin().lock().take(MAX_PAYLOAD as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Payload::parse(&bytes)?)
}

/// The project that the client was started in. The agent's own folder comes last of `others`,
/// since a `cd` out of the project must not take the guard along.
fn find_project<'a>(
    start: &Path,
    others: impl Iterator<Item = &'a Path>,
    env: Environment,
) -> Project {
    let mut best = Project::discover(start, env);
    if best.is_set_up() {
        return best;
    }
    for folder in others {
        let project = Project::discover(folder, best.env.clone());
        if project.is_set_up() {
            return project;
        }
        if best.repository.is_none() {
            best = project;
        }
    }
    best
}

/// Whether this reports as failed a call that we refused, and have recorded already.
fn is_our_refusal(event: &Event) -> bool {
    let error = event.outcome.as_ref().filter(|_| event.kind == EventKind::ToolFailed);
    let text = error.and_then(|it| it.output.get("message").unwrap_or(&it.output).as_str());
    text.is_some_and(|text| text.starts_with("interlinked ["))
}

/// Whether `guest` will make the same call to a hook of its own, so that this one can keep quiet.
/// When in doubt it is better judged twice than not at all.
fn has_own_hook(project: &Project, guest: &Client, hook: &Hook) -> bool {
    let is_in = |scope| is_installed(project, guest, hook, scope);
    // A project's hooks wait for trust, while Claude Code's may have come from the home.
    let is_trusted = || {
        let is_beside = |scope| {
            CLAUDE.hook_for(hook.kind).is_some_and(|its| is_installed(project, &CLAUDE, its, scope))
        };
        is_beside(Scope::Local) || is_beside(Scope::Project) || has_fired(project, guest)
    };
    is_in(Scope::Project) && is_trusted() || is_in(Scope::User)
}

/// Whether this person enabled the project for `client`.
fn is_enabled(project: &Project, client: &Client) -> bool {
    let manifest = files::read_optional(&project.config_dir.join(wrapper::MANIFEST));
    manifest.ok().flatten().is_some_and(|bytes| holds(&bytes, &format!("\"{}\"", client.id)))
}

/// In a file that the client can parse.
fn is_installed(project: &Project, client: &Client, hook: &Hook, scope: Scope) -> bool {
    let Some(home) = project.env.home() else { return false };
    let path =
        client.locate(client.usual_file(scope), &project.root, home, |name| project.env.get(name));
    files::read_optional(&path).ok().flatten().is_some_and(|bytes| {
        holds(&bytes, &wrapper::signature(client, hook))
            && (client.reads_comments || serde_json::from_slice::<IgnoredAny>(&bytes).is_ok())
    })
}

fn has_fired(project: &Project, client: &Client) -> bool {
    runtime::sightings(&project.config_dir).contains_key(client.id)
        && !project.is_committed(&project.config_dir.join(runtime::FILE))
}

fn holds(bytes: &[u8], text: &str) -> bool {
    str::from_utf8(bytes).is_ok_and(|whole| whole.contains(text))
}

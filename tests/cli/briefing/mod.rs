//! The briefing, through each client's installed command. What the real clients make of it is in
//! `harness conformance`.

mod doors;
mod rule_file;
mod task_state;
mod vault;

use interlinked_clients::{Client, sample};
use interlinked_model::EventKind;
use interlinked_testkit::{Run, World};
use serde_json::Value;

use crate::clients_support::{enable, send};
use crate::support::world;

const CARD: &str = "You are Quince.";
const GONE: &str = "identity not loaded: service_unavailable: cannot read ";

fn enabled(clients: &[&Client]) -> World {
    let world = world();
    enable(&world, clients);
    world
}

fn with_vault(clients: &[&Client]) -> World {
    let world = enabled(clients);
    world.write("~/vault/card.md", CARD);
    world.sh("interlinked bootstrap use ~/vault");
    world
}

/// Sends the client's event of this kind, with `fields` added. A call is a harmless one.
#[track_caller]
fn fire_with(world: &World, client: &Client, kind: EventKind, fields: Value) -> Run {
    let hook = client.hook_for(kind).unwrap();
    let mut payload = match kind {
        EventKind::BeforeTool | EventKind::AfterTool => {
            let input = serde_json::json!({ client.fields.command: "true" });
            sample::call(client, hook, "s", &world.project, client.shell_tool, input)
        }
        _ => sample::event(client, hook, "s", &world.project),
    };
    payload.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
    send(world, client, hook, &payload)
}

#[track_caller]
fn fire(world: &World, client: &Client, kind: EventKind) -> Run {
    fire_with(world, client, kind, Value::Null)
}

/// Of a turn's events that the client has, those whose answer holds `text`.
fn events_with(
    world: &World,
    client: &Client,
    text: &str,
    kinds: &[EventKind],
) -> Vec<&'static str> {
    let hooks = kinds.iter().filter_map(|kind| client.hook_for(*kind));
    let hooks = hooks.filter(|hook| fire(world, client, hook.kind).stdout.contains(text));
    hooks.map(|hook| hook.event).collect()
}

const TURN: &[EventKind] = {
    use EventKind::*;
    &[SessionStart, Prompt, Other, BeforeTool, AfterTool, Prompt]
};

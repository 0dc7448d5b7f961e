use interlinked_clients::tool_call;
use interlinked_config::Config;
use interlinked_guard::{History, Judgement, judge_in};
use interlinked_model::{Event, ToolCall};
use interlinked_project::Project;
use interlinked_testkit::World;

/// A project that is enabled and has no unsaved work.
pub fn clean() -> World {
    let world = World::new();
    world.write(".claude/settings.json", "{}");
    world.sh("git add -A && git commit -qm settings");
    Project::prepare(&world.path(".interlinked")).unwrap();
    world.write(".interlinked/activity.jsonl", "{}\n");
    world.with_remote()
}

pub fn dirty() -> World {
    clean().with_unsaved_work()
}

/// `call` is a shell command, or a tool's name and its arguments as JSON.
pub fn judgement(world: &World, call: &str) -> Judgement {
    judgement_in(world, call, &())
}

pub fn judgement_in(world: &World, call: &str, history: &dyn History) -> Judgement {
    let as_tool = call.split_once(" {\"").map(|(name, _)| name).or(call.strip_suffix(" {}"));
    let call = match as_tool.filter(|name| {
        name.starts_with("mcp__") || name.starts_with(char::is_uppercase) || *name == "apply_patch"
    }) {
        Some(name) => {
            tool_call(name.into(), serde_json::from_str(&call[name.len()..]).unwrap()).unwrap()
        }
        None => ToolCall::shell(call),
    };
    let project = Project::discover(&world.project, world.env().into_iter().collect());
    let event = Event::before(call, world.project.clone());
    judge_in(&project, &Config::load(&project).guard, &event, history)
}

/// The rules that object, or `pass`.
pub fn rules(world: &World, call: &str) -> String {
    rules_in(world, call, &())
}

pub fn rules_in(world: &World, call: &str, history: &dyn History) -> String {
    let rules: Vec<_> = judgement_in(world, call, history)
        .objections
        .into_iter()
        .map(|objection| objection.rule)
        .collect();
    if rules.is_empty() { "pass".into() } else { rules.join(" ") }
}

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use interlinked_clients::{Client, Reply, decode, encode};
use interlinked_config::Config;
use interlinked_guard::{grants, judge};
use interlinked_model::{Action, Decision, Event, EventKind, MAX_PAYLOAD, Verdict};
use interlinked_project::{Environment, Project, stand_down};
use jiff::Timestamp;

use crate::SELF_TEST;
use crate::arguments::Arguments;
use crate::boundary::Stage;
use crate::record::record;
use crate::worktree;

pub fn answer(arguments: &Arguments, stage: &Stage) {
    let hook_dir = std::env::current_dir().unwrap_or_default();
    let event = match read_event(arguments, &hook_dir) {
        Ok(event) => event,
        Err(cause) => {
            let message = format!("interlinked: invalid {} call: {cause}", arguments.event);
            return stage.set(Reply::error(arguments.kind(), &message));
        }
    };
    let project = find_project(arguments.client, hook_dir, &event);
    let now = Timestamp::now();
    if stand_down::active(&project, now).is_some() {
        return stage.set(reply(arguments, &project, &event, &Decision::PASS));
    }
    let config = Config::load(&project);
    let is_real = project.env.get(SELF_TEST).is_none();
    let decision =
        event.kind.gates().then(|| decide(&project, &config, &event, is_real.then_some(now)));
    stage.set(reply(arguments, &project, &event, decision.as_ref().unwrap_or(&Decision::PASS)));

    if is_real && project.is_set_up() {
        record(&project, &config.data_dir, &event, decision.as_ref());
    }
    if event.kind == EventKind::SessionStart {
        grants::sweep(&project, now);
    }
}

/// `now` is `None` for a self-test, which neither spends a grant nor offers one.
fn decide(project: &Project, config: &Config, event: &Event, now: Option<Timestamp>) -> Decision {
    let judgement = judge(project, &config.guard, event);
    // At a permission request the person is being asked already, and a grant has been spent.
    let may_grant = judgement.verdict() == Verdict::Ask && event.kind == EventKind::BeforeTool;
    let (Some(now), Some(objection)) = (now.filter(|_| may_grant), judgement.objections.first())
    else {
        return judgement.decision(None);
    };
    match grants::spend(project, event, now) {
        Some(code) => {
            Decision { rule: Some(objection.rule.clone()), code: Some(code), ..Decision::PASS }
        }
        None => judgement.decision(grants::offer(project, event, objection, now).ok()),
    }
}

fn reply(arguments: &Arguments, project: &Project, event: &Event, decision: &Decision) -> Reply {
    match event.call.as_ref().map(|call| &call.action) {
        Some(Action::CreateWorktree { name }) if !decision.verdict.stops() => {
            worktree::create(project, name)
        }
        _ => encode(arguments.client, &event.native, decision),
    }
}

fn read_event(arguments: &Arguments, hook_dir: &Path) -> Result<Event, Box<dyn std::error::Error>> {
    let mut payload = Vec::with_capacity(8 << 10);
    io::stdin().lock().take(MAX_PAYLOAD as u64 + 1).read_to_end(&mut payload)?;
    Ok(decode(arguments.client, &arguments.event, &payload, hook_dir)?)
}

/// The project that the client was started in. The agent's own folder comes last, since a `cd`
/// out of the project must not take the guard along.
fn find_project(client: &Client, hook_dir: PathBuf, event: &Event) -> Project {
    let env = Environment::of_process();
    let named = client.project_variable.and_then(|name| env.get(name)).map(PathBuf::from);
    let launched = Project::discover(&named.unwrap_or(hook_dir), env);
    if launched.is_set_up() {
        return launched;
    }
    let current = Project::discover(&event.cwd, launched.env.clone());
    if current.is_set_up() || launched.repository.is_none() { current } else { launched }
}

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use interlinked_authorship::{Record, Session};
use interlinked_clients::{Client, Reply, decode, encode};
use interlinked_config::Config;
use interlinked_guard::{grants, judge};
use interlinked_model::{Action, Decision, Event, EventKind, MAX_PAYLOAD};
use interlinked_project::{Environment, Project, stand_down};
use jiff::Timestamp;

use crate::SELF_TEST;
use crate::arguments::Arguments;
use crate::boundary::Stage;
use crate::decide::Gate;
use crate::record::record;
use crate::{snapshot, worktree};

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
    let set_reply = |decision: &Decision| stage.set(reply(arguments, &project, &event, decision));
    // A self-test leaves nothing behind, and spends no grant.
    if project.env.get(SELF_TEST).is_some() {
        let judgement = event.kind.gates().then(|| judge(&project, &config.guard, &event));
        return set_reply(&judgement.unwrap_or_default().decision(None));
    }

    let is_set_up = project.is_set_up();
    let authorship = Record::of(&project).filter(|_| is_set_up);
    let session = authorship.as_ref().and_then(|record| Session::new(record, &event));
    let (client, session) = (arguments.client, session.as_ref());
    let gate = Gate { client, project: &project, event: &event, session, now };
    let judged = event.kind.gates().then(|| gate.decide(&config.guard, stage));
    let decision = judged.as_ref().map(|(_, decision)| decision);
    set_reply(decision.unwrap_or(&Decision::PASS));

    if is_set_up {
        record(&project, &config, &event, decision);
        match &judged {
            Some((judgement, decision)) => gate.begin(judgement, decision),
            None => follow(&project, &event, session),
        }
    }
    if matches!(event.kind, EventKind::SessionStart | EventKind::Stop) {
        grants::sweep(&project, now);
        if let Some(authorship) = &authorship {
            authorship.expire(SystemTime::now());
            let _ = interlinked_checkpoint::expire(&project, now);
        }
    }
}

/// Keeps up with an event that has no call to judge.
fn follow(project: &Project, event: &Event, session: Option<&Session>) {
    use EventKind::*;
    // A change that cannot be confirmed counts as someone else's.
    let _ = match event.kind {
        AfterTool | ToolFailed => session.map(Session::end),
        Prompt | Stop | SubagentStop | Interrupt | SessionEnd => session.map(Session::rest),
        _ => None,
    };
    snapshot::around_turn(project, event);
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

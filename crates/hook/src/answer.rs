use std::time::{Duration, Instant, SystemTime};

use interlinked_authorship::{Record, Session};
use interlinked_clients::{Client, Hook, Reply, encode};
use interlinked_config::Config;
use interlinked_evidence::runtime;
use interlinked_guard::{grants, judge};
use interlinked_model::{Action, Decision, Event, EventKind, Verdict};
use interlinked_project::{Project, stand_down};
use jiff::Timestamp;

use crate::arguments::Arguments;
use crate::boundary::Stage;
use crate::briefing::Briefing;
use crate::caller::{self, Call};
use crate::decide::Gate;
use crate::edits::Edits;
use crate::record::{record, record_changes};
use crate::team::Team;
use crate::{SELF_TEST, background, memo, postures, reminders, snapshot, watch, worktree};

pub fn answer(arguments: &Arguments, stage: &Stage) {
    let start = Instant::now();
    let call = match caller::receive(arguments) {
        Ok(call) => call,
        Err(reply) => return stage.set(reply),
    };
    let Call { client, ref project, ref event, .. } = call;
    let now = Timestamp::now();
    if stand_down::active(project, now).is_some() {
        return stage.set(reply(client, project, event, &Decision::PASS));
    }
    let config = Config::load(project);
    let set_reply = |decision: &Decision| stage.set(reply(client, project, event, decision));
    // A self-test leaves nothing behind, and spends no grant.
    if project.env.get(SELF_TEST).is_some() {
        let judgement = event.kind.gates().then(|| judge(project, &config.guard, event));
        return set_reply(&judgement.unwrap_or_default().decision(None));
    }

    let is_set_up = project.is_set_up();
    let authorship = Record::of(project).filter(|_| is_set_up);
    let session = authorship.as_ref().and_then(|record| Session::new(record, event));
    let session = session.as_ref();
    let is_unannounced = is_set_up && is_unannounced(&call);
    let team = Team::new(client, project, event, session).filter(|_| is_set_up);
    let team = team.as_ref();
    let gate = Gate { client, project, event, session, team, now };
    let briefing = Briefing::new(&call, &config, team, is_unannounced, stage);
    let refusal = briefing.refusal();
    let is_judged = event.kind.gates() && refusal.is_none();
    let mut judged = is_judged.then(|| gate.decide(&config.guard, stage));
    if let Some((judgement, decision)) = &mut judged {
        postures::enforce(&call, &config, judgement, decision);
        reminders::add(project, &config, event, judgement, decision);
    }
    let decision = refusal.as_ref().or(judged.as_ref().map(|(_, decision)| decision));
    let held = refusal.is_none().then(|| relay(client, project, event, decision)).flatten();
    let said = briefing.add_to(held.or(decision.cloned()).unwrap_or(Decision::PASS));
    let mut said = team.and_then(|team| team.follow(&said)).unwrap_or(said);
    let edits =
        Edits::new(client, project, event).filter(|_| is_set_up && config.flag("check_edits"));
    let last_word = edits.as_ref().filter(|edits| edits.speaks_last());
    if last_word.is_some() {
        stage.fall_back_on(reply(client, project, event, &said));
    } else {
        said = edits.iter().fold(said, |said, edits| edits.add_to(said));
        set_reply(&said);
    }
    let took = start.elapsed();

    if is_set_up {
        log(&call, arguments, &config, decision, took, now);
        if is_unannounced {
            snapshot::before_session(project, event);
        }
        match &judged {
            Some((judgement, decision)) => gate.begin(judgement, decision),
            None => follow(client, project, event, session),
        }
        authorship
            .iter()
            .flat_map(Record::take_changed)
            .for_each(|it| record_changes(project, &config, &it));
        if let Some(edits) = &edits {
            edits.queue(authorship.iter().flat_map(Record::take_confirmed).collect());
        }
        if let Some(edits) = last_word {
            said = edits.add_to(said);
            set_reply(&said);
        }
        background::start(client, project, &config, event, said.verdict);
    }
    if is_unannounced || matches!(event.kind, EventKind::SessionStart | EventKind::Stop) {
        sweep(project, authorship.as_ref(), now);
    }
}

/// Whether this is the first that we hear of a session, from a client that has no event for that.
fn is_unannounced(&Call { client, ref project, ref event, .. }: &Call) -> bool {
    client.hook_for(EventKind::SessionStart).or(client.hook_for(EventKind::Prompt)).is_none()
        && memo::is_first(project, event, "begun")
}

fn log(
    &Call { client, ref project, ref event, .. }: &Call,
    arguments: &Arguments,
    config: &Config,
    decision: Option<&Decision>,
    took: Duration,
    now: Timestamp,
) {
    // An event that we take only to carry context says nothing worth keeping.
    let only_carries = |hook: &Hook| matches!(hook.kind, EventKind::Other | EventKind::AfterBatch);
    if !client.hook(&event.native).is_some_and(only_carries) {
        record(config, event, decision, took);
    }
    // A call through another client's hook shows nothing about the caller's own.
    if client == arguments.client {
        let _ = runtime::mark(&project.config_dir, client.id, &event.native, now);
    }
}

fn sweep(project: &Project, authorship: Option<&Record>, now: Timestamp) {
    memo::sweep(project);
    grants::sweep(project, now);
    if let Some(authorship) = authorship {
        authorship.expire(SystemTime::now());
        let _ = interlinked_checkpoint::expire(project, now);
    }
}

/// Keeps up with an event that has no call to judge.
fn follow(client: &Client, project: &Project, event: &Event, session: Option<&Session>) {
    use EventKind::*;
    // A change that cannot be confirmed counts as someone else's.
    let _ = match event.kind {
        AfterTool | ToolFailed => session.map(Session::end),
        Prompt | Stop | SubagentStop | Interrupt | SessionEnd => session.map(Session::rest),
        _ => None,
    };
    snapshot::around_turn(project, client, event);
    watch::follow(project, event);
}

/// Holds a warning that this event cannot show, or returns those that it can.
fn relay(
    client: &Client,
    project: &Project,
    event: &Event,
    decision: Option<&Decision>,
) -> Option<Decision> {
    if !memo::are_warnings_held(client) {
        return None;
    }
    if let Some(warning) = decision.filter(|decision| decision.verdict == Verdict::Warn) {
        memo::hold(project, event, &warning.message);
    }
    if !client.carries_context(&event.native) {
        return None;
    }
    Some(Decision {
        verdict: Verdict::Warn,
        message: memo::take(project, event)?,
        ..Decision::PASS
    })
}

fn reply(client: &Client, project: &Project, event: &Event, decision: &Decision) -> Reply {
    match event.call.as_ref().map(|call| &call.action) {
        Some(Action::CreateWorktree { name }) if !decision.verdict.stops() => {
            worktree::create(project, name)
        }
        _ => watch::publish(client, project, event, encode(client, &event.native, decision)),
    }
}

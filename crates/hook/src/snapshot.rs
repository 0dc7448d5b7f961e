//! The checkpoints that the hook takes. One that fails never fails the hook.

use interlinked_checkpoint::{Checkpoint, Request, Trigger, take};
use interlinked_clients::Client;
use interlinked_guard::Judgement;
use interlinked_model::{AtRisk, Event, EventKind};
use interlinked_project::Project;

pub fn before_call(project: &Project, event: &Event, judgement: &Judgement) -> Option<Checkpoint> {
    // Not the command itself, which may spell out what it writes to a secret file.
    let tool = event.call.as_ref().map(|call| call.name.as_str());
    let risk = judgement.objections.first().map(|objection| objection.risk.as_str());
    let message = tool.into_iter().chain(risk).collect::<Vec<_>>().join(": ");
    let request = request(event, Trigger::BeforeCall, Some(&message));
    take(project, &Request { at_risk: judgement.at_risk.clone(), ..request }).ok()
}

/// At each end of a turn, if something has changed since the last checkpoint.
pub fn around_turn(project: &Project, client: &Client, event: &Event) {
    let trigger = match event.kind {
        EventKind::Prompt => Trigger::Prompt,
        EventKind::Stop => Trigger::Stop,
        EventKind::SessionStart if client.may_skip_prompts => {
            return before_session(project, event);
        }
        _ => return,
    };
    let _ = take(project, &request(event, trigger, event.text.as_deref()));
}

/// In place of the checkpoint at a prompt of which the client says nothing.
pub fn before_session(project: &Project, event: &Event) {
    let _ = take(project, &request(event, Trigger::Prompt, Some("start of the session")));
}

fn request(event: &Event, trigger: Trigger, message: Option<&str>) -> Request {
    Request {
        trigger,
        message: message.unwrap_or_default().into(),
        session: Some(event.session.clone()).filter(|session| !session.is_empty()),
        agent: Some(event.client.into()),
        at_risk: AtRisk::default(),
    }
}

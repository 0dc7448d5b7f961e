//! The checkpoints that the hook takes. One that fails never fails the hook.

use interlinked_checkpoint::{Checkpoint, Request, Trigger, take};
use interlinked_model::{AtRisk, Event, EventKind};
use interlinked_project::Project;

pub fn before_call(project: &Project, event: &Event, at_risk: &AtRisk) -> Option<Checkpoint> {
    // A command may spell out what it writes to a secret file, so the tool's name must do.
    let message = event.call.as_ref().map(|call| call.name.as_str());
    let request = request(event, Trigger::BeforeCall, message);
    take(project, &Request { at_risk: at_risk.clone(), ..request }).ok()
}

/// At each end of a turn, if something has changed since the last checkpoint.
pub fn around_turn(project: &Project, event: &Event) {
    let trigger = match event.kind {
        EventKind::Prompt => Trigger::Prompt,
        EventKind::Stop => Trigger::Stop,
        _ => return,
    };
    let _ = take(project, &request(event, trigger, event.text.as_deref()));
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

//! Tells the agent the project's reminders about the files that a call touches.

use std::path::Path;

use interlinked_config::{Config, Operation, Reminder};
use interlinked_guard::Judgement;
use interlinked_model::text::{printable, sha256_hex, shorten};
use interlinked_model::{Decision, Effect, Event, EventKind, Extent, Target, Verdict};
use interlinked_project::Project;

use crate::memo;

const MAX_MESSAGE: usize = 1000;

/// A call that is stopped touches nothing, so its reminders wait.
pub fn add(
    project: &Project,
    config: &Config,
    event: &Event,
    judgement: &Judgement,
    decision: &mut Decision,
) {
    if event.kind != EventKind::BeforeTool || decision.verdict.stops() {
        return;
    }
    for reminder in config.reminders() {
        let reads = judgement.reads.iter().map(|path| (path, Operation::Read));
        let changes = judgement.changes.iter().map(|path| (path, operation(judgement, path)));
        let touched = changes.chain(reads).find(|(path, op)| reminder.covers(project, path, *op));
        if let Some((path, _)) = touched.filter(|_| is_news(project, event, &reminder)) {
            let (file, message) = (project.display(path), shorten(&reminder.message, MAX_MESSAGE));
            let line = format!("interlinked [{}] A note about {file}: {message}", reminder.id);
            decision.message += if decision.message.is_empty() { "" } else { "\n" };
            decision.message += &printable(&line);
            decision.verdict = Verdict::Warn;
            decision.rule.get_or_insert(reminder.id);
        }
    }
}

fn operation(judgement: &Judgement, changed: &Path) -> Operation {
    let of_effect = |effect: &Effect| match effect {
        Effect::Write { target: Target::Path(path), extent, .. } if path == changed => {
            Some(if *extent == Extent::Part { Operation::Edit } else { Operation::Write })
        }
        Effect::Write {
            extent: Extent::Part,
            target: Target::Glob { .. } | Target::Found(_),
            ..
        } => Some(Operation::Edit),
        Effect::Delete { target: Target::Path(path), .. } if path != changed => None,
        Effect::Delete { .. } => Some(Operation::Delete),
        _ => None,
    };
    judgement.effects.iter().find_map(of_effect).unwrap_or(Operation::Write)
}

fn is_news(project: &Project, event: &Event, reminder: &Reminder) -> bool {
    let text = sha256_hex(format!("{}\0{}", reminder.id, reminder.message).as_bytes());
    !reminder.once_per_session || memo::is_first(project, event, &text[..16])
}

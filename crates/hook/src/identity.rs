//! When the vault is loaded, and when a session is given its card.
//!
//! A memo holds the hash of the card that the session has, and nothing of the card itself. A
//! session without the memo, or with another hash, gets the card with the next event that can
//! carry it.

use interlinked_briefing::{Card, Cause, Failure, RuleFile, Vault, load};
use interlinked_clients::{Client, Entrance, Reply, encode};
use interlinked_config::Config;
use interlinked_model::{Event, EventKind};
use interlinked_project::Project;

use crate::boundary::Stage;
use crate::caller::Call;
use crate::memo;

const MEMO: &str = "card";

/// Loads the vault, if one is set and the event has a use for it.
pub fn check(call: &Call, config: &Config, stage: &Stage) -> Option<Result<Card, Failure>> {
    let Call { client, project, event, .. } = call;
    if Vault::of(project, config).is_none() {
        // The setting may have been taken out by hand.
        if event.kind == EventKind::SessionStart {
            RuleFile::remove(project, client);
        }
        return None;
    }
    if starts_afresh(client, event) {
        memo::forget(project, event, MEMO);
    }
    if !needs_vault(call) {
        return None;
    }
    if event.kind == EventKind::Prompt {
        let late = Cause::Timeout.because("the hook did not finish in time");
        stage.fall_back_on(encode(client, &event.native, &late.decision(event.kind)));
    }
    let is_start = event.kind == EventKind::SessionStart;
    let begun_with = is_start.then(|| RuleFile::of(project, client)?.text()).flatten();
    let loaded = load(project, config, Some(client))?;
    match &loaded {
        Ok(card) if begun_with.as_ref() == Some(&card.text) => note_given(call, card),
        // A prompt may carry no text. Without the memo, a later event loads the new card.
        Ok(card) if event.kind == EventKind::Prompt && !has_been_given(call, card) => {
            memo::forget(project, event, MEMO)
        }
        Ok(_) => {}
        Err(_) => memo::forget(project, event, MEMO),
    }
    Some(loaded)
}

/// Whether the event is to bring `card`.
pub fn is_due(call: &Call, card: &Card) -> bool {
    let Call { client, event, .. } = call;
    is_reader(client, event) && (is_repeated(client, event) || !has_been_given(call, card))
}

fn has_been_given(call: &Call, card: &Card) -> bool {
    memo::recall(&call.project, &call.event, MEMO) == Some(card.sha256())
}

pub fn note_given(call: &Call, card: &Card) {
    memo::note(&call.project, &call.event, MEMO, &card.sha256());
}

/// The answer to a prompt whose payload is no good, where a vault is set. Any other failure would
/// let the turn go on without a card.
pub fn block_unread(client: &Client, project: &Project, native: &str, why: &str) -> Option<Reply> {
    let is_prompt = client.kind_of(native) == EventKind::Prompt;
    let has_vault = is_prompt && Vault::of(project, &Config::load(project)).is_some();
    let refusal = || Cause::Invalid.because(why).decision(EventKind::Prompt);
    has_vault.then(|| encode(client, native, &refusal()))
}

/// The one event that stands for a compaction, in a client that reports it twice too.
pub fn is_compaction(client: &Client, event: &Event) -> bool {
    match event.kind {
        EventKind::BeforeCompact => true,
        EventKind::AfterCompact => client.hook_for(EventKind::BeforeCompact).is_none(),
        _ => false,
    }
}

/// Whether the model may have lost the card. Copilot 1.0.102 announces a `new` session after its
/// first prompt, which has brought the card by then.
fn starts_afresh(client: &Client, event: &Event) -> bool {
    event.kind == EventKind::SessionStart && event.text.as_deref() != Some("new")
        || is_compaction(client, event)
}

/// Where a turn may begin unannounced, each of its calls stands in for the prompt. Elsewhere the
/// vault is left alone in mid-turn, unless the session has no card.
fn needs_vault(Call { client, project, event, .. }: &Call) -> bool {
    let lacks_card = || memo::recall(project, event, MEMO).is_none();
    // Pi's bridge sends the person's own commands without a session.
    let is_main_agent = event.subagent.is_none() && !event.session.is_empty();
    match event.kind {
        EventKind::SessionStart | EventKind::Prompt => true,
        EventKind::BeforeTool if client.may_skip_prompts => true,
        EventKind::BeforeTool => {
            is_main_agent && client.door.entrance != Entrance::Closed && lacks_card()
        }
        _ => is_reader(client, event) && (is_repeated(client, event) || lacks_card()),
    }
}

/// A subagent is told what it needs by its parent.
fn is_reader(client: &Client, event: &Event) -> bool {
    event.subagent.is_none() && client.carries_context(&event.native)
}

fn is_repeated(client: &Client, event: &Event) -> bool {
    client.door.entrance == Entrance::Always(event.kind)
}

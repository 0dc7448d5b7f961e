//! Puts the card, the task state and the other agents before a session, as early as its client
//! allows.

use interlinked_briefing::{Card, Failure, task_state};
use interlinked_config::Config;
use interlinked_model::{Decision, EventKind, Verdict};

use crate::boundary::Stage;
use crate::caller::Call;
use crate::team::Team;
use crate::{identity, memo};

pub struct Briefing<'a> {
    call: &'a Call,
    /// `None` unless the vault was loaded for this event.
    identity: Option<Result<Card, Failure>>,
    /// What there is to say besides the card.
    lines: Vec<String>,
}

impl<'a> Briefing<'a> {
    /// `is_first` marks the event that stands in for a start that the client does not announce.
    pub fn new(
        call: &'a Call,
        config: &Config,
        team: Option<&Team>,
        is_first: bool,
        stage: &Stage,
    ) -> Self {
        let Call { client, project, event, .. } = call;
        let identity = identity::check(call, config, stage);
        let is_start = is_first || event.kind == EventKind::SessionStart;
        let mut lines = Vec::new();
        if event.subagent.is_none() && (is_start || identity::is_compaction(client, event)) {
            lines.extend(task_state(&event.cwd, &project.env).filter(|_| call.is_folder_known));
            lines.extend(team.filter(|_| is_start).and_then(Team::introduction));
        }
        Self { call, identity, lines }
    }

    /// What takes the place of any other answer when the vault did not load.
    pub fn refusal(&self) -> Option<Decision> {
        Some(self.identity.as_ref()?.as_ref().err()?.decision(self.call.event.kind))
    }

    /// `said` with all that is due and fits. The rest waits for a later event.
    pub fn add_to(mut self, said: Decision) -> Decision {
        let Call { client, project, event, .. } = self.call;
        let has_failed = matches!(self.identity, Some(Err(_)));
        if said.verdict.stops() || has_failed || !client.carries_context(&event.native) {
            let lines = self.lines.join("\n");
            self.hold(&lines);
            let is_heard = event.kind == EventKind::BeforeCompact && !lines.is_empty();
            return if is_heard { warning(said, lines) } else { said };
        }
        if self.looks_for_held() {
            let held = memo::take(project, event).unwrap_or_default();
            self.lines.extend(held.lines().map(Into::into));
        }
        let card = self.identity.as_ref().and_then(|loaded| loaded.as_ref().ok());
        let card = card.filter(|card| identity::is_due(self.call, card));
        if card.is_none() && self.lines.is_empty() {
            return said;
        }
        let mut rest = said.message.clone();
        for line in &self.lines {
            if !rest.lines().any(|known| known == line) {
                rest.extend([if rest.is_empty() { "" } else { "\n" }, line]);
            }
        }
        let Some(card) = card else { return warning(said, rest) };
        identity::note_given(self.call, card);
        let both = format!("{}\n\n{rest}", card.text).trim_end().to_owned();
        if client.context_size(&both) <= client.context_limit {
            return warning(said, both);
        }
        self.hold(&rest);
        warning(said, card.text.clone())
    }

    fn hold(&self, text: &str) {
        let Call { project, event, .. } = self.call;
        if !text.is_empty() && project.is_set_up() {
            memo::hold(project, event, text);
        }
    }

    /// A look costs a system call, so a tool call gets one only where nothing earlier can speak.
    /// After a compaction in mid-turn, the next prompt would be too late.
    fn looks_for_held(&self) -> bool {
        let client = self.call.client;
        match self.call.event.kind {
            EventKind::SessionStart | EventKind::Prompt => true,
            EventKind::AfterTool if !client.door.steers_compaction => {
                !memo::are_warnings_held(client)
            }
            _ => self.identity.is_some(),
        }
    }
}

fn warning(said: Decision, message: String) -> Decision {
    Decision { verdict: Verdict::Warn, message, ..said }
}

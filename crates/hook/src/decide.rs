//! From a judgement to a decision: the snapshot that may soften it, the person's grants, and the
//! leases of a call that goes ahead.

use interlinked_authorship::Session;
use interlinked_clients::{Client, encode};
use interlinked_config::GuardConfig;
use interlinked_guard::{History, Judgement, grants, judge_in};
use interlinked_model::{Action, Decision, Event, EventKind, Verdict};
use interlinked_project::Project;
use jiff::Timestamp;

use crate::boundary::Stage;
use crate::snapshot;
use crate::team::Team;

/// A real call, as opposed to a self-test.
pub struct Gate<'a, 's> {
    pub client: &'a Client,
    pub project: &'a Project,
    pub event: &'a Event,
    pub session: Option<&'a Session<'s>>,
    pub team: Option<&'a Team<'a, 's>>,
    pub now: Timestamp,
}

impl Gate<'_, '_> {
    pub fn decide(&self, config: &GuardConfig, stage: &Stage) -> (Judgement, Decision) {
        loop {
            let (judgement, decision) = self.weigh(config, stage);
            if self.team.is_none_or(|team| team.reserve(&judgement, &decision)) {
                return (judgement, decision);
            }
        }
    }

    fn weigh(&self, config: &GuardConfig, stage: &Stage) -> (Judgement, Decision) {
        let Self { client, project, event, team, .. } = *self;
        let history = team.map_or(&() as &dyn History, |team| team);
        let mut judgement = judge_in(project, config, event, history);

        let is_lossy = judgement.verdict() != Verdict::Deny && !judgement.at_risk.is_empty();
        let mut checkpoint = None;
        if is_lossy && project.is_set_up() {
            // Should the snapshot hang or crash, the call is judged as having none.
            stage.fall_back_on(encode(client, &event.native, &judgement.decision(None)));
            checkpoint = snapshot::before_call(project, event, &judgement);
        }
        let complete = checkpoint.as_ref().filter(|taken| taken.holds(&judgement.at_risk));
        if complete.is_some() {
            judgement.saved();
        }

        let mut decision = self.with_grants(&judgement);
        if let Some(checkpoint) = complete.filter(|_| decision.verdict != Verdict::Pass) {
            decision.message += &format!("\nSaved first in checkpoint {}.", checkpoint.id);
        }
        decision.checkpoint = checkpoint.map(|checkpoint| checkpoint.id);
        (judgement, decision)
    }

    /// Notes the files of a call that may now run.
    pub fn begin(&self, judgement: &Judgement, decision: &Decision) {
        let is_asked = decision.verdict == Verdict::Ask && self.client.can_ask;
        let may_run = is_asked || !decision.verdict.stops();
        if let Some(session) = self.session
            && may_run
            && self.event.kind == EventKind::BeforeTool
        {
            // Without a note, what the call changes counts as someone else's.
            let _ = session.begin(judgement, is_asked);
            // Crush reports the end of no call, and a read is as good as done.
            if self.client.hook_for(EventKind::AfterTool).is_none()
                && self.event.call.as_ref().is_some_and(|it| matches!(it.action, Action::Read(_)))
            {
                let _ = session.end();
            }
        }
    }

    fn with_grants(&self, judgement: &Judgement) -> Decision {
        let Self { project, event, now, .. } = *self;
        // At a permission request the person is being asked already, and a grant has been spent.
        let may_grant = judgement.verdict() == Verdict::Ask && event.kind == EventKind::BeforeTool;
        let Some(objection) = judgement.objections.first().filter(|_| may_grant) else {
            return judgement.decision(None);
        };
        match grants::spend(project, event, now) {
            Some(code) => {
                Decision { rule: Some(objection.rule.clone()), code: Some(code), ..Decision::PASS }
            }
            None => judgement.decision(grants::offer(project, event, objection, now).ok()),
        }
    }
}

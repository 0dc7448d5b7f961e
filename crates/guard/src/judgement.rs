use std::path::PathBuf;

use interlinked_model::text::{printable, shorten};
use interlinked_model::{AtRisk, Decision, Effect, Objection, Verdict};

/// Grok Build shows a model 256 characters of a refusal, so all that matters comes within this.
const HEADLINE: usize = 250;
const SAVED: &str = "It goes ahead, and the person can undo it with interlinked rewind.";
const MAX_OTHERS: usize = 3;

#[derive(Debug, Default)]
pub struct Judgement {
    pub effects: Vec<Effect>,
    /// At most one for each rule, the severest first.
    pub objections: Vec<Objection>,
    pub at_risk: AtRisk,
    /// Files and whole folders of the project that the call would make, change, move or delete.
    pub changes: Vec<PathBuf>,
    /// Those of `changes` that no other agent should touch meanwhile. Empty without a team.
    pub reserves: Vec<PathBuf>,
    /// Files of the project of which the agent would be shown some or all.
    pub reads: Vec<PathBuf>,
    /// What the objections come to once a snapshot holds all that is at risk.
    pub(crate) once_saved: Vec<Objection>,
}

impl Judgement {
    pub(crate) fn add(&mut self, objection: Objection, once_saved: Verdict) {
        let insert = |objections: &mut Vec<Objection>, objection: Objection| {
            objections.insert(
                objections.partition_point(|other| other.verdict >= objection.verdict),
                objection,
            );
        };
        let softened = Objection { verdict: once_saved, ..objection.clone() };
        match once_saved {
            Verdict::Pass => {}
            _ if once_saved == objection.verdict => insert(&mut self.once_saved, softened),
            _ => insert(&mut self.once_saved, Objection { instead: SAVED.into(), ..softened }),
        }
        insert(&mut self.objections, objection);
    }

    /// To be called once a snapshot holds all of `at_risk`. It lifts objections about the session's
    /// own work, and in lenient mode turns those about anyone's into warnings.
    pub fn saved(&mut self) {
        self.objections.clone_from(&self.once_saved);
    }

    pub fn verdict(&self) -> Verdict {
        self.objections.first().map_or(Verdict::Pass, |objection| objection.verdict)
    }

    /// The verdict in words for the agent. `code` is what a person may give `interlinked allow`.
    pub fn decision(&self, code: Option<String>) -> Decision {
        let Some((first, others)) = self.objections.split_first() else { return Decision::PASS };
        let code = code.filter(|_| first.verdict == Verdict::Ask);
        let start = format!("interlinked [{}] ", first.rule);
        let mut end = format!(". {}", first.instead);
        if let Some(code) = &code {
            end += &format!(" Or the person can run: interlinked allow {code}");
        }
        // A custom rule's own words are never cut.
        let is_built_in = crate::rules::find(&first.rule).is_some();
        let room = HEADLINE.saturating_sub(start.len() + end.chars().count());
        let risk = printable(first.risk.trim_end_matches('.'));
        let mut message =
            start + &shorten(&risk, if is_built_in { room } else { usize::MAX }) + end.trim_end();
        for other in others.iter().take(MAX_OTHERS) {
            message += &format!(
                "\nAlso [{}] {}.",
                other.rule,
                printable(other.risk.trim_end_matches('.'))
            );
        }
        Decision {
            verdict: first.verdict,
            rule: Some(first.rule.clone()),
            message,
            code,
            ..Decision::PASS
        }
    }
}

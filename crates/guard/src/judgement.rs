use interlinked_model::text::{printable, shorten};
use interlinked_model::{Decision, Effect, Objection, Verdict};

/// Grok Build shows a model 256 characters of a refusal, so all that matters comes within this.
const HEADLINE: usize = 250;
const MAX_OTHERS: usize = 3;

#[derive(Debug, Default)]
pub struct Judgement {
    pub effects: Vec<Effect>,
    /// At most one for each rule, the severest first.
    pub objections: Vec<Objection>,
}

impl Judgement {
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
        Decision { verdict: first.verdict, rule: Some(first.rule.clone()), message, code }
    }
}

use std::cmp::Reverse;
use std::collections::BTreeMap;

use interlinked_model::Verdict;
use serde::Serialize;

use crate::Step;

/// How often one rule objected. That is no count of accidents prevented.
#[derive(Debug, Default, Serialize)]
pub struct Rule {
    pub rule: String,
    pub asks: usize,
    pub denials: usize,
    pub warnings: usize,
}

#[derive(Default)]
pub struct Rules(BTreeMap<String, Rule>);

impl Rules {
    /// The rule that objected to a step, if any did.
    pub fn name(step: &Step) -> Option<&str> {
        step.is_objected_to().then(|| step.rule.as_deref().unwrap_or("unnamed"))
    }

    pub fn add(&mut self, step: &Step) {
        let Some(name) = Self::name(step) else { return };
        let rule = self.0.entry(name.into()).or_default();
        *match step.verdict {
            Some(Verdict::Deny) => &mut rule.denials,
            Some(Verdict::Ask) => &mut rule.asks,
            _ => &mut rule.warnings,
        } += 1;
    }

    /// The busiest first.
    pub fn finish(self) -> Vec<Rule> {
        let mut rules: Vec<_> = self.0.into_iter().map(|(rule, it)| Rule { rule, ..it }).collect();
        rules.sort_by_key(|rule| Reverse(rule.asks + rule.denials + rule.warnings));
        rules
    }
}

//! What the policy has found so far, and the judgement that it adds up to.

use std::path::PathBuf;

use interlinked_config::Mode;
use interlinked_model::text::shorten;
use interlinked_model::{AtRisk, Objection, Verdict};

use crate::Judgement;
use crate::rules::Rule;

/// How much a snapshot helps, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    /// The session's own work, or a file that it has read and replaces.
    Own,
    /// Someone else's work.
    Recoverable,
    Beyond,
}

#[derive(Default)]
pub struct Tally {
    /// Each rule that objects, with the things that it would name.
    findings: Vec<(&'static Rule, Vec<(Stake, String)>)>,
    /// From the project's own protected files.
    pub protected: Option<Objection>,
    /// From rules that choose their own words, and that no snapshot satisfies.
    pub worded: Vec<(&'static Rule, Objection)>,
    pub at_risk: AtRisk,
    pub changes: Vec<PathBuf>,
    pub reserves: Vec<PathBuf>,
    pub reads: Vec<PathBuf>,
}

impl Tally {
    pub fn add(&mut self, rule: &'static Rule, stake: Stake, thing: String) {
        match self.findings.iter_mut().find(|(found, _)| found.id == rule.id) {
            Some((_, things)) => things.push((stake, thing)),
            None => self.findings.push((rule, vec![(stake, thing)])),
        }
    }

    /// The highest stake of any objection.
    pub fn stake(&self) -> Option<Stake> {
        let stakes = self.findings.iter().flat_map(|(_, things)| things).map(|(stake, _)| *stake);
        stakes.chain(self.protected.as_ref().map(|_| Stake::Beyond)).max()
    }

    pub fn has(&self, rule: &Rule) -> bool {
        self.findings.iter().any(|(found, _)| found.id == rule.id)
            || self.worded.iter().any(|(found, _)| found.id == rule.id)
    }

    pub fn into_judgement(mut self, mode: Mode, is_lifted: impl Fn(&Rule) -> bool) -> Judgement {
        for paths in [&mut self.at_risk.files, &mut self.changes, &mut self.reads] {
            paths.sort();
            paths.dedup();
        }
        let Self { findings, protected, worded, at_risk, changes, reserves, reads } = self;
        let mut judgement = Judgement { at_risk, changes, reserves, reads, ..Judgement::default() };
        for (rule, mut things) in findings {
            if !rule.is_fixed() && is_lifted(rule) {
                continue;
            }
            things.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
            things.dedup();
            let objection = rule.objection(&list(things.iter().map(|(_, thing)| thing.as_str())));
            let once_saved = match (things[0].0, mode) {
                (Stake::Beyond, _) | (_, Mode::Strict) | (Stake::Recoverable, Mode::Balanced) => {
                    rule.verdict
                }
                (Stake::Recoverable, Mode::Lenient) => Verdict::Warn,
                (Stake::Own, _) => Verdict::Pass,
            };
            judgement.add(objection, once_saved);
        }
        for (rule, objection) in worded.into_iter().filter(|(rule, _)| !is_lifted(rule)) {
            judgement.add(objection, rule.verdict);
        }
        protected.into_iter().for_each(|objection| judgement.add(objection, Verdict::Deny));
        judgement
    }
}

/// As many things as fit in a refusal's headline, and a count of the rest.
pub fn list<'a>(things: impl ExactSizeIterator<Item = &'a str>) -> String {
    const ROOM: usize = 44;
    let (count, mut used) = (things.len(), 0);
    let fits = |thing: &&str| {
        let is_first = used == 0;
        used += thing.len() + 2;
        is_first || used <= ROOM
    };
    let shown: Vec<&str> = things.take_while(fits).collect();
    let names = shorten(&shown.join(", "), 80).into_owned();
    match count - shown.len() {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}

//! Puts what a pass came to on the sessions' sheets.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;

use interlinked_checkers::CHECKERS;
use interlinked_config::Config;
use interlinked_feedback::{Agent, Entry, Sheet, Spool, Subject, Work};
use interlinked_model::text::shorten;
use interlinked_model::{Advice, Edit, Finding};
use interlinked_postures::{after_edits, at_stop};
use interlinked_project::Project;
use interlinked_secrets::redact;
use interlinked_verify::Exemptions;

use crate::built_in::SYNTAX_ERROR;
use crate::pass::Pass;
use crate::record;
use crate::shortfall::{not_checked, shortfall};
use crate::unit::Unit;

const MAX_NOTE: usize = 600;

/// `concerned` are those who answer for a finding, or did before the pass.
pub fn all(
    pass: &Pass,
    spool: &Spool,
    units: &BTreeMap<String, Unit>,
    mut concerned: BTreeSet<Agent>,
) -> io::Result<()> {
    concerned.extend(pass.changes.iter().map(|change| change.agent.clone()));
    concerned.extend(pass.outcomes.iter().flat_map(|outcome| outcome.agents.clone()));
    // A list that cannot be read exempts nothing, and `verify` says why.
    let exemptions = Exemptions::load(pass.project).unwrap_or_default();
    for agent in &concerned {
        let own = pass.changes.iter().filter(|change| change.agent == *agent);
        let edits: Vec<Edit> = own.map(|change| change.edit.clone()).collect();
        let outcomes = pass.outcomes.iter().filter(|outcome| outcome.agents.contains(agent));
        let mut notes: Vec<_> = outcomes.filter_map(|outcome| shortfall(pass, outcome)).collect();
        notes.extend(after_edits(pass.project, pass.config, &agent.session, &edits));
        spool.with_sheet(agent, |sheet| {
            sheet.edited.extend(edits.into_iter().map(|edit| edit.file));
            put_findings(sheet, agent, units, &exemptions);
            put_notes(sheet, agent, notes);
        })?;
    }
    for agent in
        pass.stopping.iter().filter(|agent| agent.subagent.is_none() && spool.has_sheet(agent))
    {
        let edited = spool.with_sheet(agent, |sheet| Vec::from_iter(sheet.edited.clone()))?;
        let nudges = at_stop(pass.project, pass.config, &agent.session, &edited);
        spool.with_sheet(agent, |sheet| put_nudges(sheet, agent, nudges))?;
    }
    spool.sweep();
    Ok(())
}

/// Says that the edits among `entries` could not even be looked at.
pub fn failure(project: &Project, spool: &Spool, entries: &[Entry], cause: &str) {
    let names_code = |entry: &&Entry| match &entry.work {
        Work::Call(call) => call.files.keys().any(|file| interlinked_source::handles(file)),
        Work::Hurry | Work::Stop => false,
    };
    for Entry { agent, .. } in entries.iter().filter(names_code) {
        let note = not_checked(cause.into(), format!("your edits, since {cause}"));
        let _ = spool.with_sheet(agent, |sheet| put_notes(sheet, agent, vec![note]));
        record::failure(&Config::load(project), agent, cause);
    }
}

/// Makes the sheet's findings those that the session answers for. Of several checks that find fault
/// with one line, only the first is heard.
fn put_findings(
    sheet: &mut Sheet,
    agent: &Agent,
    units: &BTreeMap<String, Unit>,
    exemptions: &Exemptions,
) {
    let mut all = Vec::new();
    for unit in units.values() {
        let blamed = unit.tracked.iter().filter_map(|one| Some((one, one.blame.as_ref()?)));
        all.extend(
            blamed
                .filter(|(_, blame)| blame.agent.shares_session(agent))
                .map(|it| (it, unit.seen_at)),
        );
    }
    let is_told = |id: &str| sheet.items.iter().any(|item| item.topic == id && item.is_told());
    let rank = |finding: &Finding| {
        CHECKERS.iter().position(|it| it.id == finding.check).unwrap_or(usize::MAX)
    };
    all.sort_by_cached_key(|((one, blame), _)| {
        (!is_told(&blame.id), !one.finding.is_error(), rank(&one.finding))
    });

    let ids: HashSet<_> = all.iter().map(|((_, blame), _)| &blame.id).collect();
    sheet
        .items
        .retain(|item| matches!(item.subject, Subject::Note { .. }) || ids.contains(&item.topic));
    let mut heard = Vec::<&Finding>::new();
    for ((one, blame), seen_at) in &all {
        let finding = &one.finding;
        let is_heard = !one.is_hidden
            && !exemptions.cover(finding)
            && !heard.iter().any(|earlier| repeats(earlier, finding));
        heard.extend(is_heard.then_some(finding));
        let subject = if is_heard {
            Subject::Finding { finding: finding.clone(), seen_at: *seen_at }
        } else {
            Subject::Hidden
        };
        sheet.put(blame.id.clone(), &blame.agent, subject);
    }
}

fn repeats(earlier: &Finding, later: &Finding) -> bool {
    let is_same_line = earlier.file == later.file && earlier.line == later.line;
    // Parsers disagree on where a mistake starts.
    let is_same_mistake =
        earlier.file == later.file && earlier.is_error() && later.check == SYNTAX_ERROR;
    let is_same_fault = earlier.check != later.check || earlier == later;
    (is_same_line || is_same_mistake) && is_same_fault
        || earlier.group.is_some() && earlier.group == later.group
}

/// A nudge that no longer applies goes, unless it is kept so as not to be repeated.
fn put_nudges(sheet: &mut Sheet, agent: &Agent, mut nudges: Vec<Advice>) {
    const MARK: &str = "at a stop: ";
    nudges.iter_mut().for_each(|nudge| nudge.topic.insert_str(0, MARK));
    sheet.items.retain(|item| {
        let is_advice = matches!(item.subject, Subject::Note { is_enforced: false, .. });
        !item.topic.starts_with(MARK)
            || is_advice && item.is_told()
            || nudges.iter().any(|nudge| nudge.topic == item.topic)
    });
    put_notes(sheet, agent, nudges);
}

fn put_notes(sheet: &mut Sheet, agent: &Agent, notes: Vec<Advice>) {
    for Advice { topic, rule, text, is_enforced } in notes {
        let text = shorten(&redact(&text), MAX_NOTE).into();
        sheet.put(topic, agent, Subject::Note { rule: rule.into(), text, is_enforced });
    }
}

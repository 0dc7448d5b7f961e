//! The words for what was not checked.

use interlinked_model::{Advice, Finding};

use crate::built_in;
use crate::outcome::{Doubt, Outcome};
use crate::pass::Pass;

/// What a check has left unchecked. A session hears of each cause once.
pub fn shortfall(pass: &Pass, outcome: &Outcome) -> Option<Advice> {
    let Outcome { check, files, .. } = outcome;
    if let Some(why) = &outcome.unchecked {
        let text = format!("{check} on {}, since {why}", list(files));
        return Some(not_checked(format!("{check} {}", why.kind()), text));
    }
    if let Some(Doubt { first: Finding { file, line, .. }, count, why }) = &outcome.doubt {
        let more = if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        let text = format!(
            "whether your edits caused what {check} finds at {file}:{line}{more}, since on a copy \
             without them {why}"
        );
        return Some(not_checked(format!("{check} doubt {file}"), text));
    }
    if let Some(Finding { file, line, .. }) = &outcome.obstacle {
        let text = format!(
            "{check} on {}, since it stops at an error that was there already, at {file}:{line}",
            list(files)
        );
        return Some(not_checked(format!("{check} {file}"), text));
    }
    // A project may be several, each of which checks some of its files.
    let is_reached = |file: &String| {
        let siblings = pass
            .outcomes
            .iter()
            .filter(|other| other.check == *check && other.files.contains(file));
        siblings.into_iter().any(|other| !other.unreached.contains(file))
    };
    let unreached: Vec<_> = outcome
        .unreached
        .iter()
        .filter(|it| files.contains(it) && !is_reached(it))
        .cloned()
        .collect();
    let why = match check.as_str() {
        built_in::ID => "it is too large or too deeply nested",
        _ => "its settings leave that out, or an error that was there already comes first",
    };
    let text = format!("{check} on {}, since {why}", list(&unreached));
    (!unreached.is_empty()).then(|| not_checked(format!("{check} unreached"), text))
}

pub fn not_checked(topic: String, what: String) -> Advice {
    let text = format!(
        "NOT CHECKED: {}. While that lasts, silence does not mean clean.",
        what.trim_end_matches('.')
    );
    Advice { topic, rule: "checks", text, is_enforced: false }
}

fn list(files: &[String]) -> String {
    match files {
        [first, _, _, ..] => format!("{first} and {} more files", files.len() - 1),
        _ => files.join(" and "),
    }
}

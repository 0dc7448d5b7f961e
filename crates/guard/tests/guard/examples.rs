use interlinked_guard::RULES;

use crate::support::{dirty, judgement_in, rules, rules_in};
use crate::team::history_for;

#[test]
fn every_rule_agrees_with_its_examples() {
    let world = dirty();
    let mut wrong = Vec::new();
    for rule in RULES {
        assert!(rule.stops().count() > 0 && rule.passes().count() > 0, "{}", rule.id);
        let rules = |call| rules_in(&world, call, history_for(rule));
        let stops = rule.stops().filter(|call| !rules(call).split(' ').any(|id| id == rule.id));
        let passes = rule.passes().filter(|call| rules(call) != "pass");
        wrong.extend(
            stops.chain(passes).map(|call| format!("{}: {call} -> {}", rule.id, rules(call))),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_alternative_that_we_suggest_passes() {
    let world = dirty();
    let suggested: Vec<_> =
        RULES.iter().flat_map(|rule| rule.instead.split('`').skip(1).step_by(2)).collect();
    assert!(suggested.len() > 25);
    for command in suggested {
        assert_eq!(rules(&world, command), "pass", "{command}");
    }
}

#[test]
fn what_matters_is_in_a_refusals_first_250_characters() {
    let world = dirty();
    for rule in RULES {
        for call in rule.stops() {
            let judgement = judgement_in(&world, call, history_for(rule));
            let (first, message) =
                (&judgement.objections[0], judgement.decision(Some("1a2b3c4d".into())).message);
            let headline = message.lines().next().unwrap();
            assert!(headline.chars().count() <= 250, "{headline}");
            for part in [&first.rule, first.risk.trim_end_matches('.'), &first.instead] {
                assert!(headline.contains(part), "{headline}");
            }
        }
    }
}

//! Twins across files, and the hash that names them.

use interlinked_model::Finding;
use interlinked_source::{Fingerprints, repeated};

use crate::parse;

const TOTAL: &str = "function total(items, rate) {
  let sum = 0;
  for (const item of items.filter((it) => it.kind !== 'gift')) {
    if (item.count > 0 && item.price > 0) { sum += item.count * item.price; }
    else if (item.refund) { sum -= item.refund.amount * item.refund.share; }
  }
  log('total', sum, rate, items.length);
  return Math.round(sum * (1 + rate) * 100) / 100 + shipping.cost(items, sum);
}";

fn twins(files: &[(&str, &str)]) -> Vec<Finding> {
    // By way of JSON, as a cache would hold them.
    let stored = |file, text| serde_json::to_string(&parse(file, text).fingerprints()).unwrap();
    let prints: Vec<Fingerprints> = files
        .iter()
        .map(|(file, text)| serde_json::from_str(&stored(file, text)).unwrap())
        .collect();
    repeated(&files.iter().map(|it| it.0).zip(&prints).collect::<Vec<_>>())
}

#[test]
fn each_twin_names_another() {
    let findings = twins(&[("b.js", &TOTAL.replace("n total", "n cost")), ("a.js", TOTAL)]);
    let messages: Vec<_> = findings.iter().map(|it| (&*it.file, &*it.message)).collect();
    assert_eq!(
        messages,
        [
            ("a.js", "`total` has the same code as `cost` in b.js; consider sharing one"),
            ("b.js", "`cost` has the same code as `total` in a.js; consider sharing one"),
        ]
    );
}

#[test]
fn the_group_survives_formatting_comments_moves_and_renamed_variables() {
    let group = twins(&[("a.js", TOTAL), ("b.js", TOTAL)]).remove(0).group;
    // A floor holds this hash, so a change to it needs a new `Fingerprints::VERSION`.
    assert_eq!(
        group.as_deref(),
        Some("ed00989871d6202c7a5b9efc4ea308fe9067b4588f2f97cf00102fe27bf3ca49")
    );
    for copy in [
        TOTAL.replace('\n', "\r\n\r\n").replace(";\r", "\r").replace('\'', "\""),
        TOTAL.replace("(it) =>", "it /* each */ =>").replace("length)", "length,\n)"),
        TOTAL.replace("item.count > 0", "(item.count > 0)"),
        TOTAL.replace("sum", "acc").replace("rate", "tax"),
        format!("other();\n\nexport {TOTAL}"),
    ] {
        for file in ["lib/c.js", "lib/c.ts"] {
            let groups: Vec<_> =
                twins(&[("a.js", TOTAL), (file, &copy)]).into_iter().map(|it| it.group).collect();
            assert_eq!(groups, [group.clone(), group.clone()], "{copy}");
        }
    }
}

#[test]
fn other_code_is_no_twin() {
    for (from, to) in [
        ("100", "10"),
        ("'gift'", "'free'"),
        ("sum +=", "sum *="),
        ("Math.round", "Math.floor"),
        ("log(", "warn("),
        ("(1 + rate)", "1 + rate"),
        ("(items, sum)", "(sum, items)"),
        ("function total", "async function total"),
    ] {
        assert_eq!(twins(&[("a.js", TOTAL), ("b.js", &TOTAL.replace(from, to))]), [], "{to}");
    }
}

#[test]
fn tests_examples_and_suppressed_functions_are_left_out() {
    assert_eq!(twins(&[("a.js", TOTAL), ("a.test.js", TOTAL), ("examples/a.js", TOTAL)]), []);
    let kept =
        format!("// interlinked-ignore: repeated_implementation -- version 1 is frozen\n{TOTAL}");
    assert_eq!(twins(&[("a.js", TOTAL), ("b.js", &kept)]), []);
}

#[test]
fn twins_inside_twins_are_not_reported_again() {
    let outer = format!("function outer() {{\n{TOTAL}\n}}");
    let lines: Vec<_> =
        twins(&[("a.js", &outer), ("b.js", &outer)]).iter().map(|it| it.line).collect();
    assert_eq!(lines, [1, 1]);
}

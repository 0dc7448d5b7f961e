use interlinked_model::Severity;

use super::*;

/// A checker for tests. It objects to each line with a `!`, in the words that follow, and where a
/// line is `(`, it reports that alone.
fn check(text: &str) -> Vec<Tracked> {
    let is_broken = text.lines().any(|line| line == "(");
    let found = |(line, number): (&str, u32)| {
        let message =
            if is_broken { (line == "(").then_some("syntax")? } else { line.split_once('!')?.1 };
        let finding = Finding {
            check: "test".into(),
            code: Some(message.split(' ').next()?.into()),
            severity: Severity::Error,
            file: "f".into(),
            line: number,
            column: 1,
            message: message.into(),
            group: None,
        };
        Some(Tracked::new(finding, line))
    };
    text.lines().zip(1..).filter_map(found).collect()
}

/// The lines of what each version introduces, where `|` stands for a line's end.
fn introduced(versions: &[&str]) -> Vec<Vec<u32>> {
    let versions: Vec<_> = versions.iter().map(|text| text.replace('|', "\n")).collect();
    let agent = Agent { client: "c".into(), session: "s".into(), subagent: None };
    let blame = |_, _: &Finding| {
        Some(Blame { id: String::new(), agent: agent.clone(), at: Timestamp::MIN })
    };
    let mut tracked = check(&versions[0]);
    let step = |texts: &[String]| {
        let mut moves = Moves::default();
        moves.add("f", &texts[0], &texts[1]);
        let hides = |first: &Finding, _: &Finding| first.message == "syntax";
        let step = Pairing::of(std::mem::take(&mut tracked), check(&texts[1]), &moves)
            .advance(hides, blame);
        tracked = step.tracked;
        step.introduced.iter().map(|&at| tracked[at].finding.line).collect()
    };
    versions.windows(2).map(step).collect()
}

#[test]
fn only_what_an_edit_adds_is_introduced() {
    type Case<'a> = (&'a str, &'a [&'a str], &'a [&'a [u32]]);
    let cases: &[Case] = &[
        ("pushed down", &["a!x|b", "n|n|a!x|b"], &[&[]]),
        ("moved", &["a!x|b|c|d", "b|c|d|a!x"], &[&[]]),
        ("indented", &["a!x", "if|  a!x"], &[&[]]),
        ("its line edited", &["p|a!x|q", "p|b!x|q"], &[&[]]),
        ("a twin above", &["p|a!x", "b!x|p|a!x"], &[&[1]]),
        ("the same line again", &["p|q|a!x", "a!x|p|q|a!x"], &[&[1]]),
        ("a twin beside an edited line", &["a!x", "b!x|a!x"], &[&[1]]),
        ("one mended, and its twin made", &["a!x|p|q", "a|p|q|b!x"], &[&[4]]),
        ("told once", &["p", "p|a!x", "n|p|a!x"], &[&[2], &[]]),
        ("mended and made again", &["p", "p|a!x", "p", "p|a!x"], &[&[2], &[], &[2]]),
        ("hidden and back", &["a!x", "n|a!x|(", "n|n|a!x|(", "n|n|a!x"], &[&[3], &[], &[]]),
        ("made while hidden", &["a!x", "a!x|(|b!y", "a!x|b!y"], &[&[2], &[2]]),
        ("uncovered", &["a!x|(|p", "a!x|p|b!y"], &[&[3]]),
    ];
    for (name, versions, expected) in cases {
        assert_eq!(introduced(versions), *expected, "{name}");
    }
}

#[test]
fn a_finding_keeps_its_blame_in_another_file_and_under_another_message() {
    let old = check("a!x one\nb!y");
    let mut new = old.clone();
    new[0].finding.message = "x two".into();
    new[1].finding.file = "g".into();
    assert_eq!(pair(&old, &new, &Moves::default()), [Some(0), Some(1)]);
}

#[test]
fn random_edits_introduce_exactly_the_faulty_lines_that_they_add() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..500 {
        let mut serial = 0..;
        let mut line =
            |is_faulty| format!("l{}{}", serial.next().unwrap(), if is_faulty { "!x" } else { "" });
        let before: Vec<_> = (0..random.usize(1..30)).map(|_| line(random.bool())).collect();
        let mut after = before.clone();
        for _ in 0..random.usize(..6) {
            let moved = after.remove(random.usize(..after.len()));
            after.insert(random.usize(..=after.len()), moved);
            after.insert(random.usize(..=after.len()), line(random.bool()));
        }
        let is_added = |(line, _): &(&String, u32)| line.contains('!') && !before.contains(line);
        let added: Vec<_> = after.iter().zip(1..).filter(is_added).map(|(_, at)| at).collect();
        assert_eq!(
            introduced(&[&before.join("|"), &after.join("|")]),
            [added],
            "{before:?} {after:?}"
        );
    }
}

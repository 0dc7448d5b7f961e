//! Following the lines of a debt as their file changes. Lines are numbered from 1.

use std::collections::BTreeSet;

use interlinked_companions::Language;
use interlinked_model::text::sha256_hex;
use interlinked_obligations::Obligation;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Where the lines of `debt` are in `text`. If that is not the text that it was opened for, each
/// is the nearest line that reads the same.
pub fn find(debt: &Obligation, text: &str) -> BTreeSet<u32> {
    let marks: Vec<_> = text.lines().map(mark).zip(1u32..).collect();
    let nearest = |(was, wanted): &(u32, String)| {
        let alike = marks.iter().filter(|(mark, _)| mark == wanted).map(|(_, line)| *line);
        alike.min_by_key(|line| line.abs_diff(*was))
    };
    debt.lines.iter().filter_map(nearest).collect()
}

/// What is owed in `after`: what was `owed` in `before` and is still there, and all that is new and
/// may be run. A line that was only indented or moved is not new.
pub fn follow(
    language: Language,
    before: &str,
    owed: &BTreeSet<u32>,
    after: &str,
) -> BTreeSet<u32> {
    let [old, new] = [before, after].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let number = |index: usize| index as u32 + 1;
    let (mut lines, mut removed, mut added) = (BTreeSet::new(), Vec::new(), Vec::new());
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, from, to) = step.as_tag_tuple();
        if tag == DiffTag::Equal {
            let kept = from.zip(to).filter(|(from, _)| owed.contains(&number(*from)));
            lines.extend(kept.map(|(_, to)| number(to)));
        } else {
            removed.extend(from.filter(|from| !owed.contains(&number(*from))).map(|it| old[it]));
            added.extend(to.filter(|to| language.may_execute(new[*to])));
        }
    }
    for index in added {
        match removed.iter().position(|line| *line == new[index]) {
            Some(moved) => _ = removed.swap_remove(moved),
            None => _ = lines.insert(number(index)),
        }
    }
    lines
}

/// `lines` of `text`, as an obligation keeps them.
pub fn marked(text: &str, lines: &BTreeSet<u32>) -> Vec<(u32, String)> {
    let wanted = (1..).zip(text.lines()).filter(|(line, _)| lines.contains(line));
    wanted.map(|(line, text)| (line, mark(text))).collect()
}

/// As in `3-5, 9`.
pub fn spans(lines: &[u32]) -> String {
    let span = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        one => one[0].to_string(),
    };
    crate::some_of(lines.chunk_by(|a, b| a + 1 == *b).map(span))
}

fn mark(line: &str) -> String {
    sha256_hex(line.trim().as_bytes())[..8].into()
}

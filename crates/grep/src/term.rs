//! One term, and how well a line matches it.

use std::collections::HashSet;
use std::ops::Range;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::Searcher;
use grep_searcher::sinks::UTF8;
use interlinked_model::text::is_listed;

use crate::Error;

/// A name after one of these is being defined.
const DECLARERS: &str = "class const def enum fn fun func function interface struct trait type";

/// What a match is worth: `port` in `report`, in `portNumber`, alone, and in `fn port`.
const WITHIN_A_WORD: f32 = 0.3;
const PART_OF_A_NAME: f32 = 0.9;
const WHOLE_NAME: f32 = 1.0;
const DECLARED: f32 = 1.5;

pub(crate) struct Term(RegexMatcher);

impl Term {
    pub fn all(text: &str) -> Result<Vec<Self>, Error> {
        let mut seen = HashSet::new();
        let words = text.split_whitespace().filter(|word| seen.insert(word.to_lowercase()));
        let mut builder = RegexMatcherBuilder::new();
        builder.fixed_strings(true).case_insensitive(true).line_terminator(Some(b'\n'));
        let terms: Result<Vec<_>, _> = words.map(|word| builder.build(word).map(Self)).collect();
        let terms = terms.map_err(|_| Error::LongTerm)?;
        if terms.is_empty() { Err(Error::NoTerms) } else { Ok(terms) }
    }

    /// Calls `found` with the number of each line that has the term, and what that is worth.
    pub fn each_line(
        &self,
        searcher: &mut Searcher,
        text: &str,
        mut found: impl FnMut(usize, f32),
    ) {
        let sink = UTF8(|number, line| {
            found(number as usize, self.worth(line));
            Ok(true)
        });
        let searched = searcher.search_slice(&self.0, text.as_bytes(), sink);
        searched.expect("the text is in memory, and is UTF-8");
    }

    /// What its best match in `line` is worth, or 0.
    pub fn worth(&self, line: &str) -> f32 {
        self.matches(line).map(|found| worth(line, found)).fold(0.0, f32::max)
    }

    pub fn matches(&self, line: &str) -> impl Iterator<Item = Range<usize>> {
        let from = |at| self.0.find_at(line.as_bytes(), at).ok()?.map(|it| it.start()..it.end());
        std::iter::successors(from(0), move |last| from(last.end))
    }
}

fn worth(line: &str, found: Range<usize>) -> f32 {
    let around = |at| line[..at].chars().next_back().zip(line[at..].chars().next());
    let edges = [found.start, found.end].map(around);
    let either_edge =
        |joins: fn(char, char) -> bool| edges.iter().flatten().any(|it| joins(it.0, it.1));
    let fit = if either_edge(joins_a_word) {
        return WITHIN_A_WORD;
    } else if either_edge(|a, b| is_of_a_name(a) && is_of_a_name(b)) {
        PART_OF_A_NAME
    } else {
        WHOLE_NAME
    };
    // Bounded, since a minified file is one line.
    let before = &line[line.ceil_char_boundary(found.start.saturating_sub(100))..found.start];
    let before_the_name = before.trim_end_matches(is_of_a_name).strip_suffix(' ');
    let word = before_the_name.and_then(|it| it.rsplit(|c| !is_of_a_name(c)).next());
    if word.is_some_and(|word| is_listed(DECLARERS, word)) { fit * DECLARED } else { fit }
}

fn joins_a_word(before: char, after: char) -> bool {
    let is_hump = !before.is_uppercase() && after.is_uppercase();
    before.is_alphanumeric() && after.is_alphanumeric() && !is_hump
}

fn is_of_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_is_worth_more_the_more_it_is_the_name() {
        let terms = Term::all("Port port").unwrap();
        let [term] = &terms[..] else { panic!("a repeated term counts twice") };
        let lines = ["host", "a réport", "usePortNumber", "report(PORT)", "fn a_port", "def port("];
        let worths = lines.map(|line| term.worth(line));
        assert!(worths.is_sorted_by(|a, b| a < b) && worths[0] == 0.0, "{worths:?}");
    }
}

//! What text a row must hold.

use std::ops::Range;

use interlinked_evidence::Row;
use interlinked_model::text::shorten;
use serde_json::Value;

/// A condition on the decoded strings of a row. Field names and numbers are no part of them, and
/// a needle lies within one string.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Text {
    Has(Needle),
    All(Vec<Text>),
    Any(Vec<Text>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Needle {
    pub text: String,
    /// Whether each letter also matches its capital or small form.
    pub any_case: bool,
}

impl Text {
    pub fn literal(text: impl Into<String>) -> Self {
        Self::Has(Needle { text: text.into(), any_case: false })
    }

    pub fn any_case(text: impl Into<String>) -> Self {
        Self::Has(Needle { text: text.into(), any_case: true })
    }

    pub fn is_in(&self, row: &Row) -> bool {
        match self {
            Self::Has(needle) => any_string(row, &mut |text| needle.find(text).is_some()),
            Self::All(parts) => parts.iter().all(|part| part.is_in(row)),
            Self::Any(parts) => parts.iter().any(|part| part.is_in(row)),
        }
    }

    /// The first string of `row` that holds one of the needles, and where.
    pub fn locate<'a>(&self, row: &'a Row) -> Option<(&'a str, Range<usize>)> {
        match self {
            Self::Has(needle) => {
                let mut found = None;
                any_string(row, &mut |text| {
                    found = needle.find(text).map(|range| (text, range));
                    found.is_some()
                });
                found
            }
            Self::All(parts) | Self::Any(parts) => parts.iter().find_map(|part| part.locate(row)),
        }
    }
}

impl Needle {
    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        if !self.any_case {
            return text.find(&self.text).map(|at| at..at + self.text.len());
        }
        if self.text.is_ascii() {
            let at = text.to_ascii_lowercase().find(&self.text.to_ascii_lowercase())?;
            return Some(at..at + self.text.len());
        }
        let wanted: Vec<_> = self.text.chars().map(|c| self.forms(c)).collect();
        text.char_indices().find_map(|(at, _)| {
            let mut rest = text[at..].chars();
            let fits = wanted.iter().all(|forms| rest.next().is_some_and(|c| forms.contains(&c)));
            fits.then(|| at..text.len() - rest.as_str().len())
        })
    }

    /// The characters that `c` of this needle matches.
    pub fn forms(&self, c: char) -> Vec<char> {
        let mut forms = vec![c];
        if self.any_case {
            // Greek has a second small sigma, for the end of a word.
            let sigmas = ['Σ', 'σ', 'ς'].into_iter().filter(|_| "Σσς".contains(c));
            let others = only(c.to_lowercase()).into_iter().chain(only(c.to_uppercase()));
            forms.extend(others.chain(sigmas));
            forms.sort_unstable();
            forms.dedup();
        }
        forms
    }
}

fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if chars.len() == 1 { chars.next() } else { None }
}

/// Shows `test` each string of `row`, at any depth, until it says yes.
pub fn any_string<'a>(row: &'a Row, test: &mut impl FnMut(&'a str) -> bool) -> bool {
    fn within<'a>(value: &'a Value, test: &mut impl FnMut(&'a str) -> bool) -> bool {
        match value {
            Value::String(text) => test(text),
            Value::Array(items) => items.iter().any(|item| within(item, test)),
            Value::Object(fields) => fields.values().any(|field| within(field, test)),
            _ => false,
        }
    }
    row.fields().values().any(|value| within(value, test))
}

/// The match, with what is near it on its own lines.
pub fn excerpt(text: &str, found: Range<usize>) -> String {
    const CONTEXT: usize = 60;
    let before = text[..found.start].rsplit('\n').next().unwrap_or_default().trim_start();
    let after = text[found.end..].lines().next().unwrap_or_default();
    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before.into(),
    };
    format!("{before}{}{}", &text[found], shorten(after, CONTEXT))
}

//! What `pii_patterns` and `pii_opt_in` keep out of the record.

use std::ops::Range;

use crate::Config;
use crate::custom::LazyRegex;
use crate::guard::items;

const REDACTED: &str = "[REDACTED]";

/// The names that `pii_opt_in` takes. Each repetition is bounded, so that no text makes one slow.
const OPTIONAL: [(&str, &str); 4] = [
    ("email", r"[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b"),
    ("ip_address", r"\b(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)\b"),
    ("phone_us", r"(?:\(\d{3}\) ?|\b\d{3}[-. ])\d{3}[-. ]\d{4}\b"),
    ("ssn", r"\b\d{3}-\d{2}-\d{4}\b"),
];

/// Patterns of personal data. Each is compiled when a text first may match it.
#[derive(Debug, Default)]
pub struct PersonalData(Vec<Pattern>);

#[derive(Debug)]
struct Pattern {
    source: String,
    lazy: LazyRegex,
}

impl Config {
    pub fn personal_data(&self) -> PersonalData {
        let listed = |id: &'static str| {
            self.settings.iter().filter(move |s| s.key.id == id).flat_map(|s| items(&s.value))
        };
        let own = listed("pii_patterns").filter_map(|item| item["pattern"].as_str());
        let chosen = OPTIONAL.iter().filter(|(name, _)| listed("pii_opt_in").any(|n| n == name));
        own.chain(chosen.map(|(_, source)| *source)).collect()
    }
}

impl<'a> FromIterator<&'a str> for PersonalData {
    fn from_iter<I: IntoIterator<Item = &'a str>>(sources: I) -> Self {
        let pattern = |source: &str| Pattern { source: source.into(), lazy: LazyRegex::default() };
        Self(sources.into_iter().map(pattern).collect())
    }
}

impl PersonalData {
    /// `text` without its matches, if it has any. All patterns see the text as it came, so that
    /// one's replacement cannot hide half of what another would have matched.
    pub fn scrub(&self, text: &str) -> Option<String> {
        let mut found: Vec<_> = self.0.iter().flat_map(|pattern| pattern.matches(text)).collect();
        if found.is_empty() {
            return None;
        }
        found.sort_unstable_by_key(|range| range.start);
        let (mut scrubbed, mut done) = (String::new(), 0);
        for range in found {
            if range.start >= done {
                scrubbed.extend([&text[done..range.start], REDACTED]);
            }
            done = done.max(range.end);
        }
        Some(scrubbed + &text[done..])
    }
}

impl Pattern {
    /// One that does not compile matches nothing, and [`Config::check`] says so.
    fn matches(&self, text: &str) -> Vec<Range<usize>> {
        let regex = self.lazy.for_text(&self.source, "", text);
        let found = regex.iter().flat_map(|regex| regex.find_iter(text));
        found.map(|found| found.range()).filter(|range| !range.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_matches_go_together_and_empty_ones_stay() {
        let personal: PersonalData = [r"EMP-\d+", r"\d+/é+", "x*", "("].into_iter().collect();
        assert_eq!(personal.scrub("ü EMP-12/éé, 3/é").unwrap(), "ü [REDACTED], [REDACTED]");
        assert_eq!(personal.scrub("emp-12"), None);
    }

    #[test]
    fn the_optional_patterns_take_their_own_and_spare_lookalikes() {
        let personal: PersonalData = OPTIONAL.iter().map(|(_, source)| *source).collect();
        for text in ["a.b+c@mail.example.org", "203.0.113.7", "(555) 010-0199", "000-12-3456"] {
            assert_eq!(personal.scrub(&format!("<{text}>")).unwrap(), "<[REDACTED]>");
        }
        assert_eq!(personal.scrub("left-pad@1.3.0 at 1798196497 on 2026-03-04, 1.2.3.400"), None);
    }
}

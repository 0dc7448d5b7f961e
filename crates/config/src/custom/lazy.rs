//! A regular expression that costs nothing until some text may match it.

use std::sync::OnceLock;

use regress::Regex;

use super::literal;

#[derive(Debug, Clone, Default)]
pub struct LazyRegex {
    literals: OnceLock<Option<Vec<String>>>,
    compiled: OnceLock<Option<Regex>>,
}

impl LazyRegex {
    /// `None` if it cannot match `text`, or does not compile. Each call gives the same `source`
    /// and `flags`.
    pub fn for_text(&self, source: &str, flags: &str, text: &str) -> Option<&Regex> {
        let literals = self.literals.get_or_init(|| literal::required(source, flags));
        if literals.as_ref().is_some_and(|literals| !literal::may_contain(text, literals)) {
            return None;
        }
        self.compiled.get_or_init(|| compile(source, flags).ok()).as_ref()
    }
}

/// The expression, or why JavaScript would refuse it too.
pub fn compile(regex: &str, flags: &str) -> Result<Regex, String> {
    match flags.chars().find(|&flag| !"dgimsuvy".contains(flag)) {
        Some(flag) => Err(format!("there is no flag `{flag}`")),
        None => Regex::with_flags(regex, flags).map_err(|error| error.text),
    }
}

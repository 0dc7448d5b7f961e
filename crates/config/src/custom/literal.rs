//! Cheap tests that spare most calls the cost of compiling a regular expression.

/// Lower-case texts of which every match contains one: the longest run of plain characters in
/// each top-level alternative. `None` when the expression promises no such thing.
pub fn required(regex: &str, flags: &str) -> Option<Vec<String>> {
    // Character classes nest under this flag.
    if flags.contains('v') {
        return None;
    }
    let mut alternatives = Vec::new();
    let (mut longest, mut run) = (String::new(), String::new());
    let mut depth = 0_usize;
    let mut chars = regex.chars().peekable();
    while let Some(c) = chars.next() {
        let plain = match c {
            '\\' => match chars.next()? {
                escaped if escaped.is_ascii_punctuation() => Some(escaped),
                escaped if "bBdDsSwWfnrtv".contains(escaped) => None,
                // The rest go on for some characters, as `\x41` and `\k<name>` do.
                _ => return None,
            },
            '[' => loop {
                match chars.next()? {
                    ']' => break None,
                    '\\' => drop(chars.next()),
                    _ => {}
                }
            },
            '{' => {
                while chars.next_if(|c| c.is_ascii_digit() || *c == ',').is_some() {}
                None
            }
            '(' | ')' => {
                depth = depth.checked_add_signed(if c == '(' { 1 } else { -1 })?;
                None
            }
            _ => Some(c).filter(|&c| c.is_ascii() && !".^$*+?|}]".contains(c)),
        };
        let is_optional = matches!(chars.peek(), Some('?' | '*' | '{'));
        match plain.filter(|_| depth == 0 && !is_optional) {
            Some(c) => run.push(c.to_ascii_lowercase()),
            None => run.clear(),
        }
        if run.len() > longest.len() {
            longest.clone_from(&run);
        }
        if c == '|' && depth == 0 {
            alternatives.push(std::mem::take(&mut longest));
        }
    }
    alternatives.push(longest);
    alternatives.iter().all(|text| !text.is_empty()).then_some(alternatives)
}

/// Outside ASCII, letters such as the Kelvin sign fold to plain ones, so anything may match.
pub fn may_contain(text: &str, literals: &[String]) -> bool {
    let text = text.to_ascii_lowercase();
    !text.is_ascii() || literals.iter().any(|literal| text.contains(literal))
}

/// Whether `word` is in `line`, in any case, and not as part of a longer word.
pub fn has_word(line: &str, word: &str) -> bool {
    let (line, word) = (line.to_lowercase(), word.to_lowercase());
    line.match_indices(&word).any(|(at, _)| {
        !line[..at].ends_with(char::is_alphanumeric)
            && !line[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_every_match_contains() {
        let check = |regex| required(regex, "i").map_or("-".into(), |texts| texts.join("|"));
        assert_eq!(check(r"\bMake\s+seeds?\b"), "make");
        assert_eq!(check(r"git (push|pull)(?!.*--dry-run)|npm\.cmd"), "git |npm.cmd");
        assert_eq!(check(r"[a|b)]{2,10}x"), "x");
        assert_eq!(check(r"deploy|\w+"), "-");
        assert_eq!(check(r"\x41bc"), "-");
    }

    #[test]
    fn never_rules_out_a_match() {
        const PARTS: &str =
            r"a b B ab \. \b \w . ? * + {0,1} {2} { } | ( ) (?: (?! (?<= [ ] [^a] ^ $ \1 \| 1 ,";
        let parts: Vec<_> = PARTS.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(3);
        let mut matches = 0;
        for _ in 0..20_000 {
            let regex: String =
                (0..random.usize(1..7)).flat_map(|_| random.choice(&parts)).copied().collect();
            let compiled = regress::Regex::with_flags(&regex, "i");
            let (Ok(compiled), Some(literals)) = (compiled, required(&regex, "i")) else {
                continue;
            };
            for _ in 0..8 {
                let text: String =
                    (0..6).flat_map(|_| random.choice(b"aabB.|{}1,")).map(|&b| b as char).collect();
                if compiled.find(&text).is_some() {
                    assert!(may_contain(&text, &literals), "/{regex}/ on {text}");
                    matches += 1;
                }
            }
        }
        assert!(matches > 1000, "only {matches} matches were tried");
    }
}

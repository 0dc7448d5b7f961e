//! Shell patterns: `*`, `?`, `[a-z]`, and `\` to escape. A `/` is an ordinary character here.

/// Whether all of `text` matches. Takes time in proportion to the two lengths multiplied.
pub fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern, text);
    let mut retry = None;
    loop {
        if let Some(after) = pattern.strip_prefix('*') {
            pattern = after;
            retry = Some((after, text));
            continue;
        }
        let Some(c) = text.chars().next() else { return pattern.is_empty() };
        if let Some(after) = step(pattern, c) {
            (pattern, text) = (after, &text[c.len_utf8()..]);
            continue;
        }
        // Let the last star take one more character.
        let Some((after_star, taken)) = retry else { return false };
        let mut untaken = taken.chars();
        untaken.next();
        (pattern, text) = (after_star, untaken.as_str());
        retry = Some((pattern, text));
    }
}

/// The rest of the pattern, if its first item matches `c`.
fn step(pattern: &str, c: char) -> Option<&str> {
    let mut items = pattern.chars();
    let matched = match items.next()? {
        '?' => true,
        '\\' => items.next().unwrap_or('\\') == c,
        '[' => match class(items.as_str(), c) {
            Some((matched, after)) => return matched.then_some(after),
            None => c == '[',
        },
        literal => literal == c,
    };
    matched.then_some(items.as_str())
}

/// `None` when the bracket is never closed. Named classes match anything.
fn class(inside: &str, c: char) -> Option<(bool, &str)> {
    if inside.starts_with("[:") {
        return Some((true, inside.split_once(":]]")?.1));
    }
    let members = inside.strip_prefix(['!', '^']).unwrap_or(inside);
    let (end, _) = members.char_indices().skip(1).find(|(_, member)| *member == ']')?;
    let (mut listed, mut is_member) = (members[..end].chars(), false);
    while let Some(first) = listed.next() {
        let is_range = listed.as_str().len() > 1 && listed.as_str().starts_with('-');
        let last = if is_range { listed.nth(1)? } else { first };
        is_member |= (first..=last).contains(&c);
    }
    Some((is_member == (members.len() == inside.len()), &members[end + 1..]))
}

/// The one text that `pattern` matches, if it has no wildcard.
pub fn literal(pattern: &str) -> Option<String> {
    let mut text = String::with_capacity(pattern.len());
    let mut items = pattern.chars();
    while let Some(item) = items.next() {
        match item {
            '*' | '?' | '[' => return None,
            '\\' => text.push(items.next().unwrap_or('\\')),
            _ => text.push(item),
        }
    }
    Some(text)
}

/// A pattern that matches exactly `text`.
pub fn escape(text: &str) -> String {
    let escaped =
        |c: char| matches!(c, '*' | '?' | '[' | '\\').then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_as_the_shell_does() {
        for (pattern, yes, no) in [
            ("*.md", "a.b.md", "a.mdx"),
            ("a*b*c", "aXbbYc", "acb"),
            ("?é", "日é", "é"),
            ("[a-c]x", "bx", "dx"),
            ("[!a-c]", "-", "b"),
            ("[a-]", "-", "b"),
            ("[!a]", "b", "a"),
            ("[]]", "]", "["),
            ("[id", "[id", "i"),
            (r"\[id]\*", "[id]*", "i*"),
        ] {
            assert!(matches(pattern, yes) && !matches(pattern, no), "{pattern}");
        }
    }

    #[test]
    fn escaping_round_trips() {
        assert_eq!(literal(&escape(r"a[b]*\?")).as_deref(), Some(r"a[b]*\?"));
        assert_eq!(literal("a*"), None);
    }
}

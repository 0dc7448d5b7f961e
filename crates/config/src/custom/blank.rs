//! What `executed_only` means by a line: the same text, with its data turned into spaces.
//!
//! This goes by spelling alone, as the rule format defines it, and keeps each byte's place.
//! What runs from inside the data, as in `sh -c '…'`, is the shell parser's to find.

use std::collections::HashSet;
use std::ops::Range;

pub struct Blanked<'a> {
    pub text: String,
    /// What stood between quotes.
    pub quoted: HashSet<&'a str>,
}

/// Blanks the insides of quotes, comments and the bodies of heredocs.
pub fn blank(line: &str) -> Blanked<'_> {
    let mut blanked = Blanked { text: String::with_capacity(line.len()), quoted: HashSet::new() };
    let mut delimiters = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let starts_word = || blanked.text.chars().next_back().is_none_or(ends_word);
        // How much to take, and which part of that is data.
        let (length, data) = match first {
            '\\' => (1 + rest[1..].chars().next().map_or(0, char::len_utf8), 0..0),
            '\'' | '"' => {
                let end = closing_quote(rest, first);
                blanked.quoted.insert(&rest[1..end]);
                (rest.len().min(end + 1), 1..end)
            }
            '#' if starts_word() => {
                let end = rest.find('\n').unwrap_or(rest.len());
                (end, 0..end)
            }
            '<' => {
                let after = rest.trim_start_matches('<');
                let length = rest.len() - after.len();
                delimiters.extend((length == 2).then(|| delimiter(after)).flatten());
                (length, 0..0)
            }
            '\n' => {
                let end = delimiters.drain(..).fold(1, |at, word| at + body(&rest[at..], word));
                (end, 1..end)
            }
            other => (other.len_utf8(), 0..0),
        };
        blanked.text.extend([
            &rest[..data.start],
            &" ".repeat(data.len()),
            &rest[data.end..length],
        ]);
        rest = &rest[length..];
    }
    blanked
}

impl Blanked<'_> {
    /// Where each command of a list or pipeline lies.
    pub fn pieces(&self) -> Vec<Range<usize>> {
        let bytes = self.text.as_bytes();
        let separates = |&at: &usize| match (at.checked_sub(1).map(|at| bytes[at]), &bytes[at..]) {
            (Some(b'\\' | b'>' | b'<'), _) | (_, [b'&', b'>', ..]) => false,
            _ => b";|&\n".contains(&bytes[at]),
        };
        let mut start = 0;
        let ends = (0..bytes.len()).filter(separates).chain([bytes.len()]);
        let pieces = ends.map(|end| {
            let piece = self.text[std::mem::replace(&mut start, end + 1)..end].trim_start();
            end - piece.len()..end - piece.len() + piece.trim_end().len()
        });
        pieces.filter(|piece| !piece.is_empty()).collect()
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || ";|&()<>".contains(c)
}

fn closing_quote(text: &str, quote: char) -> usize {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' if quote == '"' => drop(chars.next()),
            _ if c == quote => return at,
            _ => {}
        }
    }
    text.len()
}

/// `None` for the shift in `$((1 << 4))`.
fn delimiter(after_operator: &str) -> Option<&str> {
    let word = after_operator.trim_start_matches(['-', ' ']).split(ends_word).next()?;
    Some(word.trim_matches(['\'', '"', '\\'])).filter(|word| word.contains(char::is_alphabetic))
}

/// The length of a heredoc, with the line that ends it.
fn body(text: &str, delimiter: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        length += line.len();
        if line.trim_matches(['\t', '\r', '\n']) == delimiter {
            break;
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_is_executed_piece_by_piece() {
        for (line, expected) in [
            (r#"a 'b;c' "d\"|" && X=1 e 2>&1 &>f"#, r#"a '   ' "    " / X=1 e 2>&1 &>f"#),
            ("a # it's; b\nc#d \\; \\\n e", "a / c#d \\; \\\n e"),
            ("a <<A <<-'B' | b\nit's\nA\nc\n\tB\nd", "a <<A <<-' ' / b / d"),
            ("a <<< b $((1 << 4))\nc 'é", "a <<< b $((1 << 4)) / c '"),
        ] {
            let blanked = blank(line);
            let pieces: Vec<_> = blanked.pieces().into_iter().map(|at| &blanked.text[at]).collect();
            assert_eq!(pieces.join(" / "), expected);
        }
    }

    #[test]
    fn every_piece_of_any_text_is_a_piece_of_the_line() {
        let parts = ["'", "\"", "\\", "#", "<<", "<", "\n", " ", "é", "A", ";", "&", ">", "\u{a0}"];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..20_000 {
            let line: String = (0..12).flat_map(|_| random.choice(parts)).collect();
            let blanked = blank(&line);
            assert_eq!(blanked.text.len(), line.len(), "{line:?}");
            assert!(blanked.pieces().into_iter().all(|at| line.get(at).is_some()), "{line:?}");
        }
    }
}

//! Tokens of Python, JavaScript and their kin: enough to tell code from strings and comments.

use super::Language;
use crate::escapes;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    /// The text between the quotes, as written.
    Text {
        raw: &'a str,
        style: Style,
    },
    Sign(char),
    LineEnd,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Raw,
    /// An f-string or a template, in which this opens an expression.
    Template(&'static str),
    /// Ruby's, Perl's and PHP's backquotes.
    Command,
}

impl Style {
    pub fn decode(self, raw: &str) -> String {
        if self == Self::Raw { raw.into() } else { escapes::decode(raw) }
    }
}

pub fn tokens(code: &str, language: Language) -> Vec<Token<'_>> {
    let is_javascript = matches!(language, Language::JavaScript | Language::Mongo);
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$' || crate::holes::is_hole(c);
    let mut tokens = Vec::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let name_len = rest.find(|c| !is_name(c)).unwrap_or(rest.len());
        let (name, after) = rest.split_at(name_len);
        let is_prefix = name.len() <= 2 && name.chars().all(|c| "rbfuRBFU".contains(c));
        let follows_value = matches!(
            tokens.last(),
            Some(Token::Name(_) | Token::Text { .. } | Token::Sign(')' | ']'))
        );
        let (token, len) = if is_prefix && after.starts_with(['\'', '"', '`']) {
            let is_triple = language == Language::Python
                && (after.starts_with("'''") || after.starts_with("\"\"\""));
            let quote = &after[..if is_triple { 3 } else { 1 }];
            let raw = quoted(
                &after[quote.len()..],
                quote,
                is_triple || quote == "`" || language == Language::Other,
            );
            let style = match quote {
                "`" if is_javascript => Style::Template("${"),
                "`" => Style::Command,
                _ if name.contains(['f', 'F']) => Style::Template("{"),
                _ if name.contains(['r', 'R']) => Style::Raw,
                _ => Style::Plain,
            };
            let end = name_len + quote.len() + raw.len();
            (
                Some(Token::Text { raw, style }),
                end + if rest[end..].starts_with(quote) { quote.len() } else { 0 },
            )
        } else if name_len > 0 {
            (Some(Token::Name(name)), name_len)
        } else if rest.starts_with(if is_javascript { "//" } else { "#" }) {
            (None, rest.find('\n').unwrap_or(rest.len()))
        } else if is_javascript && rest.starts_with("/*") {
            (None, rest.find("*/").map_or(rest.len(), |end| end + 2))
        } else if language != Language::Python && first == '/' && !follows_value {
            let len = 1 + quoted(&rest[1..], "/", false).len();
            (Some(Token::Name("")), len + usize::from(len < rest.len()))
        } else if first == '\n' {
            (Some(Token::LineEnd), 1)
        } else {
            ((!first.is_whitespace()).then_some(Token::Sign(first)), first.len_utf8())
        };
        tokens.extend(token);
        rest = &rest[len..];
    }
    tokens
}

/// The text up to the closing quote. A string of one line ends with it, so that a stray quote
/// does not swallow the rest of the code.
fn quoted<'a>(text: &'a str, quote: &str, spans_lines: bool) -> &'a str {
    let mut escaped = false;
    let end = text.char_indices().find(|(at, c)| {
        let ends = !escaped && (text[*at..].starts_with(quote) || *c == '\n' && !spans_lines);
        escaped = *c == '\\' && !escaped;
        ends
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

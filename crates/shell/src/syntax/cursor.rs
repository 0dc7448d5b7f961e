use interlinked_model::MAX_NESTING;

use super::ParseError;
use super::redirects::Heredoc;

pub type Parsed<T> = Result<T, ParseError>;

/// Bash decides what a character means by where it stands, so there is no separate lexer.
pub struct Parser<'a> {
    text: &'a str,
    pub at: usize,
    /// Whether `text` is the whole command, and not a piece that was cut from it.
    pub is_whole: bool,
    pub depth: usize,
    /// Heredocs whose bodies begin after the next line end.
    pub heredocs: Vec<Heredoc>,
    pub in_substitution: bool,
    nodes: usize,
}

/// Whether `byte` ends an unquoted word.
pub fn is_delimiter(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        Self {
            text,
            at: 0,
            is_whole: depth == 0,
            depth,
            heredocs: Vec::new(),
            in_substitution: false,
            nodes: 0,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn take(&mut self, len: usize) -> &'a str {
        self.at += len;
        &self.text[self.at - len..self.at]
    }

    pub fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    /// `stop` must hold only for ASCII bytes, or for all others too.
    pub fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        self.take(rest.bytes().position(stop).unwrap_or(rest.len()))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    pub fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    pub fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.error(token)) }
    }

    pub fn at_keyword(&self, keyword: &str) -> bool {
        let after = self.rest().strip_prefix(keyword);
        after.is_some_and(|after| after.bytes().next().is_none_or(is_delimiter))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.at_keyword(keyword) && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &'static str) -> Parsed<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.error(keyword)) }
    }

    /// Skips spaces, joined lines and a comment, but not the line end.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.peek() == Some(b'#') {
            self.take_until(|byte| byte == b'\n');
        }
    }

    pub fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.heredoc_bodies()?;
            self.skip_blanks();
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(ParseError::TooLarge);
        }
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    /// Counts a word or an expansion. A tree of a million nodes would take long to refuse.
    pub fn grow(&mut self) -> Parsed<()> {
        const MAX_NODES: usize = 40_000;
        self.nodes += 1;
        if self.nodes > MAX_NODES { Err(ParseError::TooLarge) } else { Ok(()) }
    }

    pub fn error(&self, expected: &'static str) -> ParseError {
        ParseError::Syntax { expected, at: self.at }
    }
}

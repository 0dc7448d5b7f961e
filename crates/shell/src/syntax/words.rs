//! Words: quoting, parameters and substitutions.

use super::cursor::{Parsed, Parser, is_delimiter};
use super::{Parameter, ParseError, Part, Script, Word, name_len};
use crate::escapes;

const OPERATORS: &[&str] =
    &[":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/"];
/// How far to look for the `))` that tells arithmetic from two subshells.
const MAX_ARITHMETIC: usize = 4096;

impl Parser<'_> {
    pub fn word(&mut self) -> Parsed<Option<Word>> {
        let mut word = Word::new();
        loop {
            self.grow()?;
            self.unquoted_text(&mut word, is_delimiter)?;
            let after_wildcard = matches!(word.last(), Some(Part::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']));
            if self.eat_any(&["<(", ">("]).is_some() {
                word.push(Part::Process(self.substitution()?));
            } else if after_wildcard && !self.rest().starts_with("()") && self.eat("(") {
                self.extended_glob(&mut word)?;
            } else {
                return Ok((!word.is_empty()).then_some(word));
            }
        }
    }

    pub fn required_word(&mut self) -> Parsed<Word> {
        self.word()?.ok_or_else(|| self.error("a word"))
    }

    /// `!(a|b)` and its kin, and zsh's `*(N)`, read as `*`, which matches no less.
    fn extended_glob(&mut self, word: &mut Word) -> Parsed<()> {
        if let Some(Part::Bare(text)) = word.last_mut() {
            text.pop();
            text.push('*');
        }
        let mut inside = Word::new();
        self.balanced(&mut inside)?;
        word.extend(inside.into_iter().filter(|part| matches!(part, Part::Substitution { .. })));
        Ok(())
    }

    /// Reads through the `)` that closes an open parenthesis.
    fn balanced(&mut self, word: &mut Word) -> Parsed<()> {
        let mut open = 1;
        while open > 0 {
            self.unquoted_text(word, |byte| matches!(byte, b'(' | b')'))?;
            open += if self.eat("(") { 1 } else { self.expect(")").map(|()| -1)? };
        }
        Ok(())
    }

    fn unquoted_text(&mut self, word: &mut Word, ends: fn(u8) -> bool) -> Parsed<()> {
        loop {
            push_bare(word, self.take_until(|byte| ends(byte) || b"\\'\"$`".contains(&byte)));
            match self.eat_any(&["\\\n", "\\", "'", "$'", "\"", "$\""]) {
                Some("\\\n") => {}
                Some("\\") => push_quoted(word, self.take_char()),
                Some("'") => {
                    push_quoted(word, self.take_until(|byte| byte == b'\''));
                    self.expect("'")?;
                }
                Some("$'") => push_quoted(word, &escapes::decode(self.ansi_text()?)),
                Some(_) => self.quoted_text(word, Some(b'"'))?,
                None if matches!(self.peek(), Some(b'$' | b'`')) => self.expansion(word, false)?,
                None => return Ok(()),
            }
        }
    }

    /// The inside of double quotes, or with no `closer`, of a heredoc.
    pub fn quoted_text(&mut self, word: &mut Word, closer: Option<u8>) -> Parsed<()> {
        let before = word.len();
        loop {
            let text = self.take_until(|byte| Some(byte) == closer || b"\\$`".contains(&byte));
            if !text.is_empty() {
                push_quoted(word, text);
            }
            match self.rest().as_bytes() {
                [] if closer.is_some() => return Err(self.error("\"")),
                [] => return Ok(()),
                [b'\\', b'\n', ..] => _ = self.take(2),
                [b'\\', next, ..] if b"\\$`".contains(next) || Some(*next) == closer => {
                    push_quoted(word, &self.take(2)[1..]);
                }
                [b'\\', ..] => push_quoted(word, self.take(1)),
                [b'$' | b'`', ..] => self.expansion(word, true)?,
                _ => break,
            }
        }
        self.take(1);
        if word.len() == before {
            push_quoted(word, "");
        }
        Ok(())
    }

    fn ansi_text(&mut self) -> Parsed<&str> {
        let mut escaped = false;
        let len = self.rest().bytes().position(|byte| {
            let ends = byte == b'\'' && !escaped;
            escaped = byte == b'\\' && !escaped;
            ends
        });
        let text = self.take(len.ok_or_else(|| self.error("'"))?);
        self.expect("'").map(|()| text)
    }

    fn expansion(&mut self, word: &mut Word, quoted: bool) -> Parsed<()> {
        self.grow()?;
        let part = if self.take(1) == "`" {
            Part::Substitution { script: self.backquoted(quoted)?, quoted }
        } else if let Some(expression) = self.arithmetic()? {
            Part::Arithmetic(expression)
        } else if self.eat("(") {
            Part::Substitution { script: self.substitution()?, quoted }
        } else if self.eat("{") {
            Part::Parameter { parameter: self.nested(|parser| parser.braced(quoted))?, quoted }
        } else {
            match self.parameter_name(1).to_owned() {
                name if name.is_empty() => Part::Quoted("$".into()),
                name => {
                    Part::Parameter { parameter: Parameter { name, ..Default::default() }, quoted }
                }
            }
        };
        word.push(part);
        Ok(())
    }

    fn parameter_name(&mut self, max_digits: usize) -> &str {
        let rest = self.rest();
        self.take(match rest.bytes().next() {
            Some(b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => 1,
            Some(b'0'..=b'9') => {
                rest.bytes().take(max_digits).take_while(u8::is_ascii_digit).count()
            }
            _ => name_len(rest),
        })
    }

    fn braced(&mut self, quoted: bool) -> Parsed<Parameter> {
        let is_derived = !self.rest().starts_with("#}") && self.eat_any(&["#", "!"]).is_some();
        let mut parameter =
            Parameter { name: self.parameter_name(4).into(), ..Parameter::default() };
        if self.eat("[") {
            self.unquoted_text(parameter.index.insert(Word::new()), |byte| b"]}".contains(&byte))?;
            self.eat("]");
        }
        let is_plain = self.peek() == Some(b'}');
        let operator = self.eat_any(OPERATORS).or(is_plain.then_some(""));
        parameter.operator = operator.filter(|_| !is_derived).unwrap_or("?!");
        // In double quotes, `${x:-it's}` has no quote in it.
        if quoted
            && let Some(end) = self.rest().find(['}', '$', '`', '"', '\\'])
            && self.rest()[end..].starts_with('}')
            && self.rest()[..end].matches('\'').count() % 2 == 1
        {
            push_quoted(&mut parameter.argument, self.take(end));
        }
        self.unquoted_text(&mut parameter.argument, |byte| byte == b'}')?;
        self.expect("}").map(|()| parameter)
    }

    /// The expression, if `(( ))` starts here.
    pub fn arithmetic(&mut self) -> Parsed<Option<Word>> {
        let Some(inside) = self.rest().strip_prefix("((") else { return Ok(None) };
        let mut open = 1;
        let close = inside.bytes().take(MAX_ARITHMETIC).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        if !close.is_some_and(|close| inside[close..].starts_with("))")) {
            return Ok(None);
        }
        self.take(1);
        let mut expression = Word::new();
        self.nested(|parser| parser.balanced(&mut expression)).map(|()| Some(expression))
    }

    /// A line end in here does not start the bodies of heredocs that were named outside.
    fn substitution(&mut self) -> Parsed<Script> {
        let outer = std::mem::take(&mut self.heredocs);
        let was_inside = std::mem::replace(&mut self.in_substitution, true);
        let script = self.nested(Self::script)?;
        self.in_substitution = was_inside;
        let unread = std::mem::replace(&mut self.heredocs, outer);
        self.heredocs.extend(unread);
        self.expect(")").map(|()| script)
    }

    /// Bash parses this text only when it runs it, so a mistake in it spoils nothing else.
    fn backquoted(&mut self, quoted: bool) -> Parsed<Script> {
        let mut text = String::new();
        while !self.eat("`") {
            text += match self.rest().as_bytes() {
                [] => return Err(self.error("`")),
                [b'\\', b'\\' | b'`' | b'$', ..] => &self.take(2)[1..],
                [b'\\', b'"', ..] if quoted => &self.take(2)[1..],
                _ => self.take_char(),
            };
        }
        self.nested(|parser| match super::parse(&text, parser.depth) {
            (_, Some(ParseError::TooLarge)) => Err(ParseError::TooLarge),
            (script, _) => Ok(script),
        })
    }
}

fn push_bare(word: &mut Word, text: &str) {
    match word.last_mut() {
        Some(Part::Bare(last)) => last.push_str(text),
        _ if text.is_empty() => {}
        _ => word.push(Part::Bare(text.into())),
    }
}

fn push_quoted(word: &mut Word, text: &str) {
    match word.last_mut() {
        Some(Part::Quoted(last)) => last.push_str(text),
        _ => word.push(Part::Quoted(text.into())),
    }
}

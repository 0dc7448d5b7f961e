//! Redirections and heredocs.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cursor::{Parsed, Parser, is_delimiter};
use super::{ParseError, Part, Redirect, Word};

const OPERATORS: &[&str] =
    &["<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">|", ">&", ">"];

pub struct Heredoc {
    delimiter: String,
    is_literal: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    pub fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        let rest = self.rest();
        let (descriptor, after) =
            rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let Some(&operator) = OPERATORS.iter().find(|operator| after.starts_with(**operator))
        else {
            return Ok(None);
        };
        let is_process = after.starts_with("<(") || after.starts_with(">(");
        if is_process || operator.starts_with('&') && !descriptor.is_empty() {
            return Ok(None);
        }
        self.take(descriptor.len() + operator.len());
        self.skip_blanks();
        if matches!(operator, "<<" | "<<-") {
            return self.heredoc(operator == "<<-").map(Some);
        }
        let mut word = self.required_word()?;
        let is_stdout = matches!(descriptor, "" | "1") && !operator.starts_with('<');
        Ok(Some(match operator {
            "<<<" => {
                word.push(Part::Quoted("\n".into()));
                Redirect::Here(Rc::new(word.into()))
            }
            "<" | "<>" => Redirect::Input(word),
            "<&" => Redirect::Duplicate { is_stdout },
            ">&" if names_descriptor(&word) => Redirect::Duplicate { is_stdout },
            _ => Redirect::Output { is_stdout, appends: operator.ends_with(">>"), to: word },
        }))
    }

    /// The delimiter is never expanded, and any quoting in it makes the body literal.
    fn heredoc(&mut self, strips_tabs: bool) -> Parsed<Redirect> {
        let (mut delimiter, mut is_literal) = (String::new(), false);
        loop {
            delimiter += self.take_until(|byte| is_delimiter(byte) || b"'\"\\".contains(&byte));
            match self.eat_any(&["'", "\"", "\\"]) {
                None => break,
                Some("\\") => delimiter += self.take_char(),
                Some(quote) => {
                    delimiter += self.take_until(|byte| byte == quote.as_bytes()[0]);
                    self.expect(quote)?;
                }
            }
            is_literal = true;
        }
        if delimiter.is_empty() && !is_literal {
            return Err(self.error("a delimiter"));
        }
        let body = Rc::<OnceCell<Word>>::default();
        self.heredocs.push(Heredoc { delimiter, is_literal, strips_tabs, body: body.clone() });
        Ok(Redirect::Here(body))
    }

    pub fn heredoc_bodies(&mut self) -> Parsed<()> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&heredoc);
            let mut word = Word::new();
            if heredoc.is_literal {
                word.push(Part::Quoted(text));
            } else {
                // Bash meets a mistake in a body only when expanding it, and goes on after.
                let expanded = Parser::new(&text, self.depth.max(1)).quoted_text(&mut word, None);
                if expanded == Err(ParseError::TooLarge) {
                    return expanded;
                }
            }
            heredoc.body.get_or_init(|| word);
        }
        Ok(())
    }

    /// Lines up to the delimiter, or to the end of the text.
    fn heredoc_text(&mut self, heredoc: &Heredoc) -> String {
        let mut text = String::new();
        let mut is_joined = false;
        while self.peek().is_some() {
            if heredoc.strips_tabs {
                self.take_until(|byte| byte != b'\t');
            }
            let after = self.rest().strip_prefix(&heredoc.delimiter).filter(|_| !is_joined);
            if let Some(next) = after.map(|after| after.bytes().next())
                && (matches!(next, None | Some(b'\n'))
                    || next == Some(b')') && self.in_substitution)
            {
                self.take(heredoc.delimiter.len());
                self.eat("\n");
                break;
            }
            let line = self.take_until(|byte| byte == b'\n');
            self.eat("\n");
            let backslashes = line.bytes().rev().take_while(|byte| *byte == b'\\').count();
            is_joined = !heredoc.is_literal && backslashes % 2 == 1;
            text.extend([line, "\n"]);
        }
        text
    }
}

fn names_descriptor(word: &Word) -> bool {
    match &word[..] {
        [Part::Bare(text)] => text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'),
        [Part::Parameter { .. }] => true,
        _ => false,
    }
}

//! What stands between expressions: assignments, loops, conditions and imports.

use interlinked_model::MAX_NESTING;
use interlinked_model::text::is_listed;

use super::tokens::Token::{self, LineEnd, Name, Sign, Text};
use super::{Arguments, Language, Value, Walk};

impl Walk<'_, '_, '_> {
    /// Reads statements, arguments or items, up to and including the closing bracket.
    pub(super) fn until(&mut self, closer: Option<char>) -> Arguments {
        self.nested(|walk| walk.items(closer))
    }

    /// Once the fuel is gone, the rest of the code is dropped.
    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Arguments) -> Arguments {
        self.shell.depth += 1;
        if self.shell.depth > MAX_NESTING {
            self.shell.give_up();
        }
        let arguments = if self.shell.spend(1) { inner(self) } else { Arguments::default() };
        self.shell.depth -= 1;
        if !self.shell.spend(1) {
            self.tokens = &[];
        }
        arguments
    }

    fn items(&mut self, closer: Option<char>) -> Arguments {
        let mut arguments = Arguments::default();
        if closer.is_some() && self.language == Language::Python {
            self.bind_comprehension();
        }
        while self.shell.spend(1) && !closer.is_some_and(|closer| self.eat(closer)) {
            match *self.tokens {
                [] => break,
                [Name(name) | Text { raw: name, .. }, Sign(sign @ ('=' | ':')), next, ..]
                    if !matches!(next, Sign('=' | '>' | ':'))
                        && (sign == '=' || closer.is_some() && self.is_key(closer)) =>
                {
                    self.tokens = &self.tokens[2..];
                    self.skip_keywords();
                    let value = self.expression();
                    if sign == '=' && closer != Some(')') {
                        self.variables.insert(name.into(), value.clone());
                    }
                    arguments.named.push((name.into(), value));
                }
                [Name("import"), Name(name), Name("from"), Text { raw, .. }, ..]
                | [Name("as"), Name(name), Name("from"), Text { raw, .. }, ..] => {
                    self.tokens = &self.tokens[4..];
                    self.variables.insert(name.into(), super::calls::module(raw));
                }
                [Name("if" | "elif" | "while" | "assert"), ..] => {
                    self.tokens = &self.tokens[1..];
                    self.expression();
                }
                [Name(_), Name("in" | "of"), ..] => self.bind_item(),
                [Name(_) | Text { .. } | Sign('(' | '[' | '{' | '!'), ..] => {
                    let value = self.expression();
                    if let [Name("as"), Name(name), ..] = *self.tokens {
                        self.variables.insert(name.into(), value.clone());
                    }
                    arguments.positional.push(value);
                }
                [token, ..] => {
                    arguments.has_comma |= token == Sign(',');
                    self.tokens = &self.tokens[1..];
                }
            }
        }
        arguments
    }

    /// A string before a colon is a key only between braces.
    fn is_key(&self, closer: Option<char>) -> bool {
        matches!(self.tokens[0], Name(_)) || closer == Some('}')
    }

    fn skip_keywords(&mut self) {
        while let [Name("await" | "new"), rest @ ..] = self.tokens {
            self.tokens = rest;
        }
    }

    /// Reads `name in items`.
    fn bind_item(&mut self) {
        let [Name(name), Name("in" | "of"), rest @ ..] = self.tokens else { return };
        self.tokens = rest;
        let items = self.expression();
        let item = self.any_of(name, &items);
        self.variables.insert((*name).into(), item);
    }

    /// In `[os.remove(f) for f in files]`, the name is bound after it is used.
    fn bind_comprehension(&mut self) {
        let (start, mut open) = (self.tokens, 0);
        let is_inside = |token: &&Token| {
            match token {
                Sign('(' | '[' | '{') => open += 1,
                Sign(')' | ']' | '}') => open -= 1,
                _ => {}
            }
            open > 0 || open == 0 && **token != Name("for")
        };
        let head = start.iter().take_while(is_inside).count();
        if let (true, [Name("for"), rest @ ..]) = (self.shell.spend(head), &start[head..]) {
            self.tokens = rest;
            self.bind_item();
            self.tokens = start;
        }
    }

    /// Ruby, Perl and PHP call without parentheses.
    pub(super) fn takes_bare_arguments(&self, callee: &Value) -> bool {
        let (Language::Other, Value::Named(name)) = (self.language, callee) else { return false };
        match self.tokens.first() {
            Some(Text { .. }) => true,
            Some(Name(_)) => {
                name.contains('.') || is_listed("puts print echo say unlink system", name)
            }
            _ => false,
        }
    }

    pub(super) fn bare_arguments(&mut self) -> Arguments {
        self.nested(|walk| {
            let mut arguments = Arguments::default();
            while walk.shell.spend(1) && !matches!(walk.tokens, [] | [LineEnd, ..]) {
                arguments.positional.push(walk.expression());
                if !walk.eat(',') {
                    break;
                }
            }
            arguments
        })
    }
}

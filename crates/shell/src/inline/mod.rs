//! Code that is given to an interpreter in the command itself.
//!
//! It is walked once from top to bottom, following strings and paths through variables, and each
//! call that deletes, writes or spawns has its effect (`calls`, `files`, `objects`). A string alone
//! does nothing.

mod calls;
mod files;
mod objects;
mod statements;
mod tokens;

use std::collections::BTreeMap;

use self::tokens::{Style, Token};
use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::programs;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    /// The JavaScript of a MongoDB shell.
    Mongo,
    /// Ruby, Perl, PHP and awk.
    Other,
}

#[derive(Debug, Clone, Default)]
enum Value {
    #[default]
    Unknown,
    /// A string or a path, with holes.
    Text(String),
    List(Vec<Value>),
    /// An open file, by its path.
    File(String),
    /// A module or function, by its dotted name.
    Named(String),
}

/// A call's arguments. The members of an object literal count as named ones.
#[derive(Default)]
struct Arguments {
    positional: Vec<Value>,
    named: Vec<(String, Value)>,
    has_comma: bool,
}

struct Walk<'a, 's, 'w> {
    shell: &'s mut Shell<'w>,
    language: Language,
    tokens: &'a [Token<'a>],
    variables: BTreeMap<String, Value>,
    /// The paths that the code has read, which it edits rather than replaces when it writes them.
    read: Vec<String>,
    /// The database file that the code has opened.
    database: Option<String>,
    stdin: &'a str,
    argv: &'a [&'a str],
    output: String,
}

/// Returns what the code prints of files, secrets and the environment.
pub fn run(
    shell: &mut Shell,
    language: Language,
    code: &str,
    stdin: &str,
    argv: &[&str],
) -> String {
    if !shell.spend(code.len()) {
        return String::new();
    }
    let tokens = &tokens::tokens(code, language);
    let (variables, read, database, output) = Default::default();
    let mut walk = Walk { shell, language, tokens, variables, read, database, stdin, argv, output };
    walk.until(None);
    walk.output
}

impl Walk<'_, '_, '_> {
    fn eat(&mut self, sign: char) -> bool {
        let found = self.tokens.first() == Some(&Token::Sign(sign));
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn expression(&mut self) -> Value {
        let mut value = self.sum();
        // What is only compared or tested is not what the expression gives.
        while let Some(length) = self.test_operator() {
            self.tokens = &self.tokens[length..];
            let gives_right = length == 0;
            self.tokens = &self.tokens[usize::from(gives_right)..];
            let right = self.sum();
            value = if gives_right { right } else { Value::Unknown };
        }
        value
    }

    /// How many tokens the comparison ahead has, or 0 for the `?` and `and` of a choice.
    fn test_operator(&mut self) -> Option<usize> {
        use Token::{Name, Sign};
        Some(match *self.tokens {
            [Sign('=' | '!'), Sign('='), Sign('='), ..] => 3,
            [Sign('=' | '!'), Sign('='), ..] | [Name("is"), Name("not"), ..] => 2,
            [Name("not"), Name("in"), ..] => 2,
            [Name("is" | "in"), ..] => 1,
            [Sign('?'), Sign('?' | '.'), ..] => return None,
            [Sign('?') | Name("and"), ..] => 0,
            [Sign('&'), Sign('&'), ..] => {
                self.tokens = &self.tokens[1..];
                0
            }
            _ => return None,
        })
    }

    fn sum(&mut self) -> Value {
        let mut value = self.operand();
        while let Some(&Token::Sign(sign @ ('+' | '/' | '%'))) = self.tokens.first() {
            self.tokens = &self.tokens[1..];
            let right = self.operand();
            let (left, right) = (self.text(&value), self.text(&right));
            if !self.shell.spend(left.len()) {
                break;
            }
            value = Value::Text(match sign {
                '+' => left + &right,
                '/' => calls::join(&[left, right]),
                _ => left.replacen("%s", &right, 1),
            });
        }
        value
    }

    fn operand(&mut self) -> Value {
        let is_test =
            |token: &&Token| matches!(token, Token::Sign('!') | Token::Name("not" | "typeof"));
        let tests = self.tokens.iter().take_while(is_test).count();
        if tests > 0 {
            self.tokens = &self.tokens[tests..];
            self.operand();
            return Value::Unknown;
        }
        let Some((&first, rest)) = self.tokens.split_first() else { return Value::Unknown };
        if matches!(first, Token::LineEnd | Token::Sign(')' | ']' | '}')) {
            return Value::Unknown;
        }
        self.tokens = rest;
        let mut value = match first {
            Token::Name(name) => self.variable(name),
            Token::Text { raw, style } => self.literal(raw, style),
            Token::Sign('(') => match self.until(Some(')')) {
                Arguments { positional, has_comma: true, .. } => Value::List(positional),
                Arguments { mut positional, .. } => positional.pop().unwrap_or_default(),
            },
            Token::Sign('[') => Value::List(self.until(Some(']')).positional),
            Token::Sign('{') => {
                let Arguments { positional, named, .. } = self.until(Some('}'));
                let members =
                    named.into_iter().flat_map(|(name, value)| [Value::Named(name), value]);
                Value::List(positional.into_iter().chain(members).collect())
            }
            _ => Value::Unknown,
        };
        loop {
            let (name, skipped) = match *self.tokens {
                [Token::Sign('.'), Token::Name(name), ..] => (name, 2),
                [Token::LineEnd, Token::Sign('.'), Token::Name(name), ..] => (name, 3),
                [Token::Sign('?'), Token::Sign('.'), Token::Name(name), ..] => (name, 3),
                [
                    Token::Sign('['),
                    Token::Text { raw, .. } | Token::Name(raw),
                    Token::Sign(']'),
                    ..,
                ] => (raw, 3),
                [Token::Sign('['), Token::Name(raw), Token::Sign(':'), Token::Sign(']'), ..] => {
                    self.tokens = &self.tokens[4..];
                    value = self.call(value, "slice", &Arguments::of(Value::Text(raw.into())));
                    continue;
                }
                [Token::Sign('('), ..] => ("", 0),
                _ if self.takes_bare_arguments(&value) => {
                    let arguments = self.bare_arguments();
                    return self.call(value, "", &arguments);
                }
                _ => return value,
            };
            self.tokens = &self.tokens[skipped..];
            value = match self.eat('(') {
                true => {
                    self.bind_parameter(&value);
                    let arguments = self.until(Some(')'));
                    self.call(value, name, &arguments)
                }
                false => self.member(value, name),
            };
        }
    }

    /// In `list.forEach(item => …)`, the parameter is any of the list's items.
    fn bind_parameter(&mut self, receiver: &Value) {
        use Token::{Name, Sign};
        if let [Name(name), Sign('='), Sign('>'), ..]
        | [Sign('('), Name(name), Sign(')'), Sign('='), ..] = *self.tokens
        {
            let item = self.any_of(name, receiver);
            self.variables.insert(name.into(), item);
        }
    }

    fn any_of(&mut self, name: &str, items: &Value) -> Value {
        let Value::List(items) = items else { return Value::Text(self.derived(items)) };
        let texts = items.iter().map(|item| self.text(item)).collect();
        Value::Text(self.shell.hole(&[name], Origin::OneOf(texts)))
    }

    fn variable(&mut self, name: &str) -> Value {
        let value = match self.variables.get(name) {
            _ if !self.shell.spend(1) => Value::Unknown,
            Some(value) => value.clone(),
            None if name == "__dirname" => Value::Text(self.shell.variable("PWD")),
            None if name == "ARGV" => self.arguments_from(1),
            None if !holes::is_known(name) => Value::Text(name.into()),
            None => Value::Named(name.into()),
        };
        if self.shell.spend(value.size()) { value } else { Value::Unknown }
    }

    fn arguments_from(&self, first: usize) -> Value {
        Value::List(self.argv.iter().skip(first).map(|arg| Value::Text((*arg).into())).collect())
    }

    fn literal(&mut self, raw: &str, style: Style) -> Value {
        let text = style.decode(raw);
        let Style::Template(opener) = style else {
            let runs = style == Style::Command;
            return Value::Text(if runs {
                programs::run_nested(self.shell, &["sh", "-c", &text], "")
            } else {
                text
            });
        };
        let mut pieces = text.split(opener);
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (inside, after) = piece.split_once('}').unwrap_or(("", piece));
            filled += &(self.interpolated(inside) + after);
        }
        Value::Text(filled)
    }

    /// What an expression between a template's braces gives.
    fn interpolated(&mut self, code: &str) -> String {
        let Self { shell, language, variables, stdin, argv, .. } = self;
        let tokens = &tokens::tokens(code, *language);
        let (variables, (read, database, output)) = (std::mem::take(variables), Default::default());
        let language = *language;
        let mut walk =
            Walk { shell, language, tokens, variables, read, database, stdin, argv, output };
        let first = walk.until(None).positional.into_iter().next().unwrap_or_default();
        let text = walk.text(&first);
        self.read.extend(walk.read);
        self.variables = walk.variables;
        text
    }

    fn text(&mut self, value: &Value) -> String {
        match value {
            Value::Text(text) => text.clone(),
            Value::File(path) => self.contents(path),
            Value::Named(name) if calls::is_environment(name) => self.shell.environment(),
            Value::List(items) => {
                items.iter().map(|item| self.text(item)).collect::<Vec<_>>().join(" ")
            }
            Value::Named(_) | Value::Unknown => holes::UNKNOWN.into(),
        }
    }

    /// Something made from `value` in a way that we do not follow.
    fn derived(&mut self, value: &Value) -> String {
        let text = self.text(value);
        self.shell.derived(&text)
    }

    fn contents(&mut self, path: &str) -> String {
        self.read.push(path.into());
        self.shell.spend(200);
        self.shell.contents(path)
    }
}

impl Arguments {
    fn of(value: Value) -> Self {
        Self { positional: vec![value], ..Self::default() }
    }
}

impl Value {
    /// What copying it costs. Nesting costs dearly, so that lists of lists stay shallow.
    fn size(&self) -> usize {
        match self {
            Self::Unknown => 1,
            Self::Text(text) | Self::File(text) | Self::Named(text) => text.len() + 1,
            Self::List(items) => items.iter().map(Self::size).sum::<usize>() + 32,
        }
    }
}

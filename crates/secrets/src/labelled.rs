//! Values that are secret by what stands before them: a name, a header or a program's flag.

use std::ops::Range;

use crate::code::{is_expression, is_reference};
use crate::names::{is_secret_field, is_secret_header};
use crate::random::looks_generated;
use crate::scan::{Found, is_name, run};
use crate::tokens::{AWS_SECRET, has_aws_secret_shape};

/// How a program takes a password without saying so.
#[derive(Clone, Copy)]
enum Flag {
    /// `-pX`; with a space between, the next word is something else.
    Attached,
    /// `-p X` or `-pX`, with this letter.
    Short(u8),
    /// `-u user:X` or `--user user:X`.
    User,
    /// `pass:X`
    Prefixed,
}

fn flag_of(program: &str) -> Option<Flag> {
    Some(match program {
        "mysql" | "mysqladmin" | "mysqldump" | "mariadb" | "mariadb-dump" => Flag::Attached,
        "login" | "mongo" | "mongodump" | "mongosh" | "sshpass" => Flag::Short(b'p'),
        "redis-cli" => Flag::Short(b'a'),
        "curl" => Flag::User,
        "openssl" => Flag::Prefixed,
        _ => return None,
    })
}

pub struct Labels<'a> {
    text: &'a str,
    bytes: &'a [u8],
    /// Where the last word or value ended.
    done: usize,
    previous: &'a str,
    /// Of the last such program on this line.
    flag: Option<Flag>,
}

impl<'a> Labels<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, bytes: text.as_bytes(), done: 0, previous: "", flag: None }
    }

    /// The value whose label starts at `at`. Positions must be asked about in order.
    pub fn at(&mut self, at: usize) -> Option<Found> {
        if at < self.done {
            return None;
        }
        let word = run(self.bytes, at, is_name);
        if word.is_empty() {
            if self.bytes[at] == b'\n' && !self.bytes[..at].ends_with(b"\\") {
                self.flag = None;
            }
            return None;
        }
        self.done = word.end;
        let name = &self.text[word.clone()];
        let value =
            self.assigned(&word).or_else(|| self.argument(&word)).or_else(|| self.enclosed(&word));
        self.previous = name;
        self.flag = flag_of(name).or(self.flag);

        let span = value.filter(|span| !span.is_empty())?;
        self.done = span.end;
        let value = &self.text[span.clone()];
        let is_aws = has_aws_secret_shape(value.as_bytes()) && names_aws_secret(name);
        let real = (is_aws && looks_generated(value.as_bytes())).then_some(AWS_SECRET);
        (!is_reference(value)).then_some(Found { span, real })
    }

    /// `NAME=value`, `name: value`, `"name": "value"`, `['name'] => 'value'` and their kin.
    fn assigned(&self, word: &Range<usize>) -> Option<Range<usize>> {
        let closed = run(self.bytes, word.end, |byte| b"\\\"']".contains(&byte));
        let operator = run(self.bytes, self.blanks(closed.end), |byte| b":=>".contains(&byte));
        let sign = &self.bytes[operator.clone()];
        if !matches!(sign, b"=" | b":" | b":=" | b"=>") {
            return None;
        }
        let name = &self.text[word.clone()];
        let start = self.blanks(operator.end);
        let is_spaced = start > operator.end;
        // In a shell, `NAME= command` sets the variable to nothing.
        if !is_secret_field(name) || sign == b"=" && operator.start == word.end && is_spaced {
            return None;
        }
        if sign.starts_with(b":") && self.bytes[..word.start].ends_with(b"${") {
            return self.default(word.end + 1);
        }
        let start = if sign == b":" { self.after_type(start) } else { start };
        let before = self.bytes[..word.start].last().copied();
        let first = self.bytes.get(start).copied();
        if matches!(first, Some(b'"' | b'\'')) && first == before && closed.is_empty() {
            return None; // The end of a string such as "password=".
        }
        if let Some(quoted) = self.quoted(start) {
            return Some(quoted);
        }
        let is_code = || is_expression(self.text, word, start);
        if is_spaced && is_code() || matches!(first, Some(b'{' | b'[')) {
            return None;
        }
        let starts_line = || {
            let mut earlier = self.bytes[..word.start].iter().rev();
            earlier.find(|byte| !b" \t".contains(byte)).is_none_or(|&byte| byte == b'\n')
        };
        Some(if is_secret_header(name) {
            let opening = before.filter(|byte| b"\"'".contains(byte));
            run(self.bytes, start, |byte| !b"\r\n\\".contains(&byte) && Some(byte) != opening)
        } else if is_spaced && starts_line() {
            // YAML and INI values run to the end of the line.
            run(self.bytes, start, |byte| !b"\r\n".contains(&byte))
        } else {
            self.bare(start, matches!(before, Some(b'?' | b'&')))
        })
    }

    /// The `x` of `${NAME:-x}` or `${NAME:=x}`. The other operators say nothing of the value.
    fn default(&self, operator: usize) -> Option<Range<usize>> {
        self.bytes.get(operator).filter(|byte| b"-=".contains(byte))?;
        Some(run(self.bytes, operator + 1, |byte| !b"}\r\n".contains(&byte)))
    }

    /// Skips the `&str = ` of `const TOKEN: &str = "…"`.
    fn after_type(&self, start: usize) -> usize {
        let end = run(self.bytes, start, |byte| is_name(byte) || b" &'<>[]|".contains(&byte)).end;
        if self.bytes[end - 1..].starts_with(b" = ") { self.blanks(end + 1) } else { start }
    }

    /// `--password X`, `Bearer X`, `config set token X`, and the [`Flag`]s.
    fn argument(&mut self, word: &Range<usize>) -> Option<Range<usize>> {
        let name = &self.text[word.clone()];
        let next = self.blanks(word.end);
        let is_own_word = self.bytes[..word.start].last().is_some_and(u8::is_ascii_whitespace);
        let short = |letter| is_own_word && name.as_bytes().starts_with(&[b'-', letter]);
        let after_short = if name.len() == 2 { next } else { word.start + 2 };
        match self.flag {
            Some(Flag::Attached) if short(b'p') => return self.word(word.start + 2),
            Some(Flag::Short(letter)) if short(letter) => {
                self.flag = None;
                return self.word(after_short);
            }
            Some(Flag::User) if short(b'u') || name == "--user" => {
                let pair = self.word(if short(b'u') { after_short } else { next })?;
                let colon = self.text[pair.clone()].find(':');
                self.done = self.done.max(pair.end);
                return Some(pair.start + colon? + 1..pair.end);
            }
            Some(Flag::Prefixed) if name == "pass" && self.bytes.get(word.end) == Some(&b':') => {
                return self.word(word.end + 1);
            }
            _ => {}
        }
        if next == word.end {
            return None;
        }
        if name.eq_ignore_ascii_case("bearer") {
            let token = run(self.bytes, next, |byte| is_name(byte) || b"+/=~".contains(&byte));
            let is_prose = self.bytes[token.clone()].iter().all(u8::is_ascii_alphabetic);
            return (token.len() >= if is_prose { 20 } else { 8 }).then_some(token);
        }
        let is_option = name.starts_with("--") && !name.starts_with("--no-");
        let is_setting = matches!(self.previous, "set" | "ENV") && name.contains(['_', '.'])
            || name == "_authToken";
        ((is_option || is_setting) && is_secret_field(name)).then(|| self.word(next))?
    }

    /// XML's `<password>X</password>`, and SQL's `PASSWORD 'X'` and `IDENTIFIED BY 'X'`.
    fn enclosed(&self, word: &Range<usize>) -> Option<Range<usize>> {
        let name = &self.text[word.clone()];
        if self.bytes[..word.start].ends_with(b"<") && self.bytes.get(word.end) == Some(&b'>') {
            let content = run(self.bytes, word.end + 1, |byte| !b"<\n".contains(&byte));
            let closing = self.text[content.end..].strip_prefix("</")?;
            return (closing.starts_with(name) && is_secret_field(name)).then_some(content);
        }
        let is_sql = name.eq_ignore_ascii_case("password")
            || name.eq_ignore_ascii_case("by") && self.previous.eq_ignore_ascii_case("identified");
        let next = self.blanks(word.end);
        (is_sql && next > word.end && self.bytes.get(next) == Some(&b'\''))
            .then(|| self.quoted(next))?
    }

    /// A shell word that is neither an option nor an operator.
    fn word(&self, start: usize) -> Option<Range<usize>> {
        let is_value = !b"-<>|&;\\".contains(self.bytes.get(start)?);
        self.quoted(start).or_else(|| is_value.then(|| self.bare(start, false)))
    }

    /// What lies within the quotes at `start`, which may themselves be escaped.
    fn quoted(&self, start: usize) -> Option<Range<usize>> {
        let escapes = run(self.bytes, start, |byte| byte == b'\\');
        self.bytes.get(escapes.end).filter(|byte| b"\"'`".contains(byte))?;
        let quote = &self.bytes[start..=escapes.end];
        let inside = escapes.end + 1;
        let mut end = inside;
        while self.bytes.get(end).is_some_and(|&byte| byte != b'\n')
            && !self.bytes[end..].starts_with(quote)
        {
            end += if escapes.is_empty() && self.bytes[end] == b'\\' { 2 } else { 1 };
        }
        // A blank after the quote means that it closed a prompt such as "Enter password: ".
        let is_opening = self.bytes.get(inside).is_some_and(|byte| !byte.is_ascii_whitespace());
        Some(inside..if is_opening { end.min(self.bytes.len()) } else { inside })
    }

    fn bare(&self, start: usize, in_query: bool) -> Range<usize> {
        let ends = |byte: u8| {
            byte.is_ascii_whitespace() || b"\"'`".contains(&byte) || in_query && byte == b'&'
        };
        let value = &self.text[run(self.bytes, start, |byte| !ends(byte))];
        let kept = value.trim_end_matches([',', ';', ')', '\\']);
        start..start + kept.len()
    }

    fn blanks(&self, start: usize) -> usize {
        run(self.bytes, start, |byte| byte == b' ' || byte == b'\t').end
    }
}

fn names_aws_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains("secret") && (name.contains("aws") || name.contains("access"))
}

//! Turns words into the fields that a program gets.

use super::braces::{self, Piece};
use super::{Shell, fuel};
use crate::holes::{self, Origin};
use crate::syntax::{Part, Word, is_name};

/// Fields being built. `open` is the last, if anything has begun it.
#[derive(Default)]
struct Fields {
    done: Vec<String>,
    open: Option<String>,
}

impl Fields {
    fn push(&mut self, text: &str) {
        *self.open.get_or_insert_default() += text;
    }

    /// What an unquoted expansion gives is split at white space, and its wildcards are live.
    fn push_unquoted(&mut self, text: &str) {
        for c in text.chars() {
            match c {
                ' ' | '\t' | '\n' => self.close(),
                _ => self.open.get_or_insert_default().push(holes::activate(c)),
            }
        }
    }

    fn close(&mut self) {
        self.done.extend(self.open.take());
    }
}

impl Shell<'_> {
    pub fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut fields = Fields::default();
        for word in words {
            let has_braces =
                word.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{')));
            if has_braces {
                self.expand_braces(word, &mut fields);
                continue;
            }
            for (index, part) in word.iter().enumerate() {
                self.expand_part(part, index == 0, &mut fields);
            }
            fields.close();
        }
        fields.done
    }

    /// A word where nothing is split and no wildcard is live, as in an assignment or a heredoc.
    pub fn text(&mut self, word: &Word) -> String {
        let mut text = String::new();
        for (index, part) in word.iter().enumerate() {
            text += &match part {
                Part::Bare(bare) if index == 0 => self.expand_tilde(bare),
                _ => self.values(part).join(" "),
            };
        }
        text
    }

    fn expand_braces(&mut self, word: &Word, fields: &mut Fields) {
        let pieces = word.iter().enumerate().flat_map(|(index, part)| match part {
            Part::Bare(text) => text.chars().map(Piece::Char).collect(),
            _ => vec![Piece::Part(index)],
        });
        let Some((results, work)) = braces::expand(pieces.collect(), self.fuel) else {
            return self.give_up();
        };
        self.spend(work);
        for result in results {
            let runs = result.chunk_by(|a, b| matches!((a, b), (Piece::Char(_), Piece::Char(_))));
            for (position, run) in runs.enumerate() {
                let bare = Part::Bare(run.iter().filter_map(Piece::as_char).collect());
                let part = if let [Piece::Part(index)] = run { &word[*index] } else { &bare };
                self.expand_part(part, position == 0, fields);
            }
            fields.close();
        }
    }

    fn expand_part(&mut self, part: &Part, is_first: bool, fields: &mut Fields) {
        if let Part::Bare(text) = part {
            self.spend(text.len());
            // A bracket that is never closed is no wildcard, as in `[ -f x ]`.
            let is_closed = text.contains(']');
            let activate = |c: char| if c == '[' && !is_closed { c } else { holes::activate(c) };
            let live: String = text.chars().map(activate).collect();
            return fields.push(&if is_first { self.expand_tilde(&live) } else { live });
        }
        let splits = matches!(
            part,
            Part::Parameter { quoted: false, .. } | Part::Substitution { quoted: false, .. }
        );
        for (index, value) in self.values(part).iter().enumerate() {
            if index > 0 {
                fields.close();
            }
            if splits { fields.push_unquoted(value) } else { fields.push(value) }
        }
    }

    /// One value, or several from an array.
    fn values(&mut self, part: &Part) -> Vec<String> {
        let values = match part {
            _ if self.fuel == 0 => Vec::new(),
            Part::Bare(text) | Part::Quoted(text) => vec![text.clone()],
            Part::Parameter { parameter, .. } => self.parameter(parameter),
            Part::Substitution { script, .. } => {
                let output = self.nested(|shell| shell.subshell(|shell| shell.script(script, "")));
                vec![output.trim_end_matches('\n').to_owned()]
            }
            Part::Process(script) => {
                let output = self.nested(|shell| shell.subshell(|shell| shell.script(script, "")));
                let path = format!("/dev/fd/{}", 63 + self.written.len());
                self.written.insert(path.clone(), output);
                vec![path]
            }
            Part::Arithmetic(expression) => {
                self.nested(|shell| shell.text(expression));
                vec![self.hole(&["$((…))"], Origin::Number)]
            }
        };
        if self.spend(fuel::of_list(&values)) { values } else { Vec::new() }
    }

    /// Expands `~` at the start, or after the `name=` of an argument such as dd's `of=`.
    pub fn expand_tilde(&mut self, text: &str) -> String {
        let start = text
            .split_once("=~")
            .filter(|(name, _)| is_name(name))
            .map_or(0, |(name, _)| name.len() + 1);
        let (before, tilde) = text.split_at(start);
        let Some(after) = tilde.strip_prefix('~') else { return text.into() };
        let (user, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
        let dir = match user {
            "" => self.variable("HOME"),
            "+" => self.variable("PWD"),
            "-" => self.variable("OLDPWD"),
            "root" => "/root".into(),
            _ if user.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)) => {
                format!("{}/../{user}", self.variable("HOME"))
            }
            _ => return text.into(),
        };
        self.spend(dir.len());
        format!("{before}{dir}{rest}")
    }
}

//! The simple commands of a script as written, for callers that ask about text, not effects.

use crate::syntax::{self, Assigned, Command, Kind, ParseError, Part, Redirect, Script, Word};

/// Quotes are removed, a parameter is left as `$NAME`, and a substitution as `$(…)`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SimpleCommand {
    pub assignments: Vec<(String, String)>,
    pub words: Vec<String>,
    /// Where it stands in the text, unless it is in backquotes or a heredoc.
    pub span: Option<std::ops::Range<usize>>,
}

/// Every simple command anywhere in `text`, those in substitutions and functions included.
pub fn simple_commands(text: &str) -> Result<Vec<SimpleCommand>, ParseError> {
    let (script, error) = syntax::parse(text, 0);
    let mut outline = Outline::default();
    outline.script(&script);
    error.map_or(Ok(outline.0), Err)
}

#[derive(Default)]
struct Outline(Vec<SimpleCommand>);

impl Outline {
    fn script(&mut self, script: &Script) {
        let pipelines = script.iter().flat_map(|list| &list.pipelines);
        pipelines.flat_map(|(_, commands)| commands).for_each(|command| self.command(command));
    }

    fn command(&mut self, command: &Command) {
        match &command.kind {
            Kind::Simple { assignments, words, span } => {
                let assignments = assignments.iter().map(|assignment| {
                    let value = match &assignment.value {
                        Assigned::Scalar(word) => self.word(word),
                        Assigned::Array(items) => self.words(items).join(" "),
                    };
                    (assignment.name.clone(), value)
                });
                let simple = SimpleCommand {
                    assignments: assignments.collect(),
                    words: self.words(words),
                    span: span.clone(),
                };
                self.0.push(simple);
            }
            Kind::Subshell(script) | Kind::Group(script) | Kind::Negated(script) => {
                self.script(script)
            }
            Kind::Branches { tests, branches } => {
                [tests].into_iter().chain(branches).for_each(|script| self.script(script));
            }
            Kind::For { words, body, .. } => {
                self.words(words.as_deref().unwrap_or_default());
                self.script(body);
            }
            Kind::Function { body, .. } => self.command(body),
            Kind::Words(words) => _ = self.words(words),
        }
        for redirect in &command.redirects {
            match redirect {
                Redirect::Input(word) | Redirect::Output { to: word, .. } => _ = self.word(word),
                Redirect::Here(body) => _ = body.get().map(|word| self.word(word)),
                Redirect::Duplicate { .. } => {}
            }
        }
    }

    fn words(&mut self, words: &[Word]) -> Vec<String> {
        words.iter().map(|word| self.word(word)).collect()
    }

    fn word(&mut self, word: &Word) -> String {
        word.iter().map(|part| self.part(part)).collect()
    }

    fn part(&mut self, part: &Part) -> String {
        match part {
            Part::Bare(text) | Part::Quoted(text) => text.clone(),
            Part::Parameter { parameter, .. } => {
                self.word(&parameter.argument);
                format!("${}", parameter.name)
            }
            Part::Substitution { script, .. } | Part::Process(script) => {
                self.script(script);
                "$(…)".into()
            }
            Part::Arithmetic(word) => format!("$(({}))", self.word(word)),
        }
    }
}

//! People's own rules: regular expressions over a call's input.

mod blank;
pub mod format;
mod lazy;
mod literal;
mod pattern;
mod shell;
mod subject;

use std::cell::OnceCell;
use std::path::Path;

use interlinked_model::{Objection, ToolCall, Verdict};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::lazy::{LazyRegex, compile};
pub use self::pattern::Pattern;
pub use self::shell::ShellCommand;
use self::subject::Subject;
use crate::GuardConfig;

/// What custom rules are judged against.
pub struct Call<'a> {
    pub tool: &'a ToolCall,
    pub is_subagent: bool,
    pub now: Timestamp,
    /// The simple commands of a shell call. Asked at most once, and only
    /// when a rule's tool and keywords match.
    pub commands: &'a dyn Fn() -> Vec<ShellCommand>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct CustomRule {
    pub id: String,
    pub enabled: bool,
    #[serde(skip_deserializing)]
    pub verdict: Verdict,
    pub reason: String,
    pub suggestion: String,
    pub tool_match: Vec<String>,
    pub patterns: Vec<Pattern>,
    pub keywords: Vec<String>,
    pub file_extensions: Vec<String>,
    pub applies_to_roles: Vec<String>,
    pub expires_at: Option<Timestamp>,
    /// The name of the file that holds it.
    #[serde(skip_deserializing)]
    pub file: String,
    /// False when it needs something that we cannot honour, and so never fires.
    #[serde(skip_deserializing)]
    pub is_supported: bool,
}

impl Default for CustomRule {
    fn default() -> Self {
        Self {
            id: String::new(),
            enabled: true,
            verdict: Verdict::Deny,
            reason: String::new(),
            suggestion: String::new(),
            tool_match: Vec::new(),
            patterns: Vec::new(),
            keywords: Vec::new(),
            file_extensions: Vec::new(),
            applies_to_roles: Vec::new(),
            expires_at: None,
            file: String::new(),
            is_supported: true,
        }
    }
}

pub fn objections<'a>(guard: &'a GuardConfig, call: &Call<'a>) -> Vec<Objection> {
    if guard.custom_rules.is_empty() {
        return Vec::new();
    }
    let subjects = Subject::all(call.tool, &guard.root);
    let parsed = OnceCell::new();
    let fires = |rule: &CustomRule, subject: &Subject<'a>| {
        let Some(line) = subject.shell_line() else {
            return rule.matches(&guard.root, |pattern| subject.texts(&pattern.field));
        };
        if !rule.has_keyword_in(line) {
            return false;
        }
        // An exception frees the commands that hold it, and those that it spans.
        let exceptions = guard.exceptions_to(&rule.id).filter(|text| line.contains(text));
        let exceptions: Vec<_> = exceptions.collect();
        let is_excepted = |command: &str| {
            let spans =
                |text: &str| text.split(['&', '|', ';', '\n']).any(|part| part.trim() == command);
            exceptions.iter().any(|text| command.contains(text) || spans(text))
        };
        let line = parsed.get_or_init(|| shell::Line::new(line, (call.commands)()));
        line.readings.iter().filter(|reading| !is_excepted(reading.written)).any(|reading| {
            rule.matches(&guard.root, |pattern| match subject.other_than_command(&pattern.field) {
                Some(text) => vec![text],
                None => line.texts(reading, pattern),
            })
        })
    };
    let rules = guard.custom_rules.iter();
    rules
        .filter(|rule| rule.binds(call) && !guard.disabled_rules.contains(&rule.id))
        .filter(|rule| subjects.iter().any(|subject| rule.selects(subject) && fires(rule, subject)))
        .map(CustomRule::objection)
        .collect()
}

impl CustomRule {
    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.expires_at.is_some_and(|end| end <= now)
    }

    fn binds(&self, call: &Call) -> bool {
        let is_callers =
            |role: &String| matches!(&**role, "subagent" | "worker") == call.is_subagent;
        (self.enabled && self.is_supported && !self.has_expired(call.now))
            && empty_or_any(&self.applies_to_roles, is_callers)
    }

    fn selects(&self, subject: &Subject) -> bool {
        self.tool_match.iter().any(|name| subject.answers_to(name))
            && empty_or_any(&self.file_extensions, |extension| subject.has_extension(extension))
    }

    fn has_keyword_in(&self, line: &str) -> bool {
        empty_or_any(&self.keywords, |keyword| literal::has_word(line, keyword))
    }

    fn matches<'a>(&self, root: &Path, texts: impl Fn(&Pattern) -> subject::Texts<'a>) -> bool {
        let hits = |pattern: &Pattern| texts(pattern).iter().any(|text| pattern.is_in(text, root));
        let mut plain = self.patterns.iter().filter(|pattern| !pattern.negate).peekable();
        (plain.peek().is_none() || plain.any(hits))
            && !self.patterns.iter().filter(|pattern| pattern.negate).any(hits)
    }

    fn objection(&self) -> Objection {
        let instead = match self.suggestion.trim() {
            "" => "Find another way, or ask the person.",
            suggestion => suggestion,
        };
        let risk = match self.reason.trim().trim_end_matches('.') {
            "" => "This would break a rule of this project".into(),
            reason => format!("This would break a rule of this project: {reason}"),
        };
        Objection { verdict: self.verdict, rule: self.id.clone(), risk, instead: instead.into() }
    }
}

/// A filter that lists nothing lets everything through.
fn empty_or_any(list: &[String], test: impl Fn(&String) -> bool) -> bool {
    list.is_empty() || list.iter().any(test)
}

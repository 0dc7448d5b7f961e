//! A parser for bash, and its syntax tree.
//!
//! It is our own because the guard is only as right as its reading of a command, and the
//! available crates misread heredocs and substitutions that agents write daily (see
//! ARCHITECTURE.md). It never backtracks, so its time is linear, and its depth is bounded.

mod commands;
mod cursor;
mod redirects;
mod words;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use interlinked_model::MAX_NESTING;

use self::cursor::Parser;

/// Builtins whose arguments are assignments.
pub const DECLARERS: &[&str] = &["declare", "export", "local", "readonly", "typeset"];

/// The script, and the error that ended it early. As in bash, what comes before an error stands.
/// `depth` is the nesting that the text itself lies at.
pub fn parse(text: &str, depth: usize) -> (Script, Option<ParseError>) {
    Parser::new(text, depth).whole_script()
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("expected {expected} at byte {at}")]
    Syntax { expected: &'static str, at: usize },
    #[error("it nests more than {MAX_NESTING} deep, or has too many words")]
    TooLarge,
}

pub type Script = Vec<List>;

/// Pipelines joined by `&&` and `||`. The first one's join is `And`.
#[derive(Debug)]
pub struct List {
    pub pipelines: Vec<(Join, Vec<Command>)>,
    pub background: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Join {
    And,
    Or,
}

#[derive(Debug)]
pub struct Command {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub enum Kind {
    /// `span` is where it stands in the text, unless it is in backquotes or a heredoc.
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
        span: Option<Range<usize>>,
    },
    Subshell(Script),
    Group(Script),
    /// A pipeline after `!`.
    Negated(Script),
    /// `if`, `while`, `until` and `case`: `tests` run, and each of `branches` may.
    Branches {
        tests: Script,
        branches: Vec<Script>,
    },
    /// Without `words`, it loops over the arguments.
    For {
        name: String,
        words: Option<Vec<Word>>,
        body: Script,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
    /// `[[ ]]`, `(( ))` and the subject of a `case`, which act only through their substitutions.
    Words(Vec<Word>),
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub appends: bool,
    pub value: Assigned,
}

#[derive(Debug)]
pub enum Assigned {
    Scalar(Word),
    Array(Vec<Word>),
}

#[derive(Debug)]
pub enum Redirect {
    Input(Word),
    /// A heredoc's body follows the line that names it, so it is filled in later.
    Here(Rc<OnceCell<Word>>),
    Output {
        is_stdout: bool,
        appends: bool,
        to: Word,
    },
    /// `>&2`, `3<&-` and the like. Stdout that is sent elsewhere leaves its pipe.
    Duplicate {
        is_stdout: bool,
    },
}

pub type Word = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    /// Unquoted, so braces, `~` and globs are live.
    Bare(String),
    Quoted(String),
    Parameter {
        parameter: Parameter,
        quoted: bool,
    },
    Substitution {
        script: Script,
        quoted: bool,
    },
    /// `<( )` and `>( )`.
    Process(Script),
    Arithmetic(Word),
}

/// `$name`, or `${name[index]<operator><argument>}`.
#[derive(Debug, Default)]
pub struct Parameter {
    pub name: String,
    pub index: Option<Word>,
    /// As written, such as `:-` or `%%`. Empty for a plain value, and `?!` for a form that gives
    /// something else, such as a length.
    pub operator: &'static str,
    pub argument: Word,
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_len(text) == text.len()
}

fn name_len(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

//! Queries in FTS5's own grammar: words, phrases, prefixes, `AND`, `OR`, `NOT` and `NEAR`.
//!
//! The index has neither words nor single rows. So a query is reduced to text that any match must
//! hold, and FTS5 judges each row that has it, in a table of that row alone.

use std::iter::Peekable;
use std::vec::IntoIter;

use interlinked_evidence::Row;
use interlinked_reader::{Text, any_string};
use rusqlite::Connection;

use crate::error::{Error, Result};

pub struct FtsQuery {
    query: String,
    db: Connection,
}

impl FtsQuery {
    pub fn parse(query: &str) -> Result<Self> {
        let db = Connection::open_in_memory()?;
        db.execute_batch(
            "CREATE VIRTUAL TABLE row USING
            fts5(text, content='', columnsize=0, tokenize='unicode61 remove_diacritics 0')",
        )?;
        let parsed = Self { query: query.into(), db };
        parsed.judge("").map_err(|error| Error::Query(error.to_string().replace("fts5: ", "")))?;
        Ok(parsed)
    }

    /// What every matching row holds.
    pub fn implied_text(&self) -> Text {
        let tokens = tokens(&self.query);
        // With one column, a filter on columns says nothing. It is left to FTS5 alone.
        if tokens.contains(&Token::Mark(':')) {
            return Text::All(Vec::new());
        }
        any(&mut tokens.into_iter().peekable())
    }

    pub fn matches(&self, row: &Row) -> Result<bool> {
        let mut text = String::new();
        any_string(row, &mut |string| {
            text.extend([string, "\n"]);
            false
        });
        Ok(self.judge(&text)?)
    }

    fn judge(&self, text: &str) -> rusqlite::Result<bool> {
        let row = self.db.unchecked_transaction()?;
        row.prepare_cached("INSERT INTO row (rowid, text) VALUES (1, ?)")?.execute([text])?;
        row.prepare_cached("SELECT 1 FROM row(?)")?.exists([&self.query])
    }
}

#[derive(PartialEq)]
enum Token {
    Bare(String),
    Quoted(String),
    Mark(char),
}

type Tokens = Peekable<IntoIter<Token>>;

fn tokens(query: &str) -> Vec<Token> {
    let is_bare = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_' || c == '\x1a';
    let (mut tokens, mut rest) = (Vec::new(), query);
    while let Some(first) = rest.chars().next() {
        // A doubled quote stands for one. Read as two strings, it has the same words.
        let (token, after) = if first == '"' {
            let (text, after) = rest[1..].split_once('"').unwrap_or((&rest[1..], ""));
            (Token::Quoted(text.into()), after)
        } else if is_bare(first) {
            let (word, after) = rest.split_at(rest.find(|c| !is_bare(c)).unwrap_or(rest.len()));
            (Token::Bare(word.into()), after)
        } else {
            (Token::Mark(first), &rest[1..])
        };
        tokens.push(token);
        rest = after;
    }
    tokens
}

/// Reads to the end of a group. FTS5 has accepted the query, so it is well formed.
fn any(tokens: &mut Tokens) -> Text {
    let (mut choices, mut all) = (Vec::new(), Vec::new());
    let mut is_negated = false;
    while let Some(token) = tokens.next() {
        let needed = match token {
            Token::Mark(')') => break,
            Token::Mark('(') => any(tokens),
            // What follows is the distance of a NEAR.
            Token::Mark(',') => {
                while tokens.next_if(|token| *token != Token::Mark(')')).is_some() {}
                continue;
            }
            Token::Mark(_) => continue,
            Token::Bare(word) if ["AND", "OR", "NOT"].contains(&word.as_str()) => {
                is_negated = word == "NOT";
                if word == "OR" {
                    choices.push(Text::All(std::mem::take(&mut all)));
                }
                continue;
            }
            Token::Bare(word) if word == "NEAR" => continue,
            Token::Bare(text) | Token::Quoted(text) => Text::All(
                text.split(|c: char| !c.is_alphanumeric())
                    .filter(|w| !w.is_empty())
                    .map(Text::any_case)
                    .collect(),
            ),
        };
        all.extend((!is_negated).then_some(needed));
    }
    choices.push(Text::All(all));
    Text::Any(choices)
}

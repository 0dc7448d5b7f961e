//! Finds the SQL statements that erase data, in any dialect.
//!
//! Only the shape of a statement matters, so this reads tokens and parentheses and no grammar. A
//! full parser would refuse the client commands and dialect extras that real scripts are full of.

use std::collections::BTreeSet;

use interlinked_model::MAX_NESTING;
use interlinked_model::text::is_listed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SqlDialect {
    Standard,
    /// A backslash escapes a quote, and no rollback undoes a `DROP` or `TRUNCATE`.
    MySql,
}

/// The start of the first statement that drops, truncates, or deletes or updates every row.
/// What a later `ROLLBACK` undoes, and the script's own temporary tables, do not count.
pub fn erasing_statement(sql: &str, dialect: SqlDialect) -> Option<String> {
    let tokens = tokens(sql, dialect);
    let mut made = BTreeSet::new();
    let (mut in_transaction, mut in_trigger, mut pending) = (false, false, None);
    for statement in tokens.split(|token| *token == ";") {
        let upper: Vec<String> = statement.iter().map(|token| token.to_ascii_uppercase()).collect();
        let words: Vec<&str> = upper.iter().map(String::as_str).collect();
        match words[..] {
            ["END", ..] if in_trigger => in_trigger = false,
            _ if in_trigger => {}
            ["BEGIN"] | ["BEGIN" | "START", "TRANSACTION" | "TRAN" | "WORK", ..] => {
                in_transaction = true
            }
            ["ROLLBACK"] | ["ROLLBACK", "TRANSACTION" | "TRAN" | "WORK"] => {
                (in_transaction, pending) = (false, None);
            }
            ["COMMIT" | "END", ..] if pending.is_some() => break,
            ["COMMIT" | "END", ..] => in_transaction = false,
            ["CREATE", "TEMP" | "TEMPORARY", "TABLE", ref rest @ ..] => {
                made.extend(table(rest).map(str::to_owned));
            }
            // A body is stored, not run.
            ["CREATE", ..] => in_trigger = words.contains(&"BEGIN") && words.last() != Some(&"END"),
            [_, ref rest @ ..] if table(rest).is_some_and(|name| made.contains(name)) => {}
            _ if erases(&words) => {
                pending.get_or_insert_with(|| statement[..statement.len().min(6)].join(" "));
                let commits_itself =
                    dialect == SqlDialect::MySql && !is_listed("DELETE UPDATE", words[0]);
                if !in_transaction || commits_itself {
                    break;
                }
            }
            _ => {}
        }
    }
    pending
}

/// The one table that a statement goes on to name.
fn table<'a>(words: &[&'a str]) -> Option<&'a str> {
    let mut rest = words.iter().skip_while(|word| is_listed("TABLE FROM IF NOT EXISTS", word));
    rest.next().copied().filter(|_| rest.next() != Some(&","))
}

fn erases(words: &[&str]) -> bool {
    // A statement may also start inside a `WITH`, a block, or an `EXPLAIN` that runs it.
    let is_nested = match words {
        ["EXPLAIN", ..] => words.iter().take(8).any(|word| is_listed("ANALYZE ANALYSE", word)),
        [first, ..] => is_listed("WITH DO BEGIN IF ELSE ELSIF FOR LOOP", first),
        [] => false,
    };
    let opens = "( ) BEGIN THEN ELSE LOOP ANALYZE ANALYSE VERBOSE";
    let inner = (1..words.len()).filter(|at| {
        is_nested
            && is_listed("DROP TRUNCATE ALTER DELETE UPDATE", words[*at])
            && is_listed(opens, words[at - 1])
    });
    let mut starts = [0].into_iter().chain(inner);
    starts.by_ref().take(MAX_NESTING).any(|at| is_erasure(&words[at..])) || starts.next().is_some()
}

fn is_erasure(words: &[&str]) -> bool {
    const HOLDS_NO_ROWS: &str = "CONSTRAINT DEFAULT NOT INDEX KEY FOREIGN PRIMARY CHECK IDENTITY";
    match words {
        ["TRUNCATE", "(", ..] => false,
        ["DROP" | "TRUNCATE", _, ..] => true,
        ["ALTER", "TABLE", rest @ ..] => {
            rest.windows(2).any(|pair| pair[0] == "DROP" && !is_listed(HOLDS_NO_ROWS, pair[1]))
        }
        ["DELETE" | "UPDATE", rest @ ..] => !rest.is_empty() && !is_narrowed(rest),
        _ => false,
    }
}

/// Whether the statement has a `WHERE` of its own that can be false.
fn is_narrowed(words: &[&str]) -> bool {
    let mut open = 0;
    for (at, word) in words.iter().enumerate() {
        match (*word, open) {
            ("(", _) => open += 1,
            (")", 0) => return false,
            (")", _) => open -= 1,
            ("WHERE", 0) => {
                let mut clauses = words[at + 1..].split(|word| matches!(*word, "RETURNING" | ")"));
                return match clauses.next().unwrap_or_default() {
                    ["TRUE" | "1"] => false,
                    [left, "=", right] => left != right,
                    _ => true,
                };
            }
            _ => {}
        }
    }
    false
}

/// Words, quoted text and single signs, with `;` for whatever ends a statement. Comments and the
/// clients' own commands are dropped, and the body of a `DO $$` block is read as statements.
fn tokens(sql: &str, dialect: SqlDialect) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    let (mut rest, mut starts_line) = (sql.trim_start(), true);
    while let Some(first) = rest.chars().next() {
        let through = |from: usize, end: &str| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let up_to = |ends: &[char]| rest.find(ends).unwrap_or(rest.len());
        let last = tokens.last().copied().unwrap_or(";");
        let word = &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())];
        let is_client_command = first == '\\'
            || last == ";" && (matches!(first, '.' | '#') || word.eq_ignore_ascii_case("use"))
            || starts_line && word.eq_ignore_ascii_case("go");
        let (len, token) = match first {
            _ if is_client_command => (up_to(&['\n', ';']), Some(";")),
            _ if rest.starts_with("--") => (up_to(&['\n']), None),
            _ if rest.starts_with("/*") => (through(2, "*/"), None),
            '$' => match dollar_quote(rest) {
                Some(quote) if is_listed("DO END ;", &last.to_ascii_uppercase()) => {
                    (quote.len(), None)
                }
                Some(quote) => (through(quote.len(), quote), Some(quote)),
                None => (1, Some("$")),
            },
            '\'' | '"' | '`' => {
                let len = quoted_len(rest, dialect == SqlDialect::MySql || last == "E");
                (len, Some(&rest[..len]))
            }
            _ if !word.is_empty() => (word.len(), Some(word)),
            _ => (first.len_utf8(), Some(&rest[..first.len_utf8()])),
        };
        tokens.extend(token);
        let after = rest[len..].trim_start();
        starts_line = rest[len..rest.len() - after.len()].contains('\n');
        rest = after;
    }
    tokens
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

/// The `$$` or `$tag$` that `text` starts with.
fn dollar_quote(text: &str) -> Option<&str> {
    let after_tag = text[1..].trim_start_matches(is_word);
    after_tag.starts_with('$').then(|| &text[..=text.len() - after_tag.len()])
}

fn quoted_len(text: &str, has_escapes: bool) -> usize {
    let (quote, mut is_escaped) = (text.as_bytes()[0], false);
    let closes = |byte: u8| {
        let closes = byte == quote && !is_escaped;
        is_escaped = has_escapes && byte == b'\\' && !is_escaped;
        closes
    };
    text.bytes().skip(1).position(closes).map_or(text.len(), |at| at + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_are_judged_by_shape() {
        for sql in [
            "drop table if exists a",
            "SELECT 1; -- it's fine\nTRUNCATE a",
            "\\set ON_ERROR_STOP on\nDELETE FROM a",
            "DELETE FROM a WHERE 1 = 1",
            "UPDATE a SET b = (SELECT c FROM d WHERE e)",
            "UPDATE a SET note = 'where'",
            "WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone WHERE b",
            "ALTER TABLE a DROP COLUMN b",
            "BEGIN; DELETE FROM a; COMMIT; ROLLBACK",
            "DO $$ BEGIN DELETE FROM a; END $$",
            "DO $x$ DECLARE n int; BEGIN IF n > 0 THEN TRUNCATE a; END IF; END $x$",
            "DELETE FROM a WHERE true RETURNING id",
            "EXPLAIN (ANALYZE, BUFFERS) DELETE FROM a",
            "USE shop\nGO\nSELECT 1\nGO\nDROP TABLE a",
            "SELECT 1 \\gset\nDROP TABLE a",
            "CREATE TEMP TABLE t (a int); DROP TABLE t, a",
            "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; END; DROP TABLE a",
        ] {
            assert!(erasing_statement(sql, SqlDialect::Standard).is_some(), "{sql}");
        }
        for sql in [
            "SELECT 'DROP TABLE a; DELETE FROM b'",
            "/* DROP TABLE a; */ SELECT 1 -- ; TRUNCATE a",
            "DELETE FROM a WHERE id = 1",
            "EXPLAIN DELETE FROM a",
            "BEGIN; DELETE FROM a; ROLLBACK;",
            "BEGIN TRANSACTION; DROP TABLE a; ROLLBACK TRANSACTION",
            "CREATE TEMP TABLE IF NOT EXISTS t (a int); UPDATE t SET a = 1, b = 2",
            "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; DELETE FROM cache; END;",
            "CREATE FUNCTION f() RETURNS void AS $body$ SELECT 1; DELETE FROM a; $body$",
            "CREATE TEMP TABLE t (a int); DROP TABLE t",
            "ALTER TABLE a ALTER b DROP NOT NULL",
            "INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 2",
            "CREATE FUNCTION f() RETURNS void AS $$ SELECT 1; DELETE FROM a; $$ LANGUAGE sql",
        ] {
            assert_eq!(erasing_statement(sql, SqlDialect::Standard), None, "{sql}");
        }
    }

    #[test]
    fn mysql_escapes_quotes_and_commits_a_drop() {
        for sql in [r"SELECT 'it\'s'; DROP TABLE a", "BEGIN; DROP TABLE a; ROLLBACK"] {
            assert!(erasing_statement(sql, SqlDialect::MySql).is_some(), "{sql}");
            assert_eq!(erasing_statement(sql, SqlDialect::Standard), None, "{sql}");
        }
    }
}

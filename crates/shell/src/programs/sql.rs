//! Finds the SQL statements that erase data, in any dialect.
//!
//! Only the shape of a statement matters, so this reads tokens and parentheses and no grammar. A
//! full parser would refuse the client commands and dialect extras that real scripts are full of.

use interlinked_model::MAX_NESTING;
use interlinked_model::text::is_listed;

/// The start of the first statement that drops, truncates, or deletes or updates every row.
/// What a later `ROLLBACK` undoes, and the script's own temporary tables, do not count.
pub fn erasing_statement(sql: &str) -> Option<String> {
    let tokens = tokens(sql);
    let mut made = std::collections::BTreeSet::new();
    let (mut in_transaction, mut pending) = (false, None);
    for statement in tokens.split(|token| *token == ";") {
        let upper: Vec<String> = statement.iter().map(|token| token.to_ascii_uppercase()).collect();
        let words: Vec<&str> = upper.iter().map(String::as_str).collect();
        match words[..] {
            ["BEGIN"] | ["BEGIN" | "START", "TRANSACTION" | "WORK", ..] => in_transaction = true,
            ["ROLLBACK"] => (in_transaction, pending) = (false, None),
            ["COMMIT" | "END", ..] if pending.is_some() => break,
            ["COMMIT" | "END", ..] => in_transaction = false,
            ["CREATE", "TEMP" | "TEMPORARY", "TABLE", name, ..] => _ = made.insert(name.to_owned()),
            [.., last] if made.contains(last) && !words.contains(&",") && words.len() <= 5 => {}
            _ if erases(&words, 0) => {
                pending.get_or_insert_with(|| statement[..statement.len().min(6)].join(" "));
                if !in_transaction {
                    break;
                }
            }
            _ => {}
        }
    }
    pending
}

fn erases(words: &[&str], depth: usize) -> bool {
    match words {
        _ if depth > MAX_NESTING => true,
        ["DROP" | "TRUNCATE", _, ..] => true,
        ["ALTER", "TABLE", rest @ ..] => rest.windows(2).any(|pair| {
            pair[0] == "DROP"
                && !is_listed(
                    "CONSTRAINT DEFAULT NOT INDEX KEY FOREIGN PRIMARY CHECK IDENTITY",
                    pair[1],
                )
        }),
        ["DELETE" | "UPDATE", rest @ ..] => !rest.is_empty() && !is_narrowed(rest),
        ["EXPLAIN", "ANALYZE", rest @ ..] | ["DO", "BEGIN", rest @ ..] | ["BEGIN", rest @ ..] => {
            erases(rest, depth + 1)
        }
        ["WITH", rest @ ..] => (1..rest.len()).any(|at| {
            matches!(rest[at - 1], "(" | ")")
                && matches!(rest[at], "DELETE" | "UPDATE")
                && !is_narrowed(&rest[at + 1..])
        }),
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
                return match &words[at + 1..] {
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

/// Words, quoted text and single signs. Comments and psql's backslash lines are dropped, and the
/// body of a `DO $$` block is read as statements.
fn tokens(sql: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    let mut rest = sql.trim_start();
    while let Some(first) = rest.chars().next() {
        let through = |from: usize, end: &str| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let is_word =
            |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace();
        let is_client_command =
            matches!(first, '.' | '\\' | '#') && tokens.last().is_none_or(|last| *last == ";");
        let (len, is_token) = match first {
            _ if is_client_command || rest.starts_with("--") => (
                rest.find(['\n', if is_client_command { ';' } else { '\n' }]).unwrap_or(rest.len()),
                false,
            ),
            _ if rest.starts_with("/*") => (through(2, "*/"), false),
            _ if rest.starts_with("$$") => match tokens.last() {
                Some(last)
                    if last.eq_ignore_ascii_case("DO") || last.eq_ignore_ascii_case("END") =>
                {
                    (2, false)
                }
                _ => (through(2, "$$"), true),
            },
            '\'' | '"' | '`' => (through(1, &rest[..1]), true),
            _ if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), true),
        };
        tokens.extend(is_token.then(|| &rest[..len]));
        rest = rest[len..].trim_start();
    }
    tokens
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
        ] {
            assert!(erasing_statement(sql).is_some(), "{sql}");
        }
        for sql in [
            "SELECT 'DROP TABLE a; DELETE FROM b'",
            "/* DROP TABLE a; */ SELECT 1 -- ; TRUNCATE a",
            "DELETE FROM a WHERE id = 1",
            "EXPLAIN DELETE FROM a",
            "BEGIN; DELETE FROM a; ROLLBACK;",
            "CREATE TEMP TABLE t (a int); DROP TABLE t",
            "ALTER TABLE a ALTER b DROP NOT NULL",
            "INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 2",
            "CREATE FUNCTION f() RETURNS void AS $$ SELECT 1; DELETE FROM a; $$ LANGUAGE sql",
        ] {
            assert_eq!(erasing_statement(sql), None, "{sql}");
        }
    }
}

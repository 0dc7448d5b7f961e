//! The `[features] hooks` flag. It is on by default, so it is only touched when it is in the way.
//!
//! A file with a repeated table or key is not TOML, and no parser edits it. So the text is cut
//! into statements that each parse, and those are kept, moved or dropped whole.

use std::path::Path;

use interlinked_project::json;
use toml_edit::{Document, Item, Table};

use crate::toml;

/// The second is the older name.
const KEYS: [&str; 2] = ["hooks", "codex_hooks"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    Unset,
    On,
    Off,
    /// The flag or its table is there more than once.
    Repeated,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    /// `[features]`
    Table,
    /// Any other table's header.
    OtherTable,
    /// Sets the flag, and whether to true.
    Flag(bool),
    Other,
}

struct Statement<'a> {
    text: &'a str,
    role: Role,
    /// Whether it stands under `[features]`.
    is_inside: bool,
}

/// The error says where the text is not TOML.
pub fn read(bytes: &[u8]) -> Result<Flag, String> {
    let (_, text) = decode(bytes)?;
    let statements = statements(text)?;
    let tables = statements.iter().filter(|s| s.role == Role::Table).count();
    let flags: Vec<_> = statements.iter().filter(|s| matches!(s.role, Role::Flag(_))).collect();
    if tables > 1 || flags.len() > 1 {
        return Ok(Flag::Repeated);
    }
    parse(text)?;
    Ok(match flags.first().map(|flag| flag.role) {
        None => Flag::Unset,
        Some(Role::Flag(true)) => Flag::On,
        Some(_) => Flag::Off,
    })
}

/// The text with one `[features]` table and a single `hooks = true`. Comments and line ends stay.
pub fn turn_on(bytes: &[u8]) -> Result<String, String> {
    let (bom, text) = decode(bytes)?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let ended = if text.is_empty() || text.ends_with('\n') { "" } else { line_end };
    let text = format!("{text}{ended}");
    let statements = statements(&text)?;
    let mut is_set = statements.iter().any(|s| matches!(s.role, Role::Flag(_)));
    let (mut head, mut table, mut tail) = (String::new(), String::new(), String::new());
    let mut flags = 0;
    for Statement { text, role, is_inside } in statements {
        flags += usize::from(matches!(role, Role::Flag(_)));
        let kept = match role {
            Role::Table if !table.is_empty() => comment_of(text).into(),
            Role::Table if !is_set => {
                is_set = true;
                format!("{text}hooks = true{line_end}")
            }
            Role::Flag(_) if flags > 1 => comment_of(text).into(),
            Role::Flag(_) => set_true(text),
            _ => text.to_owned(),
        };
        match (is_inside, table.is_empty()) {
            (true, _) => table += &kept,
            (false, true) => head += &kept,
            (false, false) => tail += &kept,
        }
    }
    if !is_set
        && parse(&head)?.get("features").and_then(Item::as_table).is_some_and(Table::is_dotted)
    {
        head.insert_str(0, &format!("features.hooks = true{line_end}"));
    } else if !is_set {
        table = format!("[features]{line_end}hooks = true{line_end}");
    }
    let repaired = [bom, &head, &table, &tail].concat();
    match read(repaired.as_bytes())? {
        Flag::On => Ok(repaired),
        _ => Err("set a single `hooks = true` under `[features]`".into()),
    }
}

fn statements(text: &str) -> Result<Vec<Statement<'_>>, String> {
    let (mut statements, mut start, mut end) = (Vec::new(), 0, 0);
    let (mut is_top, mut is_inside) = (true, false);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let Ok(statement) = Document::parse(&text[start..end]) else { continue };
        let features = statement.get("features");
        let role = if text[start..end].trim_start_matches([' ', '\t']).starts_with('[') {
            is_top = false;
            is_inside = features.and_then(Item::as_table).is_some_and(|table| !table.is_implicit());
            if is_inside { Role::Table } else { Role::OtherTable }
        } else {
            let table =
                if is_inside { Some(statement.as_item()) } else { features.filter(|_| is_top) };
            let flag = table.and_then(|table| KEYS.iter().find_map(|key| table.get(key)));
            flag.map_or(Role::Other, |flag| Role::Flag(flag.as_bool() == Some(true)))
        };
        statements.push(Statement { text: &text[start..end], role, is_inside });
        start = end;
    }
    if start < end {
        parse(text)?;
    }
    Ok(statements)
}

fn set_true(statement: &str) -> String {
    let spans = Document::parse(statement).ok().and_then(|parsed| {
        let table = parsed.get("features").unwrap_or(parsed.as_item()).as_table_like()?;
        let (key, value) = KEYS.iter().find_map(|key| table.get_key_value(key))?;
        key.span().zip(value.span())
    });
    let mut statement = statement.to_owned();
    if let Some((key, value)) = spans {
        statement.replace_range(value, "true");
        statement.replace_range(key, KEYS[0]);
    }
    statement
}

/// What is left of a dropped statement: its comment, with the line end.
fn comment_of(statement: &str) -> &str {
    statement.find('#').map_or("", |at| &statement[at..])
}

fn parse(text: &str) -> Result<Document<&str>, String> {
    toml::parse(Path::new(""), text).map_err(|error| error.cause())
}

/// The byte-order mark, and the text after it.
fn decode(bytes: &[u8]) -> Result<(&str, &str), String> {
    json::decode(Path::new(""), bytes).map_err(|error| error.cause())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_by_table() {
        for (text, flag) in [
            ("", Flag::Unset),
            ("hooks = false\n[other]\nhooks = false\nfeatures.hooks = false", Flag::Unset),
            ("a = '''\n[features]\nhooks = false\n'''\n[features.x]\nhooks = false", Flag::Unset),
            ("[features]\n# hooks = false\nhooks = true", Flag::On),
            ("\u{feff}[ \"features\" ]\r\ncodex_hooks = false\r\n", Flag::Off),
            ("features = { hooks = false }", Flag::Off),
            ("[features]\nhooks = true\nhooks = true", Flag::Repeated),
            ("[features]\n[features]", Flag::Repeated),
        ] {
            assert_eq!(read(text.as_bytes()), Ok(flag), "{text}");
        }
        assert!(read(b"a = 1\nb = \n").unwrap_err().contains("line 2"));
    }

    #[test]
    fn leaves_a_single_true_flag_and_all_else() {
        for (before, after) in [
            ("", "[features]\nhooks = true\n"),
            ("a = 1", "a = 1\n[features]\nhooks = true\n"),
            ("[features]\na = 1\n[b]\n", "[features]\nhooks = true\na = 1\n[b]\n"),
            ("[features]\r\n  hooks=false # no\r\n", "[features]\r\n  hooks=true # no\r\n"),
            ("features.codex_hooks = false\n", "features.hooks = true\n"),
            ("\u{feff}features.a = 1\n", "\u{feff}features.hooks = true\nfeatures.a = 1\n"),
            ("features = { a = 1, hooks = 'no' }\n", "features = { a = 1, hooks = true }\n"),
            (
                "[features]\ncodex_hooks = true\nhooks = false # why\n",
                "[features]\nhooks = true\n# why\n",
            ),
            (
                "[features]\na = [\n[1],\n]\n[b]\nhooks = false\n[features] # again\nhooks = false\n",
                "[features]\na = [\n[1],\n]\n# again\nhooks = true\n[b]\nhooks = false\n",
            ),
        ] {
            assert_eq!(turn_on(before.as_bytes()).as_deref(), Ok(after));
        }
    }

    #[test]
    fn does_not_choose_between_other_repeated_keys() {
        assert!(turn_on(b"[features]\na = 1\n[features]\na = 2\n").is_err());
    }
}

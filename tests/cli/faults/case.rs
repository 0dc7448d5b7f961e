use std::fs;

use toml_edit::{DocumentMut, Table};

/// A row of `cases.toml`, which says what each field means.
pub struct Case {
    pub given: String,
    pub run: String,
    pub agent: String,
    pub keeps: String,
    pub done: String,
    pub is_once: bool,
    pub answer: Option<String>,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/faults/cases.toml");
        let table: DocumentMut = fs::read_to_string(path).unwrap().parse().unwrap();
        let functions = table["functions"].as_str().unwrap();
        let case = |row: &Table| {
            let text = |key| row.get(key).map(|text| text.as_str().unwrap().to_owned());
            let script = |key| format!("{functions}\nset -e\n{}", text(key).unwrap_or_default());
            Self {
                given: script("given"),
                run: text("run").unwrap(),
                agent: text("agent").unwrap_or_default(),
                keeps: script("keeps"),
                done: script("done"),
                is_once: row.contains_key("once"),
                answer: text("answer"),
            }
        };
        table["case"].as_array_of_tables().unwrap().iter().map(case).collect()
    }
}

use serde_json::Value;

use super::{Found, Reading, items};
use crate::process::Output;

/// In reviewdog's format, which unlike Biome's own JSON is stable.
pub fn biome(output: &Output) -> Reading {
    let read = |item: &Value| {
        let pointers = "/location/path /location/range/start/line /location/range/start/column \
            /code/value /message";
        let found = Found::at(item, pointers, item["severity"] == "ERROR");
        found.filter(|_| item["severity"] != "INFO")
    };
    Reading::of_json(output, |all| {
        all.get("source").map(|_| items(&all["diagnostics"]).filter_map(read).collect())
    })
}

pub fn eslint(output: &Output) -> Reading {
    let of_file = |file: &Value| {
        // One with no line says that the settings leave the file out.
        let messages = items(&file["messages"])
            .filter(|item| item.get("line").is_some() || item["fatal"] == true);
        let read = |item: &Value| {
            let found = Found::at(item, "- /line /column /ruleId /message", item["severity"] == 2)?;
            Some(Found { path: Some(file["filePath"].as_str()?.into()), ..found })
        };
        messages.filter_map(read).collect::<Vec<_>>()
    };
    Reading::of_json(output, |all| Some(all.as_array()?.iter().flat_map(of_file).collect()))
}

pub fn ruff(output: &Output) -> Reading {
    /// The rules whose findings fail when the code runs. Ruff itself calls every finding an error.
    const FATAL: [&str; 5] = ["invalid-syntax", "E9", "F63", "F7", "F82"];
    let read = |item: &Value| {
        let is_fatal = |code: &str| FATAL.iter().any(|start| code.starts_with(start));
        let pointers = "/filename /location/row /location/column /code /message";
        Found::at(item, pointers, item["code"].as_str().is_none_or(is_fatal))
    };
    Reading::of_json(output, |all| Some(all.as_array()?.iter().filter_map(read).collect()))
}

pub fn shellcheck(output: &Output) -> Reading {
    let read = |item: &Value| {
        let found =
            Found::at(item, "/file /line /column /code /message", item["level"] == "error")?;
        Some(Found { code: found.code.as_ref().map(|number| format!("SC{number}")), ..found })
    };
    Reading::of_json(output, |all| Some(items(all.get("comments")?).filter_map(read).collect()))
}

//! The output of a checker that is not in the table.

use interlinked_model::Severity;
use serde_json::Value;

use super::{Found, Reading, documents, items};
use crate::process::Output;

/// SARIF, or lines as compilers print them.
pub fn any_tool(output: &Output) -> Reading {
    let found = match documents(&output.stdout).next().filter(|it| it["runs"].is_array()) {
        Some(log) => {
            items(&log["runs"]).flat_map(|run| items(&run["results"])).filter_map(sarif).collect()
        }
        None => output.stdout.lines().chain(output.stderr.lines()).filter_map(located).collect(),
    };
    Reading::of(found, output, i32::MAX)
}

fn sarif(result: &Value) -> Option<Found> {
    let place = result.pointer("/locations/0/physicalLocation")?;
    let pointers = "- /region/startLine /region/startColumn - /artifactLocation/uri";
    let at = Found::at(place, pointers, result["level"] == "error")?;
    Some(Found {
        path: Some(at.message.trim_start_matches("file://").replace("%20", " ").into()),
        code: result["ruleId"].as_str().map(Into::into),
        message: result["message"]["text"].as_str()?.into(),
        ..at
    })
}

/// `file:line:column: message` or `file(line,column): message`, with or without the column. The
/// message may start with `error` or `warning`, and a code.
pub fn located(line: &str) -> Option<Found> {
    let (path, numbers, rest) = line.match_indices([':', '(']).find_map(|(at, opener)| {
        let after = &line[at + 1..];
        let end =
            after.find(|c: char| !c.is_ascii_digit() && !":,".contains(c)).unwrap_or(after.len());
        let (numbers, rest) = after.split_at(end);
        let rest = if opener == "(" {
            rest.strip_prefix("):")?
        } else {
            numbers.ends_with(':').then_some(rest)?
        };
        let numbers: Vec<u32> = numbers.split([':', ',']).map_while(|it| it.parse().ok()).collect();
        (at > 0 && !numbers.is_empty()).then(|| (line[..at].trim_start(), numbers, rest.trim()))
    })?;
    let (label, message) = rest.split_once(": ").unwrap_or(("", rest));
    let (word, code) =
        label.split_once(' ').map_or((label, None), |(word, code)| (word, Some(code)));
    let (severity, code, message) = match word.to_ascii_lowercase().as_str() {
        _ if code.is_some_and(|code| code.contains(' ')) => (Severity::Warning, None, rest),
        "error" | "fatal" => (Severity::Error, code, message),
        "warning" => (Severity::Warning, code, message),
        "note" | "help" => return None,
        _ => (Severity::Warning, None, rest),
    };
    let (line, column) = (numbers[0], numbers.get(1).copied().unwrap_or(1));
    let (path, code) = (Some(path.into()), code.map(Into::into));
    Some(Found { path, line, column, severity, code, message: message.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_forms() {
        let read = |line| {
            let Found { path, line, column, severity, code, message } = located(line)?;
            Some(format!(
                "{}|{line}|{column}|{severity}|{}|{message}",
                path?.display(),
                code.unwrap_or_default()
            ))
        };
        for (line, expected) in [
            ("a.c:3:7: error: no `;`", "a.c|3|7|error||no `;`"),
            (
                "app/(shop)/é b.ts(2,9): error TS2322: a: b",
                "app/(shop)/é b.ts|2|9|error|TS2322|a: b",
            ),
            ("  ./x.lua:12: unused variable: y", "./x.lua|12|1|warning||unused variable: y"),
            ("x.rb:1:2:tight", "x.rb|1|2|warning||tight"),
        ] {
            assert_eq!(read(line).as_deref(), Some(expected));
        }
        for line in ["Checked 3 files", "took 0:12", "a.c:3:7: note: here", "f(1) is odd", ":1: x"]
        {
            assert_eq!(read(line), None, "{line}");
        }
    }
}

use std::iter;
use std::path::Path;

use interlinked_model::Severity;
use serde_json::Value;

use super::{Found, Reach, Reading, documents, items, json_lines, text};
use crate::process::Output;

pub fn cargo(output: &Output) -> Reading {
    let (mut found, mut roots) = (Vec::new(), Vec::new());
    for line in json_lines(&output.stdout) {
        roots.extend(line["target"]["src_path"].as_str().map(Into::into));
        found.extend(rustc(&line["message"]));
    }
    // A build script that fails is no finding, and warnings do not explain it.
    let is_explained =
        output.status == Some(0) || found.iter().any(|it: &Found| it.severity == Severity::Error);
    let failure = (!is_explained).then(|| output.complaint());
    let reach = (!roots.is_empty()).then_some(Reach::Targets(roots));
    Reading { found, reach, failure, is_too_wide: false }
}

fn rustc(diagnostic: &Value) -> Option<Found> {
    let level = diagnostic["level"].as_str().filter(|it| matches!(*it, "error" | "warning"))?;
    let primary = items(&diagnostic["spans"]).find(|span| span["is_primary"] == true)?;
    // Out of another crate's macro, to where the project calls it.
    let mut outwards = iter::successors(Some(primary), |span| span["expansion"].get("span"));
    let is_local =
        |span: &&Value| span["file_name"].as_str().is_some_and(|it| !it.starts_with(['/', '<']));
    let span = outwards.find(is_local).unwrap_or(primary);
    let label = primary["label"].as_str().map(|label| format!(": {label}")).unwrap_or_default();
    Some(Found {
        code: diagnostic["code"]["code"].as_str().map(Into::into),
        message: format!("{}{label}", diagnostic["message"].as_str()?),
        ..Found::at(span, "/file_name /line_start /column_start - /file_name", level == "error")?
    })
}

/// It has no JSON, but `--pretty false` is meant for programs.
pub fn tsc(output: &Output) -> Reading {
    let (mut found, mut files) = (Vec::<Found>::new(), Vec::new());
    for line in output.stdout.lines() {
        let of_settings =
            || text::located(&format!("-:1: {line}")).map(|it| Found { path: None, ..it });
        match found.last_mut() {
            Some(last) if line.starts_with(' ') => last.message += line,
            _ if line.starts_with("error TS") => found.extend(of_settings()),
            _ if line.contains("): error TS") => found.extend(text::located(line)),
            _ if Path::new(line).is_absolute() => files.push(line.into()),
            _ => {}
        }
    }
    let reach = (!files.is_empty()).then_some(Reach::Files(files));
    Reading { reach, ..Reading::of(found, output, 2) }
}

pub fn mypy(output: &Output) -> Reading {
    let (log, rest): (Vec<_>, Vec<_>) =
        output.stderr.lines().partition(|it| it.starts_with("LOG:"));
    let output = &Output { stderr: rest.join("\n"), stdout: output.stdout.clone(), ..*output };
    let is_error = |item: &Value| item["severity"] == "error";
    let read = |item: Value| {
        let found = Found::at(&item, "/file /line /column /code /message", true)?;
        Some(Found { column: found.column + 1, ..found })
    };
    let mut found: Vec<_> = json_lines(&output.stdout).filter(is_error).filter_map(read).collect();
    // Releases before 2.0 print a syntax error as text, whatever was asked for.
    let plain = output.stdout.lines().filter(|line| line.ends_with("[syntax]"));
    found.extend(
        plain.filter_map(text::located).map(|it| Found { code: Some("syntax".into()), ..it }),
    );

    let is_syntax = |found: &Found| found.code.as_deref() == Some("syntax");
    if output.status == Some(2) && !found.iter().any(is_syntax) {
        let why = found.first().map_or_else(|| output.complaint(), |first| first.message.clone());
        let is_too_wide = ["Duplicate module", "found twice", "not a valid Python package"]
            .iter()
            .any(|it| why.contains(it));
        return Reading { failure: Some(why), is_too_wide, ..Reading::default() };
    }
    let files: Vec<_> = log.into_iter().filter_map(read_by_mypy).map(Into::into).collect();
    let reach = (!files.is_empty()).then_some(Reach::Files(files));
    Reading { reach, ..Reading::of(found, output, 2) }
}

/// The file that a line of its log says it parsed, or found in its cache.
fn read_by_mypy(line: &str) -> Option<&str> {
    match line.strip_prefix("LOG:  Parsing ") {
        Some(rest) => Some(rest.rsplit_once(" (")?.0),
        None => line.split_once(": file ")?.1.split(", meta ").next(),
    }
}

pub fn pyright(output: &Output) -> Reading {
    let read = |item: &Value| {
        let pointers = "/file /range/start/line /range/start/character /rule /message";
        let found = Found::at(item, pointers, item["severity"] == "error")?;
        let found = Found { line: found.line + 1, column: found.column + 1, ..found };
        (item["severity"] != "information").then_some(found)
    };
    Reading::of_json(output, |all| {
        Some(items(all.get("generalDiagnostics")?).filter_map(read).collect())
    })
}

/// What does not compile is text on stderr. The analysers' JSON is there too before Go 1.26.
pub fn go_vet(output: &Output) -> Reading {
    let lines = || output.stderr.lines().chain(output.stdout.lines());
    let is_json = |line: &&str| {
        line.starts_with(['{', '}']) || line.trim_start().starts_with(['"', '{', '}', ']'])
    };
    let errors = lines().filter(|line| !is_json(line) && !line.starts_with(['#', '\t']));
    let errors = errors.filter_map(|line| text::located(line.trim_start_matches("vet: ")));
    let mut found: Vec<_> = errors.map(|it| Found { severity: Severity::Error, ..it }).collect();
    let reach = Some(Reach::AllBeside(found.iter().filter_map(|it| it.path.clone()).collect()));

    let json = lines().filter(is_json).collect::<String>();
    let members = |object: &Value| object.as_object().cloned().unwrap_or_default();
    for (analyser, list) in
        documents(&json).flat_map(|it| members(&it)).flat_map(|(_, it)| members(&it))
    {
        found.extend(items(&list).filter_map(|item| {
            let line = format!("{}: {}", item["posn"].as_str()?, item["message"].as_str()?);
            Some(Found {
                code: Some(analyser.clone()),
                severity: Severity::Warning,
                ..text::located(&line)?
            })
        }));
    }
    Reading { reach, ..Reading::of(found, output, 2) }
}

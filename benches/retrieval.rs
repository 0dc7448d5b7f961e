//! How often `semantic search` and `search` find a function, given its doc comment.
//!
//! The corpus is some of our own dependencies, as cargo has downloaded them, with every doc comment
//! blanked out. A question is the first paragraph of one that no other function shares. The model
//! must be installed.
//!
//! It calls the libraries, because a process for each question would load the model each time.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::Context;
use interlinked_grep::Query;
use interlinked_project::{Environment, Project};
use interlinked_semantic::{Filter, Finder, Settings, Update, update};
use interlinked_source::Source;
use interlinked_testkit::World;
use serde_json::Value;

const CRATES: &str = "bytes clap_builder flate2 globset http ignore indicatif rusqlite serde_json \
    similar tempfile toml_edit url walkdir";
const FEWEST_WORDS: usize = 4;
const TOP: usize = 5;

/// The function that a question should find.
struct Answer {
    file: String,
    lines: RangeInclusive<usize>,
}

fn main() -> anyhow::Result<()> {
    let world = World::empty();
    let mut questions = BTreeMap::<String, Vec<Answer>>::new();
    for (name, folder) in crates()? {
        for entry in walkdir::WalkDir::new(folder.join("src")) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|it| it == "rs") {
                let file = format!("{name}/{}", path.strip_prefix(&folder)?.display());
                let text = std::fs::read_to_string(&path)?;
                for (question, answer) in documented(&file, &text) {
                    questions.entry(question).or_default().push(answer);
                }
                world.write(&file, without_docs(&text));
            }
        }
    }
    questions.retain(|_, answers| answers.len() == 1);

    let project = Project::discover(&world.project, Environment::of_process());
    let settings = Settings::load(&project)?;
    let start = Instant::now();
    let indexed = update(&project, &settings, &Update::default(), |_, _| {})?.functions;
    let (model, asked, took) = (settings.model.name, questions.len(), start.elapsed());
    writeln!(
        io::stdout(),
        "{indexed} functions, indexed by {model} in {took:.0?}; {asked} questions"
    )?;

    let finder = Finder::open(&project, &settings)?;
    measure("semantic search", &questions, |question| {
        let hits = finder.search(question, &Filter { top: TOP, ..Filter::default() })?;
        Ok(hits.into_iter().map(|hit| (hit.file, hit.line as usize)).collect())
    })?;
    measure("search", &questions, |question| {
        // Its terms are literal, so a person would not type the punctuation.
        let terms = question.replace(|c: char| !c.is_alphanumeric() && c != '_', " ");
        let query = Query { terms, limit: TOP, context: 2, ..Query::default() };
        let hits = interlinked_grep::search(&project, &query)?.hits;
        Ok(hits.into_iter().map(|hit| (hit.file, hit.line)).collect())
    })
}

/// `ask` gives files and lines, the best first. Any line of the function counts.
fn measure(
    name: &str,
    questions: &BTreeMap<String, Vec<Answer>>,
    ask: impl Fn(&str) -> anyhow::Result<Vec<(String, usize)>>,
) -> anyhow::Result<()> {
    let mut ranks = Vec::new();
    for (question, answers) in questions {
        let Answer { file, lines } = &answers[0];
        ranks
            .extend(ask(question)?.iter().position(|hit| hit.0 == *file && lines.contains(&hit.1)));
    }
    let share =
        |top| ranks.iter().filter(|&&rank| rank < top).count() as f64 / questions.len() as f64;
    let (first, top) = (100.0 * share(1), 100.0 * share(TOP));
    Ok(writeln!(io::stdout(), "{name}: first {first:.1}%, in the top {TOP} {top:.1}%")?)
}

/// Of a crate that is locked in several versions, the last.
fn crates() -> anyhow::Result<BTreeMap<String, PathBuf>> {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--locked", "--format-version=1"]).output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let folder = |name: &str| {
        let package = metadata["packages"].as_array()?.iter().rfind(|it| it["name"] == name)?;
        Some((name.into(), Path::new(package["manifest_path"].as_str()?).parent()?.into()))
    };
    let locked = |name| folder(name).with_context(|| format!("{name} is no longer a dependency"));
    CRATES.split_whitespace().map(locked).collect()
}

fn documented(file: &str, text: &str) -> Vec<(String, Answer)> {
    let Some(source) = Source::parse(file, text) else { return Vec::new() };
    let functions = source.functions().into_iter().filter(|function| !function.is_test);
    let asked = functions.filter_map(|function| {
        let docs = text[function.preamble].lines().filter_map(|it| it.trim().strip_prefix("///"));
        let paragraph = docs.take_while(|line| !line.trim().is_empty());
        let words: Vec<_> = paragraph.flat_map(str::split_whitespace).collect();
        let lines = function.line as usize..=function.end_line as usize;
        (words.len() >= FEWEST_WORDS)
            .then(|| (words.join(" "), Answer { file: file.into(), lines }))
    });
    asked.collect()
}

/// Every line keeps its number.
fn without_docs(text: &str) -> String {
    let is_doc = |line: &str| ["///", "//!"].iter().any(|mark| line.trim_start().starts_with(mark));
    text.lines().flat_map(|line| [if is_doc(line) { "" } else { line }, "\n"]).collect()
}

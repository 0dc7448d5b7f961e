//! Ranked text search of a project's files, on ripgrep's crates.
//!
//! [`search`] takes a [`Query`], whose terms are literal and match in any case. Each line with a
//! term is scored by the terms on and near it, and the best become [`Hit`]s.
//!
//! It keeps no index, searches no secret file, and shows no credential.

mod excerpt;
mod files;
mod rank;
mod term;

use std::cmp::Reverse;
use std::path::PathBuf;

use interlinked_project::Project;
use rayon::prelude::*;
use serde::Serialize;

use excerpt::Excerpts;
pub use excerpt::Line;
use files::Content;
use rank::{Marks, Rarities};
use term::Term;

#[derive(Debug, Clone, Default)]
pub struct Query {
    /// Separated by white space. A line needs only one of them.
    pub terms: String,
    /// A file or folder, from the project's root.
    pub path: PathBuf,
    /// As in `.gitignore`, except that a match keeps a file and `!` drops it.
    pub globs: Vec<String>,
    /// ripgrep's names for kinds of file.
    pub types: Vec<String>,
    pub limit: usize,
    /// How many lines to show on each side.
    pub context: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Found {
    /// The best first. A line that is shown beside a better one is no hit of its own.
    pub hits: Vec<Hit>,
    pub matching_lines: usize,
    pub matching_files: usize,
    pub searched_files: usize,
    /// Binary files are not among them.
    pub not_searched: Vec<Unsearched>,
}

#[derive(Debug, Serialize)]
pub struct Hit {
    /// From the project's root.
    pub file: String,
    pub line: usize,
    /// Comparable only within one search.
    pub score: f32,
    /// The line and those around it.
    pub lines: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub struct Unsearched {
    pub file: String,
    pub reason: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is nothing to search for")]
    NoTerms,
    #[error("a term is too long to search for")]
    LongTerm,
    #[error(transparent)]
    Glob(ignore::Error),
    #[error(transparent)]
    Type(ignore::Error),
}

struct Place {
    file: usize,
    line: usize,
    score: f32,
}

pub fn search(project: &Project, query: &Query) -> Result<Found, Error> {
    let terms = Term::all(&query.terms)?;
    let mut found = Found::default();
    let paths = files::list(project, query, &mut found.not_searched)?;
    let mark = |path: &PathBuf| {
        let name = project.display(path);
        files::read(&project.root, path).map(|text| Marks::of(&terms, &name, &text))
    };
    let mut marked = Vec::new();
    for (path, content) in paths.iter().zip(paths.par_iter().map(mark).collect::<Vec<_>>()) {
        match content {
            Content::Text(marks) => marked.push((path, marks)),
            Content::Binary => {}
            Content::Unread(reason) => {
                found.not_searched.push(Unsearched { file: project.display(path), reason });
            }
        }
    }
    found.searched_files = marked.len();

    let rarities = Rarities::of(terms.len(), marked.iter().map(|(_, marks)| marks));
    let mut places = Vec::new();
    for (file, (_, marks)) in marked.iter().enumerate() {
        let before = places.len();
        places.extend(marks.scores(&rarities).map(|(line, score)| Place { file, line, score }));
        found.matching_files += usize::from(places.len() > before);
    }
    found.matching_lines = places.len();

    let best = best(places, query);
    let mut excerpts = Excerpts::new(&project.root, &terms, query.context);
    for Place { file, line, score } in best {
        let path = marked[file].0;
        let lines = excerpts.around(path, line);
        found.hits.push(Hit { file: project.display(path), line, score, lines });
    }
    Ok(found)
}

fn best(mut places: Vec<Place>, query: &Query) -> Vec<Place> {
    // Positive floats order as their bits do. The sort is stable, so ties go by file and line.
    places.sort_by_key(|place| Reverse(place.score.to_bits()));
    let mut best: Vec<Place> = Vec::new();
    for place in places {
        let shows =
            |it: &Place| it.file == place.file && it.line.abs_diff(place.line) <= query.context;
        if best.len() == query.limit {
            break;
        } else if !best.iter().any(shows) {
            best.push(place);
        }
    }
    best
}

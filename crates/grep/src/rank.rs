//! A line's score: for each term, its rarity times its best match on or near the line.

use grep_searcher::SearcherBuilder;

use crate::term::Term;

/// How many lines away a term still counts.
const NEAR: usize = 4;
/// What a term in the file's path counts, against one on the line.
const IN_THE_PATH: f32 = 0.3;

/// Where one file has the terms.
pub(crate) struct Marks {
    /// By line.
    marks: Vec<Mark>,
    /// For each term, what the file's path is worth.
    path: Vec<f32>,
    lines: usize,
}

struct Mark {
    line: usize,
    term: usize,
    worth: f32,
}

/// For each term, its inverse frequency among all searched lines.
pub(crate) struct Rarities(Vec<f32>);

impl Marks {
    pub fn of(terms: &[Term], path: &str, text: &str) -> Self {
        let mut searcher = SearcherBuilder::new().bom_sniffing(false).build();
        let mut marks = Vec::new();
        for (term, it) in terms.iter().enumerate() {
            it.each_line(&mut searcher, text, |line, worth| marks.push(Mark { line, term, worth }));
        }
        marks.sort_by_key(|mark| mark.line);
        let path = terms.iter().map(|term| term.worth(path) * IN_THE_PATH).collect();
        Self { marks, path, lines: text.lines().count() }
    }

    /// Of each line that has a term.
    pub fn scores(&self, rarities: &Rarities) -> impl Iterator<Item = (usize, f32)> {
        self.marks.chunk_by(|a, b| a.line == b.line).map(|same_line| {
            let line = same_line[0].line;
            let first = self.marks.partition_point(|mark| mark.line + NEAR < line);
            let mut best = self.path.clone();
            for mark in self.marks[first..].iter().take_while(|mark| mark.line <= line + NEAR) {
                let distance = mark.line.abs_diff(line) as f32;
                best[mark.term] = best[mark.term].max(mark.worth / (1.0 + distance / 2.0));
            }
            (line, best.iter().zip(&rarities.0).map(|(worth, rarity)| worth * rarity).sum())
        })
    }
}

impl Rarities {
    pub fn of<'a>(terms: usize, files: impl Iterator<Item = &'a Marks>) -> Self {
        let (mut lines, mut with_term) = (0, vec![0_usize; terms]);
        for file in files {
            lines += file.lines;
            file.marks.iter().for_each(|mark| with_term[mark.term] += 1);
        }
        Self(with_term.iter().map(|&n| (lines as f32 / n.max(1) as f32).ln_1p()).collect())
    }
}

//! Checks that every engine, and `rg`, finds the same rows.

use std::io::{BufRead, BufReader, ErrorKind};
use std::process::Command;

use anyhow::ensure;
use interlinked_reader::{Filter, Text, lines};
use serde::Serialize;

use crate::{Engine, Lab};

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub agree: bool,
    pub found: Vec<Found>,
    /// Lines that `rg` printed for a field's name, or for a part of an escape. They are not
    /// counted as its hits.
    pub rg_lines_outside_strings: u64,
}

#[derive(Debug, Serialize)]
pub struct Found {
    /// An engine's name, or `rg` where that is installed.
    pub engine: &'static str,
    pub hits: u64,
    /// The sum of the rows' checksums.
    pub digest: u64,
}

impl Found {
    fn new(engine: &'static str) -> Self {
        Self { engine, hits: 0, digest: 0 }
    }

    fn add(&mut self, line: &str) {
        self.hits += 1;
        self.digest += u64::from(crc32fast::hash(line.as_bytes()));
    }
}

impl Lab {
    pub fn compare(&self, term: &str, engines: &[Engine]) -> anyhow::Result<Comparison> {
        let text = Text::literal(term);
        let filter = Filter { text: Some(text.clone()), ..Filter::default() };
        let mut found = Vec::new();
        for &engine in engines {
            let mut own = Found::new(engine.name());
            let coverage = self.reader(engine).each(&filter, |record| own.add(&record.line));
            ensure!(coverage.complete, "{}: {}", own.engine, coverage.unreadable[0]);
            let problem = coverage.index_problem.unwrap_or_default();
            ensure!(problem.is_empty(), "{}: the index was not used: {problem}", own.engine);
            found.push(own);
        }

        let mut rg_lines_outside_strings = 0;
        match self.rg(term).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            child => {
                let (mut child, mut own) = (child?, Found::new("rg"));
                for line in
                    child.stdout.take().into_iter().flat_map(|out| BufReader::new(out).split(b'\n'))
                {
                    match lines::parse(&line?) {
                        Some(Ok((row, line))) if text.is_in(&row) => own.add(line),
                        _ => rg_lines_outside_strings += 1,
                    }
                }
                child.wait()?;
                found.push(own);
            }
        }
        let agree = found
            .windows(2)
            .all(|two| (two[0].hits, two[0].digest) == (two[1].hits, two[1].digest));
        Ok(Comparison { agree, found, rg_lines_outside_strings })
    }

    /// Searches the corpus for `term` as JSON spells it.
    pub(crate) fn rg(&self, term: &str) -> Command {
        let json = serde_json::Value::from(term).to_string();
        let mut rg = self.program.sealed("rg".as_ref());
        rg.args(["--no-config", "--no-filename", "--text", "-F", "-e", &json[1..json.len() - 1]]);
        rg.args(self.streams.iter().map(|stream| self.corpus.join(&stream.source.path)));
        rg
    }
}

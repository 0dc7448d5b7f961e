//! Times whole processes, in turn with each other, so that the machine's load cancels out.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::process::Command;

use interlinked_project::files;
use serde::Serialize;

use crate::program::run;
use crate::{Built, Comparison, Engine, Lab, Term};

/// A command that has run this many seconds in all is not repeated.
const ENOUGH: f64 = 1.5;
const SMALL_LOG: u64 = 1 << 20;

#[derive(Debug, Serialize)]
pub struct Benchmark {
    pub agree: bool,
    pub built: Built,
    pub terms: Vec<Timed>,
    /// Empty if the corpus has no activity log.
    pub growth: Vec<Growth>,
}

#[derive(Debug, Serialize)]
pub struct Timed {
    #[serde(flatten)]
    pub term: Term,
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The median for each engine's first page, and for `rg --count`.
    pub seconds: BTreeMap<&'static str, f64>,
}

/// A command that should not slow down as the log grows.
#[derive(Debug, Serialize)]
pub struct Growth {
    pub command: &'static str,
    /// With the last MiB of the log.
    pub small_seconds: f64,
    pub whole_seconds: f64,
}

impl Lab {
    pub fn benchmark(
        &self,
        built: Built,
        terms: Vec<Term>,
        engines: &[Engine],
        repetitions: usize,
    ) -> anyhow::Result<Benchmark> {
        let mut timed = Vec::new();
        for term in terms {
            // This also brings the files into the page cache.
            let comparison = self.compare(&term.text, engines)?;
            let mut commands: Vec<_> =
                engines.iter().map(|&e| self.search(e, &term.text)).collect();
            if comparison.found.len() > engines.len() {
                let mut rg = self.rg(&term.text);
                rg.arg("--count");
                commands.push(rg);
            }
            let names = comparison.found.iter().map(|found| found.engine);
            let seconds = names.zip(medians(&mut commands, repetitions)?).collect();
            timed.push(Timed { term, comparison, seconds });
        }
        let agree = timed.iter().all(|timed| timed.comparison.agree);
        Ok(Benchmark { agree, built, terms: timed, growth: self.growth(repetitions * 5)? })
    }

    fn search(&self, engine: Engine, term: &str) -> Command {
        let verb: &[_] = if engine.is_indexed() { &["search"] } else { &["scan", "--all"] };
        self.program.on(&self.folder(engine), &[&["data"], verb, &["--", term]].concat())
    }

    fn growth(&self, repetitions: usize) -> anyhow::Result<Vec<Growth>> {
        let activity = self.streams.iter().find(|stream| stream.source.name == "activity");
        let Some(log) = activity.and_then(|stream| stream.parts.last()) else {
            return Ok(Vec::new());
        };
        let mut end = BufReader::new(log.stored(log.bytes.saturating_sub(SMALL_LOG))?);
        let (small, mut rows) = (tempfile::tempdir()?, Vec::new());
        end.skip_until(b'\n')?;
        end.read_to_end(&mut rows)?;
        files::write_private(&small.path().join(&*log.path), &rows)?;

        let time = |command| {
            let mut both = [small.path(), &self.corpus].map(|dir| self.program.on(dir, &[command]));
            let seconds = medians(&mut both, repetitions)?;
            Ok(Growth { command, small_seconds: seconds[0], whole_seconds: seconds[1] })
        };
        ["logs", "status"].into_iter().map(time).collect()
    }
}

fn medians(commands: &mut [Command], repetitions: usize) -> anyhow::Result<Vec<f64>> {
    let mut samples = vec![Vec::new(); commands.len()];
    for _ in 0..repetitions.max(1) {
        for (command, seconds) in commands.iter_mut().zip(&mut samples) {
            if seconds.iter().sum::<f64>() < ENOUGH {
                seconds.push(run(command)?);
            }
        }
    }
    let median = |mut seconds: Vec<f64>| {
        seconds.sort_by(f64::total_cmp);
        seconds[seconds.len() / 2]
    };
    Ok(samples.into_iter().map(median).collect())
}

use std::fmt::{self, Display};

use interlinked_lab::{Benchmark, Built, Comparison, Corpus, Engine, Found, Timed};
use serde::Serialize;

use crate::ui::{columns, size};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Report {
    Corpus(Corpus),
    Built(Built),
    Comparison(Comparison),
    Benchmark(Benchmark),
}

impl Report {
    pub fn agrees(&self) -> bool {
        !matches!(
            self,
            Self::Comparison(Comparison { agree: false, .. })
                | Self::Benchmark(Benchmark { agree: false, .. })
        )
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compared = match self {
            Self::Corpus(Corpus { records, bytes, complete, .. }) => {
                let rest = if *complete { "" } else { " That is only part of the logs." };
                return writeln!(f, "The corpus has {records} records, in {}.{rest}", size(*bytes));
            }
            Self::Built(built) => return write_built(f, built),
            Self::Comparison(comparison) => {
                let row = |found: &Found| {
                    [found.engine.into(), found.hits.to_string(), format!("{:x}", found.digest)]
                };
                let heading = ["ENGINE", "HITS", "DIGEST"].map(String::from);
                f.write_str(&columns(
                    std::iter::once(heading).chain(comparison.found.iter().map(row)),
                ))?;
                Some(comparison)
            }
            Self::Benchmark(benchmark) => {
                write_benchmark(f, benchmark)?;
                benchmark.terms.first().map(|timed| &timed.comparison)
            }
        };
        if compared.is_some_and(|compared| compared.found.iter().all(|found| found.engine != "rg"))
        {
            writeln!(f, "rg is not installed, so it was left out.")?;
        }
        writeln!(f, "{}", if self.agrees() { "All found the same rows." } else { "They DISAGREE." })
    }
}

fn write_built(f: &mut fmt::Formatter<'_>, built: &Built) -> fmt::Result {
    let share = |bytes: u64| {
        format!("{}, {:.2} of plain", size(bytes), bytes as f64 / built.raw_bytes as f64)
    };
    let rate = built.raw_bytes as f64 / 1e6 / built.index_seconds;
    let memory =
        built.index_peak_memory_bytes.map(|bytes| format!(" and {} of memory", size(bytes)));
    let cost = format!(
        "built in {:.1} s ({rate:.1} MB/s){}",
        built.index_seconds,
        memory.unwrap_or_default()
    );
    writeln!(f, "plain  {}, {} records", size(built.raw_bytes), built.records)?;
    writeln!(f, "gzip   {}", share(built.gzip_bytes))?;
    writeln!(f, "index  {}, {cost}", share(built.index_bytes))
}

fn write_benchmark(f: &mut fmt::Formatter<'_>, benchmark: &Benchmark) -> fmt::Result {
    write_built(f, &benchmark.built)?;
    let [a, b, c, d] = Engine::ALL.map(|engine| engine.name().to_uppercase());
    let heading = ["KIND".into(), "HITS".into(), "RG".into(), a, b, c, d, "TERM".into()];
    writeln!(
        f,
        "\nMilliseconds to the first page, and how many times as fast as `rg --count` that is:"
    )?;
    writeln!(f, "{}", columns(std::iter::once(heading).chain(benchmark.terms.iter().map(row))))?;
    benchmark.growth.iter().try_for_each(|growth| {
        let (whole, small) = (growth.whole_seconds * 1e3, growth.small_seconds * 1e3);
        writeln!(
            f,
            "`{}` takes {whole:.1} ms, and {small:.1} ms with only the last MiB.",
            growth.command
        )
    })
}

fn row(Timed { term, comparison, seconds }: &Timed) -> [String; 8] {
    let rg = seconds.get("rg");
    let cell = |name: &str| match (seconds.get(name), rg.filter(|_| name != "rg")) {
        (Some(own), Some(rg)) => format!("{:.1} ({:.2}x)", own * 1e3, rg / own),
        (Some(own), None) => format!("{:.1}", own * 1e3),
        (None, _) => "-".into(),
    };
    let mut hits: Vec<_> = comparison.found.iter().map(|found| found.hits.to_string()).collect();
    if comparison.agree {
        hits.truncate(1);
    }
    let [a, b, c, d] = Engine::ALL.map(|engine| cell(engine.name()));
    [term.kind.into(), hits.join(" ≠ "), cell("rg"), a, b, c, d, format!("{:?}", term.text)]
}

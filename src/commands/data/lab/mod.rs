mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Subcommand;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use interlinked_config::Config;
use interlinked_lab::{Built, Engine, Lab, Recipe, Term, generate, snapshot};
use interlinked_project::Project;
use interlinked_reader::{Budget, Reader};

use self::report::Report;
use crate::record::report_coverage;
use crate::ui::{Hint, Ui};

const NEW_FOLDER: &str = "give --out a new or empty folder";

/// Compare plain files, archives and the index, on folders that you name
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Invent a corpus: sessions that read, edit and build a tree of real code
    Generate {
        /// A new or empty folder
        #[arg(long, value_name = "FOLDER")]
        out: PathBuf,
        /// How many rows, of about 1 kB each
        #[arg(long, default_value_t = 10_000, value_name = "COUNT")]
        records: u64,
        /// The code to quote [default: this project]
        #[arg(long, value_name = "FOLDER")]
        sources: Option<PathBuf>,
        /// The same seed and sources give the same corpus
        #[arg(long, default_value_t = 1, value_name = "NUMBER")]
        seed: u64,
    },
    /// Copy the newest part of real logs and archives into a corpus
    Snapshot {
        /// A new or empty folder
        #[arg(long, value_name = "FOLDER")]
        out: PathBuf,
        /// Any folder of JSONL files, which are copied unredacted [default: this project's record]
        #[arg(long, alias = "native-dir", value_name = "FOLDER")]
        from: Option<PathBuf>,
        /// Copy at most this many MiB of text
        #[arg(long, default_value_t = 256, value_name = "MIB")]
        max_mb: u32,
        /// Copy at most this many rows
        #[arg(long, value_name = "COUNT")]
        records: Option<u64>,
    },
    /// Index a corpus and compress it, and show what each form takes
    Build(Folders),
    /// Search each form for a text, and fail unless they find the same rows
    Search {
        #[command(flatten)]
        forms: Forms,
        /// The text to find
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
        query: String,
    },
    /// Time each form beside rg, and fail unless they find the same rows
    Benchmark {
        #[command(flatten)]
        forms: Forms,
        /// A text to time, in place of those drawn from the corpus; can be repeated
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
        query: Vec<String>,
        /// How many rare terms of each kind are drawn
        #[arg(long, default_value_t = 3, value_name = "COUNT", conflicts_with = "query")]
        terms: usize,
        /// How often each command is run, unless it is slow
        #[arg(long, default_value_t = 11, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
        repetitions: u16,
    },
}

#[derive(Debug, clap::Args)]
struct Folders {
    /// What `generate` or `snapshot` made
    #[arg(long, value_name = "FOLDER")]
    corpus: PathBuf,
    /// Where the other forms are built, unless they have been
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

#[derive(Debug, clap::Args)]
struct Forms {
    #[command(flatten)]
    folders: Folders,
    /// The forms to compare
    #[arg(long, alias = "engine", value_name = "NAME", value_delimiter = ',', value_parser = engine())]
    #[arg(default_values = Engine::ALL.map(Engine::name))]
    engines: Vec<Engine>,
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    let named =
        |name: String| Engine::ALL.into_iter().find(|e| e.name() == name).context("no such form");
    PossibleValuesParser::new(Engine::ALL.map(Engine::name)).try_map(named)
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let report = match self.command {
            Command::Generate { out, records, sources, seed } => {
                let recipe =
                    Recipe { records, seed, sources: sources.as_ref().unwrap_or(&project.root) };
                let next_step = format!("{NEW_FOLDER}, and --sources one that holds code");
                Report::Corpus(generate(&recipe, &out).hint(next_step)?)
            }
            Command::Snapshot { out, from, max_mb, records } => {
                let from = from.unwrap_or_else(|| Config::load(project).data_dir);
                let budget = Budget::new(max_mb, records.unwrap_or(u64::MAX));
                let reader = Reader::new(&from, &project.root).within(budget);
                let next_step = format!("{NEW_FOLDER}, and --from one that holds logs");
                let (corpus, mut coverage) = snapshot(&reader, &out).hint(next_step)?;
                coverage.limited_by = None;
                report_coverage(ui, &coverage);
                Report::Corpus(corpus)
            }
            Command::Build(folders) => Report::Built(folders.built()?.1),
            Command::Search { forms, query } => {
                Report::Comparison(forms.folders.built()?.0.compare(&query, &forms.engines)?)
            }
            Command::Benchmark { forms, query, terms, repetitions } => {
                let (lab, built) = forms.folders.built()?;
                let given: Vec<_> =
                    query.into_iter().map(|text| Term { kind: "given", text }).collect();
                let terms = if given.is_empty() { lab.terms(terms)? } else { given };
                Report::Benchmark(lab.benchmark(
                    built,
                    terms,
                    &forms.engines,
                    repetitions.into(),
                )?)
            }
        };
        ui.report(&report)?;
        Ok(if report.agrees() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Folders {
    fn built(&self) -> anyhow::Result<(Lab, Built)> {
        let lab = Lab::open(&self.corpus, &self.out, &std::env::current_exe()?)
            .hint("give --corpus what `data lab generate` or `snapshot` made, and --out a folder beside it")?;
        let built = lab.built().and_then(|built| built.map_or_else(|| lab.build(), Ok));
        Ok((lab, built.hint(NEW_FOLDER)?))
    }
}

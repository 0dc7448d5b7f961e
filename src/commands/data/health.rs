use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_index::Index;
use interlinked_project::{Project, stand_down};
use interlinked_reader::catalog::{Source, Writer};
use interlinked_reader::{Budget, Filter, Problem, Reader};
use jiff::Timestamp;
use serde::Serialize;

use crate::record::fault;
use crate::ui::{Ui, columns, count, local_time};

/// Say which logs are being written, and whether they can be read
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Read every row, not only the newest of each source, and check the whole index
    #[arg(long)]
    all: bool,
    /// Print only the first line
    #[arg(long)]
    short: bool,
}

#[derive(Serialize)]
struct Report {
    /// Whether nothing was found to be failing, damaged or unreadable.
    healthy: bool,
    sources: Vec<Health>,
    /// What could not be listed.
    unreadable: Vec<Problem>,
    index_problem: Option<String>,
    #[serde(skip)]
    short: bool,
}

#[derive(Serialize)]
struct Health {
    name: String,
    writer: Writer,
    state: State,
    /// Why it is failing or disabled.
    cause: Option<String>,
    /// Whether all of the source was read. The rest speaks only of what was.
    complete: bool,
    records: u64,
    latest: Option<Timestamp>,
    bad_rows: u64,
    problems: Vec<Problem>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    /// We write it when there is something to write, so a quiet one is not broken.
    Recorded,
    /// It has rows, and nothing of ours adds to them.
    Unsupported,
    NotRecorded,
    Disabled,
    Failing,
    Damaged,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let mut reader = Reader::new(&config.data_dir, &project.root);
        if !self.all {
            reader = reader.within(Budget::new(8, 5_000));
        }
        let listing = reader.list();
        let read =
            listing.streams.iter().map(|s| Health::read(&s.source, &reader, &listing.problems));
        let mut sources: Vec<_> =
            read.chain(listing.absent().map(|s| Health::absent(&s))).collect();
        if let Some((state, cause)) = capture(project, &config) {
            for health in sources.iter_mut().filter(|health| health.writer == Writer::Hook) {
                health.cause = Some(cause.clone());
                if state == State::Failing || health.state != State::Damaged {
                    health.state = state;
                }
            }
        }
        let index = Index::new(&config.data_dir);
        let verified = if self.all { index.verify() } else { Ok(()) };
        let index_problem =
            verified.err().map(|e| e.to_string()).or_else(|| index.status().problem);

        let is_ill = |health: &Health| matches!(health.state, State::Failing | State::Damaged);
        let unreadable = listing.problems;
        let healthy =
            !sources.iter().any(is_ill) && unreadable.is_empty() && index_problem.is_none();
        ui.report(&Report { healthy, sources, unreadable, index_problem, short: self.short })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The worst of what keeps, or kept, events from the log, or the log from being maintained.
fn capture(project: &Project, config: &Config) -> Option<(State, String)> {
    let log = Log::new(&config.data_dir);
    Some(if let Some(fault) = fault(project, &log) {
        (State::Failing, format!("new rows are lost: {}", fault.cause))
    } else if let Some(fault) = interlinked_evidence::upkeep::fault(&config.data_dir) {
        (State::Failing, format!("its maintenance failed: {}", fault.cause))
    } else if let Some(losses) = log.losses() {
        let events = count(losses.events, "event");
        (State::Damaged, format!("it lacks {events} from a time when it could not be written"))
    } else if !project.is_set_up() {
        (State::Disabled, "to start, run `interlinked enable`".into())
    } else {
        stand_down::active(project, Timestamp::now())?;
        (State::Disabled, "the guard is stood down".into())
    })
}

impl Health {
    fn absent(source: &Source) -> Self {
        Self {
            name: source.name.clone(),
            writer: source.writer,
            state: State::NotRecorded,
            cause: None,
            complete: true,
            records: 0,
            latest: None,
            bad_rows: 0,
            problems: Vec::new(),
        }
    }

    /// `unlisted` is what is wrong with the folder, and not with this source.
    fn read(source: &Source, reader: &Reader, unlisted: &[Problem]) -> Self {
        let (mut records, mut latest) = (0, None);
        let coverage = reader.each(&Filter::of_source(&source.path), |record| {
            records += 1;
            latest = latest.max(record.time());
        });
        let own = coverage.unreadable.into_iter().filter(|problem| !unlisted.contains(problem));
        let problems: Vec<_> = own.chain(coverage.bad_row_samples).collect();
        let state = match source.writer {
            _ if !problems.is_empty() => State::Damaged,
            _ if records == 0 && coverage.complete => State::NotRecorded,
            Writer::Hook | Writer::Command => State::Recorded,
            Writer::Typescript | Writer::Unknown => State::Unsupported,
        };
        let (complete, bad_rows) = (coverage.complete, coverage.bad_rows);
        Self { state, complete, records, latest, bad_rows, problems, ..Self::absent(source) }
    }

    fn row(&self) -> [String; 5] {
        let state = match self.state {
            State::Recorded => "recorded",
            State::Unsupported => "read only",
            State::NotRecorded => "not recorded",
            State::Disabled => "disabled",
            State::Failing => "FAILING",
            State::Damaged => "DAMAGED",
        };
        let read = format!("{}{}", if self.complete { "" } else { "newest " }, self.records);
        let latest = self.latest.map_or("-".into(), local_time);
        [self.name.clone(), state.into(), read, self.bad_rows.to_string(), latest]
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match (self.healthy, self.sources.iter().all(|health| health.complete)) {
            (false, _) => "The record has problems.",
            (true, true) => "No problem was found.",
            (true, false) => "No problem was found in the newest rows. --all reads the rest.",
        };
        writeln!(f, "{verdict}")?;
        if self.short {
            return Ok(());
        }
        let is_listed = |health: &&Health| {
            health.state != State::NotRecorded || health.writer != Writer::Typescript
        };
        let heading = ["SOURCE", "STATE", "ROWS READ", "BAD ROWS", "LATEST"].map(String::from);
        let rows = self.sources.iter().filter(is_listed).map(Health::row);
        write!(f, "\n{}", columns(std::iter::once(heading).chain(rows)))?;

        let causes =
            self.sources.iter().filter_map(|h| Some(format!("{}: {}", h.name, h.cause.as_ref()?)));
        let problems =
            self.sources.iter().flat_map(|health| &health.problems).chain(&self.unreadable);
        let index = self.index_problem.iter().map(|problem| {
            format!("the index is not used: {problem}; run `interlinked data index`")
        });
        let notes: Vec<_> = causes
            .chain(problems.map(Problem::to_string))
            .chain(index)
            .map(|note| [note])
            .collect();
        if notes.is_empty() { Ok(()) } else { write!(f, "\n{}", columns(notes)) }
    }
}

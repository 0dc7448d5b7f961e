use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_config::Config;
use interlinked_index::{Error, Index, Update, Updated};
use interlinked_project::Project;
use interlinked_reader::{Budget, Filter, Listing};
use serde::Serialize;

use super::filters::check_sources;
use crate::record::LED_OUTSIDE;
use crate::ui::{Hint, Ui, count, size};

/// Add what is new to the search index, or make one
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Add at most this many MiB of text
    #[arg(long, default_value_t = 256, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    max_mb: u32,
    /// Add at most this many lines
    #[arg(long, default_value_t = 250_000, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    max_records: u64,
    /// Add everything
    #[arg(long, conflicts_with_all = ["max_mb", "max_records"])]
    all: bool,
    /// Throw the whole index away first. No log is touched
    #[arg(long)]
    rebuild: bool,
    /// Only these sources, as `data catalog` names them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    source: Vec<String>,
    /// Leave out rotated files and archives
    #[arg(long)]
    no_archives: bool,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct Report(pub Updated);

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let data_dir = Config::load(project).data_dir;
        check_sources(&self.source, || Listing::of(&data_dir))?;
        let update = Update {
            scope: Filter {
                sources: self.source,
                live_only: self.no_archives,
                ..Filter::default()
            },
            budget: (!self.all).then(|| Budget::new(self.max_mb, self.max_records)),
            rebuild: self.rebuild,
        };
        let report = self::update(project, &Index::new(&data_dir), &update, ui)?;
        ui.report(&report)?;
        Ok(if report.0.unreadable.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Updates the index, with errors that say what to do.
pub fn update(
    project: &Project,
    index: &Index,
    update: &Update,
    ui: &mut Ui,
) -> anyhow::Result<Report> {
    let name = project.display(index.path());
    if project.is_led_outside(&project.config_dir) {
        return Err(anyhow!("cannot write {name}: {LED_OUTSIDE}"))
            .hint(format!("remove {}", project.display(&project.config_dir)));
    }
    let bar = ui.progress(0);
    let updated = index.update(update, |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    });
    bar.finish_and_clear();
    let next_step = match &updated {
        Err(Error::Busy) => "try again when that is done; searches work meanwhile".into(),
        Err(Error::Tracked) => format!("run `git rm -f {name}`, and try again"),
        _ => "the logs are unharmed, and searches work without an index".into(),
    };
    updated.map(Report).with_context(|| format!("cannot update {name}")).hint(next_step)
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Updated { inserted, bad_rows, read_bytes, pending_bytes, index_bytes, .. } = self.0;
        if let Some(cause) = &self.0.rebuilt {
            writeln!(f, "Started the index over, because {cause}.")?;
        }
        for source in &self.0.reindexed {
            writeln!(f, "Started {source} over, because it is not as it was when indexed.")?;
        }
        match (read_bytes, index_bytes) {
            (_, 0) => writeln!(f, "Nothing is recorded yet, so there is nothing to index.")?,
            (0, _) => writeln!(f, "Nothing is new. The index takes {}.", size(index_bytes))?,
            _ => {
                let (read, index) = (size(read_bytes), size(index_bytes));
                let records = count(inserted, "record");
                writeln!(f, "Indexed {records} ({read}). The index takes {index}.")?;
            }
        }
        if bad_rows > 0 {
            writeln!(f, "Bad rows: {bad_rows}. `interlinked data health --all` says where.")?;
        }
        if pending_bytes > 0 {
            writeln!(f, "{} is left: run this again, or with --all.", size(pending_bytes))?;
        }
        self.0.unreadable.iter().try_for_each(|problem| writeln!(f, "Left out: {problem}"))
    }
}

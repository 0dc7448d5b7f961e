use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::{Subcommand, ValueEnum};
use interlinked_config::Config;
use interlinked_evidence::{Log, Row};
use interlinked_project::{Project, files};
use interlinked_reader::{Coverage, Filter};
use interlinked_views::trace::{self, FORMAT, Span, VERSION};
use jiff::Timestamp;
use serde_json::json;

use crate::flags::since;
use crate::record::{Notes, reader, report_coverage};
use crate::ui::{Hint, Ui, count, inert_json};

/// Hand the activity log to someone else as spans, or take theirs in
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Export(Export),
    /// Add a trace's spans to the log, except those that it has
    Import {
        /// What `trace export` wrote, in either format
        file: PathBuf,
    },
}

/// Write what happened, without the tools' whole input and output
#[derive(Debug, clap::Args)]
struct Export {
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only this agent or client, such as claude or codex
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Write to this file instead of stdout
    #[arg(long, alias = "output", short_alias = 'o', value_name = "FILE")]
    out: Option<PathBuf>,
    /// How to write the spans
    #[arg(long, value_enum, default_value_t = Format::Json)]
    format: Format,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// One document
    Json,
    /// One span to a line
    Jsonl,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.working("Reading the record");
        match self.command {
            Command::Export(export) => export.run(project, ui)?,
            Command::Import { file } => import(&file, project, ui)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Export {
    fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
        let since = since(self.since.as_deref())?;
        let filter = Filter { actor: self.agent.clone(), since, ..Filter::of_source("activity") };
        let Some(path) = &self.out else {
            let written = self.write(project, &filter, |line| {
                ui.print(inert_json(line))?;
                if ui.is_cut_off() { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
            });
            if ui.is_cut_off() {
                return Ok(());
            }
            let (_, coverage) = written?;
            // Under --json too, since a trace has no place to say what it lacks.
            report_coverage(&mut Ui::new(false), &coverage);
            return Ok(());
        };
        if files::resolve(&std::path::absolute(path)?).starts_with(Config::load(project).data_dir) {
            return Err(anyhow!("{} is among the logs", path.display())).hint(
                "give --out a file elsewhere; there it could replace one, or be read as one",
            );
        }
        let write = || {
            let file =
                File::options().write(true).create(true).truncate(true).mode(0o600).open(path);
            let mut file = BufWriter::new(file?);
            let written = self.write(project, &filter, |line| writeln!(file, "{line}"))?;
            file.flush().and(Ok(written))
        };
        let (spans, coverage) =
            write().with_context(|| format!("cannot write {}", path.display()))?;
        report_coverage(ui, &coverage);
        let report =
            json!({ "path": path.to_string_lossy(), "spans": spans, "coverage": coverage });
        ui.report_as(&report, || format!("Wrote {} to {}.", count(spans, "span"), path.display()))
    }

    /// Line by line, so that a log of any size takes no more memory.
    fn write(
        &self,
        project: &Project,
        filter: &Filter,
        mut put: impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<(usize, Coverage)> {
        let is_document = self.format == Format::Json;
        if is_document {
            let now = Timestamp::now();
            put(&format!(
                r#"{{"format":"{FORMAT}","version":{VERSION},"exported_at":"{now:.3}","spans":["#
            ))?;
        }
        let personal = Config::load(project).personal_data();
        let (mut spans, mut result) = (0, Ok(()));
        let coverage = reader(project).each_until(filter, |record| {
            if let Some(span) = Span::of(&record, &|text| personal.scrub(text)) {
                let comma = if is_document && spans > 0 { "," } else { "" };
                (spans, result) = (spans + 1, put(&format!("{comma}{}", json!(span))));
            }
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result?;
        if is_document {
            put("]}")?;
        }
        Ok((spans, coverage))
    }
}

fn import(path: &Path, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
    let bytes = fs::read(path)
        .with_context(|| format!("cannot read {}", path.display()))
        .hint("name a file that `interlinked trace export` wrote")?;
    let spans = trace::parse(path, &bytes)
        .with_context(|| format!("{} is no trace", path.display()))
        .hint("nothing was imported; mend the file, or export it again")?;
    let notes = Notes::open(project)?;
    let rows = spans.iter().map(|span| notes.row(&span.name, span.timestamp, span.fields()));
    let mut rows: Vec<_> = rows.collect();
    // The TypeScript tool exports the newest first.
    rows.sort_by_cached_key(Row::time);
    // Two imports at once would both find the same spans missing.
    let _lock = crate::record::lock(project, &Log::new(&Config::load(project).data_dir), ui)?;
    if let Some(problem) = trace::drop_known(&reader(project), &mut rows).unreadable.first() {
        return Err(anyhow!("{problem}"))
            .hint("nothing was imported, since duplicates could not be told; see `interlinked data health`");
    }
    let (imported, skipped) = (rows.len(), spans.len() - rows.len());
    notes.append(rows)?;
    ui.report_as(&json!({ "imported": imported, "skipped": skipped }), || {
        format!("Imported {}, and skipped {skipped} that the log has.", count(imported, "span"))
    })
}

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use interlinked_config::Config;
use interlinked_evidence::{Log, TIMELINE};
use interlinked_project::Project;
use interlinked_reader::{Filter, Reader};
use interlinked_transcripts::{Collected, Collector, PROVIDERS, Provider, Selection, Transcript};
use serde::Serialize;

use crate::flags::since;
use crate::record::{lock, report_coverage};
use crate::ui::{Hint, Ui, count};

/// Bring a client's own transcripts into the record, with their token usage
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Whose transcripts. Without it, those of every client
    #[arg(long, alias = "provider", value_name = "CLIENT", value_parser = provider_parser())]
    client: Option<&'static Provider>,
    /// Take every transcript in this folder, at any depth, instead of this project's from the
    /// client's own folder
    #[arg(long, alias = "dir", value_name = "FOLDER", requires = "client")]
    from: Option<PathBuf>,
    /// Also take the sessions of other projects
    #[arg(long, conflicts_with = "from")]
    all_projects: bool,
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only count what would be added
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Report {
    dry_run: bool,
    folders: Vec<String>,
    #[serde(flatten)]
    collected: Collected,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let since = since(self.since.as_deref())?;
        let sources = self.sources(project)?;
        let timeline = Log::named(&config.data_dir, TIMELINE);
        let name = project.display(timeline.path());
        let _lock = (!self.dry_run).then(|| lock(project, &timeline, ui)).transpose()?;

        let is_everywhere = self.all_projects || self.from.is_some();
        let root = (!is_everywhere).then_some(project.root.as_path());
        let selection = Selection { project: root, since, is_dry_run: self.dry_run };
        let personal = config.personal_data();
        let scrub = |text: &str| personal.scrub(text);
        let mut collector = Collector::new(timeline, selection, &scrub);
        let reader = Reader::new(&config.data_dir, &project.root);
        let mut had =
            reader.each(&Filter::of_source(TIMELINE), |record| collector.know(&record.row));
        if let Some(problem) = had.unreadable.iter().find(|found| found.path.contains(TIMELINE)) {
            return Err(anyhow!("{problem}")).hint(
                "nothing was added, since its rows could have come twice; restore that file",
            );
        }
        had.not_recorded.clear();
        report_coverage(ui, &had);

        let mut found = Vec::new();
        for (provider, folders) in &sources {
            let (transcripts, problems) = Transcript::below(folders);
            problems.into_iter().for_each(|problem| collector.report(problem));
            found.extend(transcripts.into_iter().map(|transcript| (*provider, transcript)));
        }
        // A search takes the timeline's end for its newest part.
        found.sort_by(|(_, a), (_, b)| a.cmp(b));
        let bar = ui.progress(found.iter().map(|(_, transcript)| transcript.bytes).sum());
        let added = found.iter().try_for_each(|(provider, transcript)| {
            let end = bar.position() + transcript.bytes;
            collector
                .add(provider, transcript, |bytes| bar.inc(bytes))
                .map(|()| bar.set_position(end))
        });
        bar.finish_and_clear();
        let collected = added
            .and_then(|()| collector.finish())
            .with_context(|| format!("cannot write {name}"))
            .hint("remove the cause and run this again; it goes on where it stopped")?;

        let folders = sources.iter().flat_map(|(_, folders)| folders);
        let folders = folders.map(|folder| project.display(folder)).collect();
        warn_of_problems(ui, &collected);
        let status =
            if collected.unreadable_files > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        ui.report(&Report { dry_run: self.dry_run, folders, collected })?;
        Ok(status)
    }

    /// Each client that has a folder, and those folders.
    fn sources(&self, project: &Project) -> anyhow::Result<Vec<(&'static Provider, Vec<PathBuf>)>> {
        let providers = self.client.map_or(&PROVIDERS[..], std::slice::from_ref);
        let folders = |provider: &Provider| match &self.from {
            Some(dir) => vec![dir.clone()],
            None => provider.folders(&project.env),
        };
        let present = |provider| {
            let found: Vec<_> = folders(provider).into_iter().filter(|f| f.exists()).collect();
            (!found.is_empty()).then_some((provider, found))
        };
        let sources: Vec<_> = providers.iter().filter_map(present).collect();
        if sources.is_empty() {
            let tried = providers.iter().flat_map(folders).map(|folder| project.display(&folder));
            return Err(anyhow!("there is no folder {}", tried.collect::<Vec<_>>().join(" or ")))
                .hint(
                    "name the client with --client, and the folder of its transcripts with --from",
                );
        }
        Ok(sources)
    }
}

fn provider_parser() -> impl TypedValueParser<Value = &'static Provider> {
    let names =
        PROVIDERS.iter().map(|provider| PossibleValue::new(provider.name).alias(provider.id));
    PossibleValuesParser::new(names).try_map(|name| Provider::named(&name).ok_or("unknown client"))
}

fn warn_of_problems(ui: &mut Ui, collected: &Collected) {
    const NAMED: usize = 5;
    if ui.json {
        return;
    }
    collected.problems.iter().take(NAMED).for_each(|problem| ui.warn(problem));
    let all = collected.broken_rows + collected.unreadable_files;
    if let Some(more @ 1..) = all.checked_sub(NAMED as u64) {
        ui.warn(format_args!("skipped {more} more; --json names the first 100"));
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Collected { added, transcripts, .. } = self.collected;
        let verb = if self.dry_run { "Would add" } else { "Added" };
        let (rows, transcripts) = (count(added, "row"), count(transcripts, "transcript"));
        writeln!(f, "{verb} {rows} from {transcripts} in {}.", self.folders.join(", "))?;
        let left_out = [
            (self.collected.already_collected, "row", "already in the record"),
            (self.collected.broken_rows, "broken row", "in the transcripts"),
            (self.collected.other_projects, "transcript", "of other projects (see --all-projects)"),
            (self.collected.unrecognised_files, "file", "with no message in the client's format"),
        ];
        let mut left_out = left_out.into_iter().filter(|(number, ..)| *number > 0);
        left_out.try_for_each(|(number, thing, why)| {
            writeln!(f, "Skipped {} {why}.", count(number, thing))
        })
    }
}

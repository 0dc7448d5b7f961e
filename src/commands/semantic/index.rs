use interlinked_model::text::printable;
use interlinked_project::Project;
use interlinked_semantic::{Settings, Status, Store, Update, Updated, update};
use interlinked_verify::Unread;
use serde_json::json;

use crate::ui::{Ui, count};

/// Embed the functions that are new or changed, or make the index
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Throw the whole index away first
    #[arg(long)]
    rebuild: bool,
    /// Also index tests and their helpers, from now until the next --rebuild
    #[arg(long)]
    include_tests: bool,
}

impl Args {
    pub fn run(self, project: &Project, settings: &Settings, ui: &mut Ui) -> anyhow::Result<()> {
        if Store::of(project).is_building() {
            ui.warn("another process is building the index; waiting for it");
        }
        let asked = Update { rebuild: self.rebuild, include_tests: self.include_tests };
        let bar = ui.progress_in("functions");
        let updated = update(project, settings, &asked, |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();

        let updated = updated?;
        let Updated { files, functions, embedded, started_over, not_indexed } = &updated;
        ui.report_as(&updated, || {
            let cause = started_over
                .as_ref()
                .map(|it| format!("Started over, because {}.\n", printable(it)));
            let (embedded, holds) =
                (count(*embedded, "function"), contents(*functions, *files, not_indexed));
            format!("{}Embedded {embedded}. {holds}", cause.unwrap_or_default())
        })
    }
}

pub fn status(project: &Project, settings: &Settings, ui: &mut Ui) -> anyhow::Result<()> {
    let Status { state, files, functions, changed_files, not_indexed } =
        Status::of(project, settings)?;
    let report = json!({
        "state": state.id(), "message": state.to_string(), "next_step": state.next_step(),
        "model": settings.model.name, "files": files, "functions": functions,
        "changed_files": changed_files, "not_indexed": not_indexed,
    });
    ui.report_as(&report, || {
        let mut lines = vec![format!("{}: {}", state.id(), printable(&state.to_string()))];
        lines.extend((files > 0).then(|| contents(functions, files, &not_indexed)));
        lines.extend(state.next_step().map(|step| format!("Next: {step}")));
        lines.join("\n")
    })
}

fn contents(functions: usize, files: usize, not_indexed: &[Unread]) -> String {
    let holds =
        format!("The index holds {} from {}.", count(functions, "function"), count(files, "file"));
    let gaps = not_indexed
        .iter()
        .map(|it| format!("\nNOT INDEXED {}: {}", printable(&it.file), printable(&it.reason)));
    holds + &gaps.collect::<String>()
}

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use interlinked_project::{Project, files};
use interlinked_reader::{Coverage, Filter, Reader};
use interlinked_views::{File, Files, steps};

use super::Filters;
use crate::record::{Table, reader};
use crate::ui::{Ui, session, time};

/// List the files that agents changed or named, and who changed each
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let tally = tally(project, &reader(project), &self.filters.filter(project)?);
        let heading = ["FILE", "CHANGES", "BY", "LAST CHANGED", "IN SESSION"];
        Table::new(tally, self.filters.limit).report(ui, heading, |file| {
            let agents = file.agents.iter().map(|(agent, changes)| format!("{agent} {changes}"));
            let last = file.changed_by.first();
            [
                file.path.clone(),
                file.changes.to_string(),
                agents.reduce(|all, next| all + ", " + &next).unwrap_or("-".into()),
                time(last.and_then(|author| author.last_at)),
                session(last.and_then(|author| author.session.as_deref())),
            ]
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A call that changed the file asked for may have changed others too, which are left out.
pub(super) fn tally(project: &Project, reader: &Reader, filter: &Filter) -> (Vec<File>, Coverage) {
    let mut files = Files::default();
    let coverage = steps::each(reader, filter, |step| files.add(&step));
    let mut files = files.finish();
    if let Some(wanted) = filter.file.as_deref().map(|file| absolute(project, file)) {
        files.retain(|file| absolute(project, file.path.as_ref()).starts_with(&wanted));
    }
    (files, coverage)
}

pub(super) fn absolute(project: &Project, file: &Path) -> PathBuf {
    files::resolve(&project.root.join(file))
}

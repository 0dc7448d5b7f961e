use std::path::PathBuf;

use anyhow::Context;
use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_views::recurrence::{self, Finding, Scan};
use jiff::Timestamp;
use serde_json::json;

use crate::record::{Notes, reader};
use crate::ui::{Hint, Ui, columns, count};

/// Look in the project's files for secrets and conflict markers
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only these folders [default: the whole project]
    #[arg(long, alias = "root", value_name = "PATH", num_args = 1..)]
    path: Vec<PathBuf>,
    /// Add the result to the record, for `recurrence list` and `data recurrence-inventory`
    #[arg(long)]
    record: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
        let repository = project.repository.as_ref().context("this is no git repository");
        let repository =
            repository.hint("git says which files are the project's; run `git init`")?;
        let folders = self.folders(project)?;
        let scan = recurrence::scan(repository, &project.root, &folders)
            .context("cannot list the files")
            .hint("give --path a folder in the repository")?;
        if self.record {
            let scope = Vec::from_iter(folders.iter().map(|it| project.display(it))).join(", ");
            let (known, _) =
                recurrence::inventories(&reader(project), &Config::load(project).data_dir);
            let (notes, now) = (Notes::open(project)?, Timestamp::now());
            let rows = scan.rows(&scope, &known, now).into_iter();
            notes.append(rows.map(|(kind, fields)| notes.row(kind, now, fields)).collect())?;
        }
        let Scan { files_scanned, files_skipped, findings } = &scan;
        ui.report_as(&json!({ "scan": scan, "recorded": self.record }), || {
            let (found, files) = (count(findings.len(), "finding"), count(*files_scanned, "file"));
            format!("{}{found} in {files}; {files_skipped} not checked.", findings_table(findings))
        })
    }

    fn folders(&self, project: &Project) -> anyhow::Result<Vec<PathBuf>> {
        let find = |folder: &PathBuf| {
            let found =
                folder.canonicalize().with_context(|| format!("cannot find {}", folder.display()));
            found.hint("give --path a folder in the repository")
        };
        let mut folders = self.path.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        folders.extend(self.path.is_empty().then(|| project.root.clone()));
        folders.sort();
        Ok(folders)
    }
}

pub fn findings_table(findings: &[Finding]) -> String {
    columns(findings.iter().map(|Finding { file, line, check_id, message }| {
        let place = line.map_or(file.clone(), |line| format!("{file}:{line}"));
        [place, check_id.clone(), message.clone()]
    }))
}

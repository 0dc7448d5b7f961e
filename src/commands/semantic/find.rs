use std::path::PathBuf;

use interlinked_model::text::printable;
use interlinked_project::Project;
use interlinked_semantic::{Filter, Finder, Hit, Settings};
use interlinked_source::LANGUAGES;
use serde_json::{Value, json};

use crate::flags::inside;
use crate::ui::{Ui, columns};

/// List the functions that best fit a description
#[derive(Debug, clap::Args)]
pub struct Search {
    /// What the code does, in English
    #[arg(required = true)]
    question: Vec<String>,
    #[command(flatten)]
    narrow: Narrow,
}

/// List the functions that are most like one of yours
#[derive(Debug, clap::Args)]
pub struct Similar {
    /// The file that has it
    file: PathBuf,
    /// Any of its lines
    #[arg(long, value_name = "NUMBER")]
    line: u32,
    #[command(flatten)]
    narrow: Narrow,
}

#[derive(Debug, clap::Args)]
struct Narrow {
    /// How many to list
    #[arg(long, alias = "top", default_value_t = 10, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
    limit: u16,
    /// Only functions in this language
    #[arg(long, value_parser = LANGUAGES, ignore_case = true)]
    language: Option<String>,
    /// Only functions in this file or folder
    #[arg(long)]
    path: Option<PathBuf>,
}

impl Search {
    pub fn run(self, project: &Project, settings: &Settings, ui: &mut Ui) -> anyhow::Result<()> {
        let filter = self.narrow.filter(project)?;
        let finder = Finder::open(project, settings)?;
        let hits = finder.search(&self.question.join(" "), &filter)?;
        report(ui, &finder, None, &hits)
    }
}

impl Similar {
    pub fn run(self, project: &Project, settings: &Settings, ui: &mut Ui) -> anyhow::Result<()> {
        let (filter, file) = (self.narrow.filter(project)?, inside(project, Some(&self.file))?);
        let finder = Finder::open(project, settings)?;
        let (name, hits) = finder.similar(&file.to_string_lossy(), self.line, &filter)?;
        report(ui, &finder, Some(&name), &hits)
    }
}

impl Narrow {
    fn filter(self, project: &Project) -> anyhow::Result<Filter> {
        let language = self.language.map(|name| name.to_lowercase());
        Ok(Filter {
            top: self.limit.into(),
            language,
            path: inside(project, self.path.as_deref())?,
        })
    }
}

fn report(ui: &mut Ui, finder: &Finder, like: Option<&str>, hits: &[Hit]) -> anyhow::Result<()> {
    let state = finder.state();
    if let Some(next_step) = state.next_step() {
        ui.warn(format_args!("{state}; {next_step}"));
    }
    let mut report = json!({ "state": state.id(), "hits": hits });
    if let Some(name) = like {
        report["function"] = Value::from(name);
    }
    ui.report_as(&report, || {
        if hits.is_empty() {
            return "The index has no such function.".into();
        }
        let rows = hits.iter().map(|Hit { file, line, name, score, stale, .. }| {
            let note = if *stale { "(changed since)" } else { "" };
            [format!("{score:.2}"), name.clone(), format!("{file}:{line}"), note.into()]
        });
        let heading = ["SCORE", "FUNCTION", "PLACE", ""].map(String::from);
        let title = like.map(|name| format!("Like {}:\n", printable(name)));
        title.unwrap_or_default() + &columns([heading].into_iter().chain(rows))
    })
}

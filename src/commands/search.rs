use std::path::PathBuf;
use std::process::ExitCode;

use interlinked_grep::{Error, Found, Hit, Query, Unsearched, search};
use interlinked_model::text::printable;
use interlinked_project::Project;

use crate::flags::inside;
use crate::ui::{Hint, Ui, count};

/// How many files that were left out are named without `--full`.
const NAMED: usize = 3;

/// Find text in the project's files, the best matches first
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Literal words, in any case. A line needs one, and ranks higher with more of them near it
    #[arg(required = true)]
    terms: Vec<String>,
    /// Only this file or folder
    #[arg(long)]
    path: Option<PathBuf>,
    /// Only files that match, or with a leading ! that do not; may be repeated
    #[arg(long)]
    glob: Vec<String>,
    /// Only these of ripgrep's file types, such as rust, ts or py
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,
    /// How many hits to show
    #[arg(long, default_value_t = 30, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(1..=200))]
    limit: u8,
    /// How many lines to show on each side of a hit
    #[arg(long, default_value_t = 2, value_name = "COUNT")]
    context: u8,
    /// One line for each hit
    #[arg(long, conflicts_with = "context")]
    short: bool,
    /// Also show scores, and every file that was not searched
    #[arg(long, conflicts_with = "short")]
    full: bool,
    /// The TypeScript tool had two. We have one, which needs no other program
    #[arg(long, hide = true, value_parser = ["ripgrep", "native"])]
    engine: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let query = Query {
            terms: self.terms.join(" "),
            path: inside(project, self.path.as_deref())?,
            globs: self.glob.clone(),
            types: self.types.clone(),
            limit: self.limit.into(),
            context: if self.short { 0 } else { self.context.into() },
        };
        ui.working("Searching");
        let found = search(project, &query).or_else(|error| {
            let next_step = match error {
                Error::NoTerms | Error::LongTerm => "give a few words, such as `retry timeout`",
                Error::Glob(_) => "write a glob as in .gitignore, such as 'src/**/*.ts'",
                Error::Type(_) => "name a type such as rust, ts, js, py, go or md, or use --glob",
            };
            Err(error).hint(next_step)
        })?;
        ui.report_as(&found, || self.page(&found))?;
        Ok(ExitCode::SUCCESS)
    }

    fn page(&self, found: &Found) -> String {
        let Found { hits, matching_lines, matching_files, searched_files, not_searched } = found;
        let mut page: String = hits.iter().map(|hit| self.hit(hit)).collect();
        let named = not_searched.len().min(if self.full { usize::MAX } else { NAMED });
        for Unsearched { file, reason } in &not_searched[..named] {
            page += &format!("NOT SEARCHED {}: {}\n", printable(file), printable(reason));
        }
        if named < not_searched.len() {
            page +=
                &format!("NOT SEARCHED {} more, which --full names\n", not_searched.len() - named);
        }
        let searched = count(*searched_files, "file");
        page + &match (searched_files, matching_lines) {
            (0, _) => "No file was searched. Ignored and binary files never are.".into(),
            (_, 0) => format!("Nothing matches in {searched}."),
            _ => {
                let (shown, lines) = (count(hits.len(), "hit"), count(*matching_lines, "line"));
                format!(
                    "{shown} shown; the terms are on {lines} in {matching_files} of {searched}."
                )
            }
        }
    }

    fn hit(&self, Hit { file, line, score, lines }: &Hit) -> String {
        let place = format!("{}:{line}", printable(file));
        if self.short {
            return lines.iter().map(|it| format!("{place}: {}\n", it.text.trim())).collect();
        }
        let score = if self.full { format!(" ({score:.1})") } else { String::new() };
        let width = lines.last().map_or(0, |last| last.line.to_string().len());
        let lines = lines.iter().map(|it| {
            let mark = if it.line == *line { '>' } else { ' ' };
            format!("{mark} {:width$}  {}", it.line, it.text).trim_end().to_owned() + "\n"
        });
        format!("{place}{score}\n{}\n", lines.collect::<String>())
    }
}

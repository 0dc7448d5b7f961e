mod flag;
mod scan;

use std::process::ExitCode;

use anyhow::anyhow;
use clap::Subcommand;
use clap::builder::PossibleValuesParser;
use interlinked_model::text::shorten;
use interlinked_project::Project;
use interlinked_reader::Filter;
use interlinked_views::recurrence::{Kind, Occurrence, Recurrence, group, occurrences, propose};
use serde_json::json;

pub use self::scan::findings_table;
use crate::flags::since;
use crate::record::{Table, reader, report_coverage};
use crate::ui::{Hint, Ui, columns, count, or_dash, session, time};

/// Find the mistakes that keep coming back
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    List(List),
    /// Show the latest times that one came up
    Detail {
        /// As `recurrence list` shows it, or any start of that which no other has
        signature: String,
        /// How many to show
        #[arg(long, default_value_t = 50, value_name = "COUNT")]
        limit: usize,
    },
    Flag(flag::Args),
    Scan(scan::Args),
    /// Suggest what to do about one, and change nothing
    Propose {
        /// As `recurrence list` shows it, or any start of that which no other has
        signature: String,
    },
}

/// List them, the most frequent first
#[derive(Debug, clap::Args)]
struct List {
    /// Only this kind
    #[arg(long, value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::name)))]
    kind: Option<String>,
    /// How many to show
    #[arg(long, alias = "top", default_value_t = 20, value_name = "COUNT")]
    limit: usize,
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only this client, such as claude or codex
    #[arg(long, alias = "agent-source", value_name = "CLIENT")]
    client: Option<String>,
    /// Only this rule, check or tool
    #[arg(long = "check", alias = "check-id", value_name = "ID")]
    check_id: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.working("Reading the record");
        match self.command {
            Command::List(list) => list.run(project, ui)?,
            Command::Detail { signature, limit } => detail(&signature, limit, project, ui)?,
            Command::Flag(args) => args.run(project, ui)?,
            Command::Scan(args) => args.run(project, ui)?,
            Command::Propose { signature } => {
                let proposal = propose(&find(&signature, project, ui)?.0);
                let rule =
                    proposal.rule.as_ref().map(|rule| format!("{rule:#}")).unwrap_or_default();
                let text = || format!("{}\n{}\n{rule}", proposal.headline, proposal.detail);
                ui.report_as(&proposal, text)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl List {
    fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
        let since = since(self.since.as_deref())?;
        let filter = Filter { provider: self.client, since, ..Filter::default() };
        let (all, coverage) = occurrences(&reader(project), &filter);
        let wanted = all.iter().filter(|one| {
            self.kind.as_ref().is_none_or(|kind| kind == one.kind.name())
                && (self.check_id.is_none() || self.check_id == one.check_id)
        });
        let heading = ["COUNT", "SESSIONS", "FILES", "LAST", "SIGNATURE"];
        Table::new((group(wanted), coverage), self.limit).report(ui, heading, |one| {
            let [count, sessions, files] =
                [one.count, one.distinct_sessions, one.distinct_files].map(|it| it.to_string());
            [count, sessions, files, time(one.last_seen), one.signature.clone()]
        })
    }
}

fn detail(signature: &str, limit: usize, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
    let (recurrence, all) = find(signature, project, ui)?;
    let latest = &all[all.len().saturating_sub(limit)..];
    ui.report_as(&json!({ "recurrence": recurrence, "occurrences": latest }), || {
        let cells = |one: &Occurrence| {
            let (id, message) = (session(one.session.as_deref()), or_dash(&one.message));
            [
                time(one.at),
                id,
                one.record.clone(),
                or_dash(&one.file),
                shorten(&message, 100).into(),
            ]
        };
        let (times, first) = (count(all.len(), "time"), time(recurrence.first_seen));
        format!(
            "{}: {times} since {first}\n{}",
            recurrence.signature,
            columns(latest.iter().map(cells))
        )
    })
}

/// The one that `wanted` names, with or without its kind, and its occurrences.
fn find(
    wanted: &str,
    project: &Project,
    ui: &mut Ui,
) -> anyhow::Result<(Recurrence, Vec<Occurrence>)> {
    let (mut all, coverage) = occurrences(&reader(project), &Filter::default());
    report_coverage(ui, &coverage);
    let is_exact = |one: &Occurrence| one.signature == wanted || one.subject() == wanted;
    let is_begun =
        |one: &Occurrence| [&one.signature, one.subject()].iter().any(|it| it.starts_with(wanted));
    let has_exact = all.iter().any(is_exact);
    all.retain(|one| if has_exact { is_exact(one) } else { is_begun(one) });
    let problem = match <[_; 1]>::try_from(group(&all)) {
        Ok([recurrence]) => return Ok((recurrence, all)),
        Err(none) if none.is_empty() => anyhow!("no recurrence has the signature {wanted:?}"),
        Err(many) => anyhow!("{} signatures start with {wanted:?}", many.len()),
    };
    Err(problem).hint("`interlinked recurrence list` shows them")
}

//! The flags that choose records, for every command that reads them.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, RangedU64ValueParser};
use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_reader::{Filter, Listing, catalog, parse_since};
use jiff::ZonedDateTime;

use crate::ui::Hint;

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// Only these sources, as `data catalog` names them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    source: Vec<String>,
    /// Only sources of this category
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(catalog::categories()))]
    category: Option<String>,
    /// Only this session; of a UUID, the first 8 digits will do
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
    /// Only this agent, subagent or client
    #[arg(long, alias = "actor", value_name = "NAME")]
    agent: Option<String>,
    /// Only this client, such as claude or codex
    #[arg(long, alias = "provider", value_name = "CLIENT")]
    client: Option<String>,
    /// Only this model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Only this tool, such as Bash
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only records that name this file, or one in this folder, from the project's root
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Only records of this check
    #[arg(long, value_name = "ID")]
    check: Option<String>,
    /// Only records of this kind, such as guard_block or user_prompt
    #[arg(long, alias = "type", value_name = "KIND")]
    kind: Option<String>,
    /// Only this decision or outcome, such as allow, warn, ask or block
    #[arg(long, value_name = "WORD")]
    decision: Option<String>,
    /// Only verdicts of this rule
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// Only this origin: production, imported, test, probe or unknown
    #[arg(long, value_name = "WORD")]
    origin: Option<String>,
    /// Only this tool call
    #[arg(long, value_name = "ID")]
    call: Option<String>,
    /// Only what is newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only what is older than this
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
    /// Leave out rotated files and archives
    #[arg(long)]
    no_archives: bool,
    /// How many to show, up to 1000
    #[arg(long, default_value_t = 20, value_name = "COUNT")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    pub limit: usize,
}

impl Filters {
    /// Refuses a source that is neither in the catalog nor in the project's data folder.
    pub fn filter(&self, project: &Project) -> anyhow::Result<Filter> {
        check_sources(&self.source, || Listing::of(&Config::load(project).data_dir))?;
        let time = |flag: &str, text: Option<String>| {
            let time = text.map(|text| parse_since(&text, &ZonedDateTime::now())).transpose();
            time.with_context(|| format!("cannot read {flag}"))
                .hint(format!("give {flag} something like 90m, 1.5h, 2d or 2026-03-04"))
        };
        let flags = self.clone();
        let (since, until) = (time("--since", flags.since)?, time("--until", flags.until)?);
        if since.zip(until).is_some_and(|(since, until)| since > until) {
            return Err(anyhow!("--since is later than --until"))
                .hint("a duration counts back from now, as in --since 2d --until 1d");
        }
        Ok(Filter {
            sources: flags.source,
            category: flags.category,
            live_only: flags.no_archives,
            kind: flags.kind,
            actor: flags.agent,
            provider: flags.client,
            model: flags.model,
            tool: flags.tool,
            decision: flags.decision,
            rule: flags.rule,
            origin: flags.origin,
            session: flags.session,
            call: flags.call,
            check: flags.check,
            file: flags.file,
            since,
            until,
            ..Filter::default()
        })
    }
}

/// A mistyped source would otherwise look like one that recorded nothing.
pub(super) fn check_sources(names: &[String], list: impl Fn() -> Listing) -> anyhow::Result<()> {
    let is_known = |name: &&String| {
        catalog::registered().any(|source| source.is_called(name))
            || list().streams.iter().any(|stream| stream.source.is_called(name))
    };
    match names.iter().find(|name| !is_known(name)) {
        Some(name) => Err(anyhow!("there is no source {name:?}"))
            .hint("`interlinked data catalog` lists them"),
        None => Ok(()),
    }
}

use std::fmt;
use std::process::ExitCode;

use interlinked_config::{Config, CustomRule, Pattern, ProtectedFile};
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;

use super::catalogue::{Catalogue, Definition, Entry};
use crate::ui::{Ui, columns};

/// Describe a rule, with examples of what it stops and what it lets pass
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The rule's id, as a refusal shows it in brackets
    id: String,
}

#[derive(Serialize)]
struct Report<'a> {
    rules: Vec<Details<'a>>,
}

#[derive(Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    entry: &'a Entry<'a>,
    exceptions: Vec<&'a str>,
    stops: Vec<&'a str>,
    passes: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    custom: Option<&'a CustomRule>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    protected_files: &'a [ProtectedFile],
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let catalogue = Catalogue::new(&config, Timestamp::now());
        let rules = catalogue.find(&self.id)?.into_iter().map(|entry| Details::new(entry, &config));
        ui.report(&Report { rules: rules.collect() })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl<'a> Details<'a> {
    fn new(entry: &'a Entry, config: &'a Config) -> Self {
        let exceptions = entry.names().flat_map(|name| config.guard.exceptions_to(name)).collect();
        let (stops, passes, custom) = match entry.definition {
            Definition::BuiltIn(rule) => (rule.stops().collect(), rule.passes().collect(), None),
            Definition::Custom(rule) => (Vec::new(), Vec::new(), Some(rule)),
            Definition::Protected => (Vec::new(), Vec::new(), None),
        };
        let protected_files = match entry.definition {
            Definition::Protected => &*config.guard.protected_files,
            _ => &[],
        };
        Self { entry, exceptions, stops, passes, custom, protected_files }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rules.iter().map(Details::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Display for Details<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Entry { id, verdict, state, source, summary, instead, aliases, .. } = self.entry;
        let mut rows =
            vec![["rule", id], ["about", summary], ["instead", instead], ["source", source]];
        let (verdict, state) = (verdict.to_string(), state.to_string());
        rows.extend([["verdict", &verdict], ["state", &state]]);
        rows.extend(self.entry.disabled_by.iter().map(|file| ["off in", file]));
        let mut conditions = self.custom.map(conditions).unwrap_or_default();
        conditions.extend(self.protected_files.iter().map(|file| ("protects", protection(file))));
        rows.extend(conditions.iter().map(|(label, text)| [label, text.as_str()]));
        rows.extend(aliases.iter().map(|alias| ["alias", alias]));
        let lists =
            [("except", &self.exceptions), ("stops", &self.stops), ("passes", &self.passes)];
        for (label, texts) in lists {
            rows.extend(texts.iter().map(|text| [label, text]));
        }
        f.write_str(&columns(rows.into_iter().filter(|[_, text]| !text.is_empty())))
    }
}

fn protection(file: &ProtectedFile) -> String {
    let operations: Vec<_> = file.operations.iter().map(|one| format!("{one:?}")).collect();
    let only = if file.only_secrets { " of a secret" } else { "" };
    format!("{} from {}{only}: {}", file.glob, operations.join(", "), file.reason)
}

fn conditions(rule: &CustomRule) -> Vec<(&'static str, String)> {
    let mut rows = vec![
        ("tools", rule.tool_match.join(", ")),
        ("keywords", rule.keywords.join(", ")),
        ("files", rule.file_extensions.join(", ")),
        ("roles", rule.applies_to_roles.join(", ")),
        ("expires", rule.expires_at.map(|end| end.to_string()).unwrap_or_default()),
    ];
    rows.extend(rule.patterns.iter().map(|pattern| {
        let Pattern { field, regex, flags, .. } = pattern;
        let mut text = format!("{field} matches /{regex}/{flags}");
        text.extend(pattern.executed_only.then_some(", in what is executed"));
        text.extend(pattern.strip_wrappers.then_some(", without wrappers"));
        text.extend(
            pattern
                .nonempty_file_group
                .iter()
                .map(|group| format!(", and <{group}> is a file with content")),
        );
        (if pattern.negate { "unless" } else { "when" }, text)
    }));
    rows
}

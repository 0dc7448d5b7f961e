//! Built-in and custom rules as one list, each with its state in this project.

use std::fmt;

use anyhow::anyhow;
use interlinked_config::{Config, CustomRule, Problem, Severity, Source, lookalikes};
use interlinked_guard::{RULES, Rule};
use interlinked_model::Verdict;
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::ui::Hint;

pub struct Catalogue<'a>(pub Vec<Entry<'a>>);

#[derive(Serialize)]
pub struct Entry<'a> {
    pub id: &'a str,
    pub verdict: Verdict,
    pub state: State,
    /// `built-in`, or the file that holds it.
    pub source: &'a str,
    pub summary: &'a str,
    pub instead: &'a str,
    /// The TypeScript tool's ids for it.
    pub aliases: Vec<String>,
    /// The files whose `disabled_rules` name it.
    pub disabled_by: Vec<String>,
    #[serde(skip)]
    pub definition: Definition<'a>,
}

#[derive(Clone, Copy)]
pub enum Definition<'a> {
    BuiltIn(&'static Rule),
    Custom(&'a CustomRule),
    /// What `protected_files` forbids.
    Protected,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    On,
    Off,
    Expired,
    Unsupported,
}

impl<'a> Catalogue<'a> {
    pub fn new(config: &'a Config, now: Timestamp) -> Self {
        let built_in = RULES.iter().copied().map(Entry::built_in);
        let custom = config.guard.custom_rules.iter().map(|rule| Entry::custom(rule, now));
        let mut entries: Vec<_> = built_in.chain([Entry::protected()]).chain(custom).collect();
        for (source, name) in names_under(config, "guard.disabled_rules") {
            for entry in
                entries.iter_mut().filter(|entry| entry.answers_to(name) && !entry.is_fixed())
            {
                entry.state = State::Off;
                entry.disabled_by.push(source.to_string());
                entry.disabled_by.dedup();
            }
        }
        Self(entries)
    }

    /// The rules that a name stands for: one of the TypeScript tool's may be several of ours.
    pub fn find(&self, name: &str) -> anyhow::Result<Vec<&Entry<'a>>> {
        let found: Vec<_> = self.0.iter().filter(|entry| entry.answers_to(name)).collect();
        if !found.is_empty() {
            return Ok(found);
        }
        let next_step = self
            .guess(name)
            .unwrap_or_else(|| "to see them all, run: interlinked rules list".into());
        Err(anyhow!("there is no rule {name}")).hint(next_step)
    }

    fn guess(&self, name: &str) -> Option<String> {
        // The TypeScript tool's ids spell out commands, so `git.reset` finds its rule there.
        let dashed = name.replace(['.', ' '], "-");
        let by_alias =
            self.0.iter().filter(|entry| entry.aliases.iter().any(|a| a.contains(&dashed)));
        let mut close: Vec<_> = by_alias.take(3).map(|entry| entry.id).collect();
        if close.is_empty() {
            close = lookalikes(name, self.0.iter().map(|entry| entry.id));
        }
        (!close.is_empty()).then(|| format!("did you mean {}?", close.join(" or ")))
    }
}

/// Every problem of the configuration, names of rules and checks that do not exist included.
pub fn problems(project: &Project, config: &Config, now: Timestamp) -> Vec<Problem> {
    let catalogue = Catalogue::new(config, now);
    let mut problems = config.check(project, now);
    for key in ["disabled_rules", "extra_exceptions"] {
        for (source, name) in names_under(config, &format!("guard.{key}")) {
            if let (Source::File(file), Err(_)) = (source, catalogue.find(name)) {
                let guess = catalogue.guess(name).map(|guess| format!(" ({guess})"));
                problems.push(Problem {
                    severity: Severity::Unknown,
                    source: project.display(&file.path(project)),
                    key: key.into(),
                    position: None,
                    message: format!(
                        "there is no rule {name}{}; it is ignored",
                        guess.unwrap_or_default()
                    ),
                });
            }
        }
    }
    problems.extend(interlinked_verify::Choice::strays(project, config));
    problems
}

/// The rules that a key lists or maps, and where.
fn names_under<'a>(config: &'a Config, id: &str) -> Vec<(Source, &'a str)> {
    let mut names = Vec::new();
    for setting in config.settings.iter().filter(|setting| setting.key.id == id) {
        let listed = setting.value.as_array().into_iter().flatten().filter_map(Value::as_str);
        let mapped = setting.value.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        names.extend(listed.chain(mapped).map(|name| (setting.source, name)));
    }
    names
}

impl<'a> Entry<'a> {
    /// Its id, and then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.id).chain(self.aliases.iter().map(String::as_str))
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn is_fixed(&self) -> bool {
        match self.definition {
            Definition::BuiltIn(rule) => rule.is_fixed(),
            Definition::Custom(_) => false,
            Definition::Protected => true,
        }
    }

    fn protected() -> Self {
        Self {
            id: "protected-file",
            verdict: Verdict::Deny,
            state: State::On,
            source: "built-in",
            summary: "Doing to a file what `protected_files` in guard-rules.json forbids",
            instead: "Leave it as it is, or ask the person to do this.",
            aliases: Vec::new(),
            disabled_by: Vec::new(),
            definition: Definition::Protected,
        }
    }

    fn built_in(rule: &'static Rule) -> Self {
        Self {
            id: rule.id,
            verdict: rule.verdict,
            state: State::On,
            source: "built-in",
            summary: rule.summary,
            instead: rule.instead,
            aliases: rule.aliases().collect(),
            disabled_by: Vec::new(),
            definition: Definition::BuiltIn(rule),
        }
    }

    fn custom(rule: &'a CustomRule, now: Timestamp) -> Self {
        let state = match rule {
            CustomRule { enabled: false, .. } => State::Off,
            CustomRule { is_supported: false, .. } => State::Unsupported,
            _ if rule.has_expired(now) => State::Expired,
            _ => State::On,
        };
        Self {
            id: &rule.id,
            verdict: rule.verdict,
            state,
            source: &rule.file,
            summary: &rule.reason,
            instead: &rule.suggestion,
            aliases: Vec::new(),
            disabled_by: Vec::new(),
            definition: Definition::Custom(rule),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::On => "on",
            Self::Off => "off",
            Self::Expired => "expired",
            Self::Unsupported => "unsupported",
        })
    }
}

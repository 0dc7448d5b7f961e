use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use interlinked_config::{Config, KEYS, Key, Mode, Problem, Setting};
use interlinked_model::text::shorten;
use interlinked_project::{Project, stand_down};
use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::commands::rules::catalogue;
use crate::ui::{Ui, columns};

/// Show the settings in force, where each comes from, and what is wrong with the rest
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Show only what differs from the defaults, and count the problems
    #[arg(long)]
    short: bool,
    /// Also show what each key means, the keys that are not set, and overridden values
    #[arg(long, conflicts_with = "short")]
    full: bool,
}

#[derive(Serialize)]
struct Report {
    root: PathBuf,
    config_dir: PathBuf,
    data_dir: PathBuf,
    /// The marker that makes the hooks stand down, if one does.
    stood_down_by: Option<String>,
    #[serde(serialize_with = "by_id")]
    settings: Vec<Row>,
    problems: Vec<Problem>,
    #[serde(skip)]
    args: Args,
}

#[derive(Serialize)]
struct Row {
    #[serde(skip)]
    key: &'static Key,
    value: Value,
    /// Files and variables, or `default`; none when the key has no value.
    sources: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    overridden: Vec<Overridden>,
}

#[derive(Serialize)]
struct Overridden {
    value: Value,
    source: String,
}

const DEFAULT: &str = "default";

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (config, now) = (Config::load(project), Timestamp::now());
        ui.report(&Report {
            root: project.root.clone(),
            config_dir: project.config_dir.clone(),
            stood_down_by: stand_down::active(project, now).map(|(path, _)| project.display(&path)),
            settings: KEYS.iter().map(|key| Row::new(key, &config)).collect(),
            problems: [
                catalogue::problems(project, &config, now),
                interlinked_doctor::unusable_settings(project, &config),
            ]
            .concat(),
            data_dir: config.data_dir,
            args: self,
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Row {
    fn new(key: &'static Key, config: &Config) -> Self {
        let mut layers: Vec<_> = config.settings.iter().filter(|s| s.key.id == key.id).collect();
        if key.id == "guard.mode" {
            layers = Mode::choices(&config.settings).map(|(_, setting)| setting).collect();
        }
        let losers = if key.accumulates() { 0 } else { layers.len().saturating_sub(1) };
        let (losers, winners) = layers.split_at(losers);
        let value = winners.iter().map(|setting| key.mask(&setting.value)).reduce(merge);
        let mut sources: Vec<_> =
            winners.iter().map(|setting| setting.source.to_string()).collect();
        let value = value.or_else(|| key.default().inspect(|_| sources.push(DEFAULT.into())));
        let overridden = |setting: &&Setting| Overridden {
            value: key.mask(&setting.value),
            source: setting.source.to_string(),
        };
        let overridden = losers.iter().rev().map(overridden).collect();
        Self { key, value: value.unwrap_or_default(), sources, overridden }
    }
}

/// Lists add up, also within a map.
fn merge(weaker: Value, stronger: Value) -> Value {
    match (weaker, stronger) {
        (Value::Array(weaker), Value::Array(stronger)) => [weaker, stronger].concat().into(),
        (Value::Object(mut merged), Value::Object(stronger)) => {
            for (name, value) in stronger {
                let slot = merged.entry(name).or_insert(Value::Null);
                *slot = if slot.is_array() { merge(slot.take(), value) } else { value };
            }
            merged.into()
        }
        (_, stronger) => stronger,
    }
}

fn by_id<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(rows.iter().map(|row| (row.key.id, row)))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Args { short, full } = self.args;
        if let Some(marker) = &self.stood_down_by {
            writeln!(f, "The hooks stand down, because of {marker}.")?;
        }
        if !short {
            let folders =
                [("project", &self.root), ("config", &self.config_dir), ("data", &self.data_dir)];
            writeln!(
                f,
                "{}",
                columns(folders.map(|(name, path)| [name.into(), path.display().to_string()]))
            )?;
        }
        let is_shown =
            |row: &&Row| full || !(row.sources.is_empty() || short && row.sources == [DEFAULT]);
        let mut lines = Vec::new();
        for row in self.settings.iter().filter(is_shown) {
            let value =
                shorten(&brief(&row.value), if full { usize::MAX } else { 100 }).into_owned();
            lines.push([row.key.id.into(), row.sources.join(", "), value]);
            if full {
                lines.extend(row.overridden.iter().map(|Overridden { value, source }| {
                    [String::new(), source.clone(), format!("{} (overridden)", brief(value))]
                }));
                lines.push([String::new(), String::new(), format!("# {}", row.key.about)]);
            }
        }
        match lines.is_empty() {
            true => writeln!(f, "Everything is at its default.")?,
            false => f.write_str(&columns(lines))?,
        }
        match self.problems.len() {
            0 => Ok(()),
            count if short => {
                writeln!(f, "Problems: {count}. To see them, run: interlinked context")
            }
            _ => {
                writeln!(f, "\nProblems:")?;
                self.problems.iter().try_for_each(|problem| writeln!(f, "  {problem}"))
            }
        }
    }
}

/// A value on one line. An entry of a list goes by its name.
pub fn brief(value: &Value) -> String {
    let entry = |item: &Value| {
        brief(["id", "glob", "name"].iter().find_map(|name| item.get(name)).unwrap_or(item))
    };
    match value {
        Value::Null => "(not set)".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "(none)".into(),
        Value::Array(items) => items.iter().map(entry).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

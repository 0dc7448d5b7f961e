//! The values that several commands' flags take.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use interlinked_clients::{CLIENTS, Client, Scope};
use interlinked_config::Mode;
use interlinked_project::Project;
use interlinked_reader::parse_since;
use interlinked_store::MAX_PAGE;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::ui::Hint;

/// The moment that a `--since` flag names.
pub fn since(flag: Option<&str>) -> anyhow::Result<Option<Timestamp>> {
    let since = flag.map(|text| parse_since(text, &ZonedDateTime::now())).transpose();
    since.hint("give --since something like 90m, 1.5h, 2d or 2026-03-04")
}

pub fn client_parser() -> impl TypedValueParser<Value = &'static Client> {
    let names = CLIENTS.iter().map(|client| PossibleValue::new(client.short_name).alias(client.id));
    PossibleValuesParser::new(names).try_map(|name| Client::named(&name).ok_or("unknown client"))
}

pub fn modes() -> impl TypedValueParser<Value = Mode> {
    let named = |name: String| Mode::ALL.into_iter().find(|m| m.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Mode::ALL.map(Mode::name))
        .try_map(move |name| named(name).ok_or("no such mode"))
}

pub fn scope_parser() -> impl TypedValueParser<Value = Scope> {
    let scopes = [
        PossibleValue::new("local").help("You, in this project"),
        PossibleValue::new("project").help("Everyone who checks the project out"),
        PossibleValue::new("user").help("You, in every project"),
    ];
    PossibleValuesParser::new(scopes).try_map(|name| serde_json::from_value(name.into()))
}

/// A parser that lists an enum's words in the help.
pub fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = String> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}

pub fn page_size() -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new().range(1..=i64::from(MAX_PAGE))
}

/// The project of `folder`, for the flags that name one.
pub fn project_at(folder: Option<&Path>, current: &Project) -> anyhow::Result<Project> {
    match folder {
        Some(folder) if folder.is_dir() => Ok(Project::discover(folder, current.env.clone())),
        Some(folder) => Err(anyhow!("there is no folder {}", folder.display()))
            .hint("name a folder in your repository"),
        None => Ok(current.clone()),
    }
}

pub fn existing_file(path: &Path) -> anyhow::Result<&Path> {
    let found = path.is_file().then_some(path);
    found
        .ok_or_else(|| anyhow!("there is no file {}", path.display()))
        .hint("name a file of JSON lines")
}

/// `given`, which is from the current folder, as a path from the project's root.
pub fn inside(project: &Project, given: Option<&Path>) -> anyhow::Result<PathBuf> {
    let Some(given) = given else { return Ok(PathBuf::new()) };
    let path = given.canonicalize().with_context(|| format!("cannot find {}", given.display()));
    let path = path.hint("name a file or folder in the project")?;
    let inside = path.strip_prefix(&project.root).map(Path::to_owned).ok();
    let outside = || format!("{} is outside {}", given.display(), project.root.display());
    inside.with_context(outside).hint("name another project with -C")
}

/// A duration such as `90s` or `10m`. A bare number counts seconds.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    duration(text, 1.0)
}

/// As [`seconds`], for the flags whose bare number counts milliseconds.
pub fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    duration(text, 0.001)
}

/// How often to look again.
pub fn interval(text: &str) -> Result<Duration, &'static str> {
    let range = Duration::from_millis(100)..=Duration::from_secs(3600);
    let interval = seconds(text).ok().filter(|interval| range.contains(interval));
    interval.ok_or("give a duration of at least 0.1s and at most 1h")
}

fn duration(text: &str, bare_unit: f64) -> Result<Duration, &'static str> {
    let duration = match text.parse::<f64>() {
        Ok(count) => Duration::try_from_secs_f64(count * bare_unit).ok(),
        Err(_) => text.parse::<SignedDuration>().ok().and_then(|it| it.try_into().ok()),
    };
    // A deadline that is further off could overflow the clock.
    let longest = Duration::from_secs(u32::MAX.into());
    let duration = duration.map(|it| it.min(longest));
    duration.ok_or("give a duration such as 500ms, 90s, 10m or 1h")
}

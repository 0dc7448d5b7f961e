//! Finds the owned handlers in a settings document, and compares them with what should be there.

use std::path::Path;

use interlinked_clients::bridge::{self, Reading};
use interlinked_model::text::shell_quote;
use interlinked_project::json;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::ownership::{Owner, owner};
use crate::places::Groups;
use crate::{Error, stage, toml};

/// An owned handler, at `<under>.<event>[group].hooks[position]`, or at `<under>.<event>[group]`.
#[derive(Debug)]
pub struct Found {
    pub under: Option<String>,
    pub event: String,
    pub group: usize,
    pub position: usize,
    /// Whether it stands in the event's list itself.
    pub is_bare: bool,
    pub owner: Owner,
    pub handler: Value,
    pub matcher: Option<Value>,
    /// Whether the group also holds someone else's handler.
    pub is_shared: bool,
}

/// The kinds of settings file, told apart by their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Toml,
    Bridge,
}

impl Syntax {
    pub fn of(path: &Path) -> Self {
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("toml") => Self::Toml,
            Some("js" | "ts") => Self::Bridge,
            _ => Self::Json,
        }
    }
}

impl Found {
    /// Whether its group fires for every tool.
    pub fn matches_all(&self) -> bool {
        self.matcher.as_ref().is_none_or(|matcher| matcher == "" || matcher == "*")
    }

    pub fn is_current(&self, element: &Value) -> bool {
        self.matches_all()
            && self.is_bare == is_bare(element)
            && self.handler == handlers(element)[0]
    }

    pub fn is_at(&self, under: Option<&str>, event: &str) -> bool {
        self.under.as_deref() == under && self.event == event
    }
}

/// How one event's entries differ from what we would write.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "detail", rename_all = "lowercase")]
pub enum Fault {
    Missing(String),
    Drifted(String),
    Duplicated(String),
    /// An entry for an event that we do not subscribe to, or where the client does not look.
    Obsolete(String),
    /// The whole file, and why.
    Unreadable(String),
}

impl Fault {
    fn parts(&self) -> (&'static str, &str) {
        match self {
            Self::Missing(event) => ("missing", event),
            Self::Drifted(event) => ("drifted", event),
            Self::Duplicated(event) => ("duplicated", event),
            Self::Obsolete(event) => ("obsolete", event),
            Self::Unreadable(cause) => ("unreadable", cause),
        }
    }

    /// A line such as "missing: Stop, SessionEnd; drifted: PreToolUse".
    pub fn summary(faults: &[Self]) -> String {
        let mut parts: Vec<_> = faults.iter().map(Self::parts).collect();
        parts.sort_by_key(|(kind, _)| *kind);
        let kinds = parts.chunk_by(|a, b| a.0 == b.0).map(|same| {
            let details: Vec<_> = same.iter().map(|(_, detail)| *detail).collect();
            format!("{}: {}", same[0].0, details.join(", "))
        });
        kinds.collect::<Vec<_>>().join("; ")
    }
}

/// In document order, from the top level and from each object in it.
pub fn owned(settings: &Value) -> Vec<Found> {
    let mut found = Vec::new();
    for (name, member) in settings.as_object().into_iter().flatten() {
        find_in(None, name, member, &mut found);
        for (event, list) in member.as_object().into_iter().flatten() {
            find_in(Some(name), event, list, &mut found);
        }
    }
    found
}

fn find_in(under: Option<&String>, event: &str, list: &Value, found: &mut Vec<Found>) {
    for (index, element) in elements(list).iter().enumerate() {
        let owners: Vec<_> = handlers(element).iter().map(handler_owner).collect();
        found.extend(owners.iter().enumerate().filter_map(|(position, owner)| {
            Some(Found {
                owner: (*owner)?,
                under: under.cloned(),
                event: event.into(),
                group: index,
                position,
                is_bare: is_bare(element),
                handler: handlers(element)[position].clone(),
                matcher: element.get("matcher").cloned(),
                is_shared: owners.contains(&None),
            })
        }));
    }
}

pub fn owned_in(path: &Path) -> Result<Vec<Found>, Error> {
    Ok(owned(&read(path)?))
}

fn read(path: &Path) -> Result<Value, Error> {
    parse(path, &stage::read(path)?.unwrap_or_default())
}

/// Any kind of settings file, as JSON.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Value, Error> {
    match Syntax::of(path) {
        Syntax::Json => Ok(json::parse(path, bytes)?.unwrap_or_default()),
        Syntax::Toml => toml::read(path, bytes),
        Syntax::Bridge => match bridge::read(bytes) {
            Reading::Intact(handlers) => {
                let lists = handlers.into_iter().map(|(event, handler)| (event, json!([handler])));
                Ok(json!({ "hooks": lists.collect::<Map<_, _>>() }))
            }
            Reading::Edited => Err(Error::EditedBridge(path.to_owned())),
            Reading::Foreign => Ok(Value::Null),
        },
    }
}

pub fn has_hooks(path: &Path) -> bool {
    let settings = read(path).unwrap_or_default();
    settings["hooks"].as_object().into_iter().flatten().any(|(_, list)| !elements(list).is_empty())
}

/// The events whose lists are not made of our entries alone.
pub fn foreign_events(path: &Path, under: Option<&str>) -> Vec<String> {
    let settings = read(path).unwrap_or_default();
    let events = under.map_or(&settings, |name| &settings[name]).as_object().into_iter().flatten();
    let is_ours = |list: &[Value]| {
        !list.is_empty() && list.iter().flat_map(handlers).all(|h| handler_owner(h).is_some())
    };
    events.filter(|(_, list)| !is_ours(elements(list))).map(|(event, _)| event.clone()).collect()
}

/// The structural check: each of `wanted` is there exactly once, and nothing else of ours is.
pub fn faults(found: &[Found], wanted: &Groups) -> Vec<Fault> {
    let of_wanted = wanted.entries.iter().filter_map(|(event, element)| {
        let here: Vec<_> = found.iter().filter(|found| found.is_at(wanted.under, event)).collect();
        let fault = match here[..] {
            [only] if only.is_current(element) => return None,
            [_] => Fault::Drifted,
            [] => Fault::Missing,
            _ => Fault::Duplicated,
        };
        Some(fault((*event).into()))
    });
    let is_wanted = |f: &Found| wanted.entries.iter().any(|(e, _)| f.is_at(wanted.under, e));
    let obsolete = found.iter().filter(|found| !is_wanted(found));
    of_wanted.chain(obsolete.map(|found| Fault::Obsolete(found.event.clone()))).collect()
}

/// Whether an element of an event's list is a handler, and not a group of them.
pub fn is_bare(element: &Value) -> bool {
    element.get("hooks").is_none()
}

pub fn handlers(element: &Value) -> &[Value] {
    element.get("hooks").map_or(std::slice::from_ref(element), elements)
}

pub fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn command(handler: &Value) -> Option<&str> {
    handler["bash"].as_str().or(handler["command"].as_str())
}

/// With `args`, Claude Code takes `command` as a program and not as a line of shell.
fn handler_owner(handler: &Value) -> Option<Owner> {
    let command = command(handler)?;
    let Some(arguments) = handler["args"].as_array() else { return owner(command) };
    let words = [command].into_iter().chain(arguments.iter().filter_map(Value::as_str));
    owner(&words.map(shell_quote).collect::<Vec<_>>().join(" ")).or_else(|| owner(command))
}

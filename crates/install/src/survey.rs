//! Finds the owned handlers in a settings document, and compares them with what should be there.

use std::path::Path;

use interlinked_model::text::shell_quote;
use interlinked_project::json;
use serde::Serialize;
use serde_json::Value;

use crate::ownership::{Owner, owner};
use crate::places::Groups;

/// An owned handler, at `hooks.<event>[group].hooks[position]`.
#[derive(Debug)]
pub struct Found {
    pub event: String,
    pub group: usize,
    pub position: usize,
    pub owner: Owner,
    pub handler: Value,
    pub matcher: Option<Value>,
    /// Whether the group also holds someone else's handler.
    pub is_shared: bool,
}

impl Found {
    /// Whether its group fires for every tool.
    pub fn matches_all(&self) -> bool {
        self.matcher.as_ref().is_none_or(|matcher| matcher == "" || matcher == "*")
    }

    pub fn is_current(&self, group: &Value) -> bool {
        self.matches_all() && self.handler == group["hooks"][0]
    }
}

/// How one event's entries differ from what we would write.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "detail", rename_all = "lowercase")]
pub enum Fault {
    Missing(String),
    Drifted(String),
    Duplicated(String),
    /// An entry for an event that we do not subscribe to.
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

/// In document order.
pub fn owned(settings: &Value) -> Vec<Found> {
    let mut found = Vec::new();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        for (index, group) in elements(groups).iter().enumerate() {
            let handlers = elements(&group["hooks"]);
            let owners: Vec<_> = handlers.iter().map(handler_owner).collect();
            found.extend(owners.iter().enumerate().filter_map(|(position, owner)| {
                Some(Found {
                    owner: (*owner)?,
                    event: event.clone(),
                    group: index,
                    position,
                    handler: handlers[position].clone(),
                    matcher: group.get("matcher").cloned(),
                    is_shared: owners.contains(&None),
                })
            }));
        }
    }
    found
}

pub fn owned_in(path: &Path) -> Result<Vec<Found>, json::Error> {
    Ok(json::read(path)?.as_ref().map(owned).unwrap_or_default())
}

/// The structural check: each of `wanted` is there exactly once, and nothing else of ours is.
pub fn faults(found: &[Found], wanted: &Groups) -> Vec<Fault> {
    let of_wanted = wanted.iter().filter_map(|(event, group)| {
        let here: Vec<_> = found.iter().filter(|found| found.event == *event).collect();
        let fault = match here[..] {
            [only] if only.is_current(group) => return None,
            [_] => Fault::Drifted,
            [] => Fault::Missing,
            _ => Fault::Duplicated,
        };
        Some(fault((*event).into()))
    });
    let obsolete = found.iter().filter(|f| wanted.iter().all(|(event, _)| f.event != *event));
    of_wanted.chain(obsolete.map(|found| Fault::Obsolete(found.event.clone()))).collect()
}

pub fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// With `args`, Claude Code takes `command` as a program and not as a line of shell.
fn handler_owner(handler: &Value) -> Option<Owner> {
    let command = handler["command"].as_str()?;
    let Some(arguments) = handler["args"].as_array() else { return owner(command) };
    let words = [command].into_iter().chain(arguments.iter().filter_map(Value::as_str));
    owner(&words.map(shell_quote).collect::<Vec<_>>().join(" ")).or_else(|| owner(command))
}

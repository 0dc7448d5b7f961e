//! Conditions and sums over any field of a row, for `interlinked query`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use interlinked_evidence::Row;
use serde::Serialize;
use serde_json::Value;

/// A name for some of a source's rows.
#[derive(Debug, Serialize)]
pub struct Preset {
    pub name: &'static str,
    pub source: &'static str,
    /// Empty for all rows.
    pub condition: &'static str,
    /// What is shown of each, with spaces between.
    pub fields: &'static str,
    pub about: &'static str,
}

const fn preset([name, source, condition, fields, about]: [&'static str; 5]) -> Preset {
    Preset { name, source, condition, fields, about }
}

#[rustfmt::skip]
pub const PRESETS: &[Preset] = &[
    preset(["activity", "activity", "", "agent type tool summary", "everything that the hooks recorded"]),
    preset(["blocks", "activity", "type=guard_block", "tool guard_rule_id summary", "calls that were stopped"]),
    preset(["guards", "activity", "type~=guard_", "type tool guard_rule_id summary", "all verdicts"]),
    preset(["messages", "timeline", "category=agent_message", "text", "what agents said"]),
    preset(["thinking", "timeline", "category=agent_thinking", "text", "their reasoning"]),
    preset(["agents", "collection", "kind=agent_event", "agent_name action", "subagents' starts and ends"]),
    preset(["events", "collection", "kind=tool_event", "phase provider provider_tool", "tool events"]),
    preset(["checks", "check-results", "", "tool decision checks.id", "the checks of each edit"]),
    preset(["costs", "costs", "", "session_id model output_tokens", "tokens of each message"]),
    preset(["recurrences", "recurrences", "", "kind check_id file", "mistakes caught or missed"]),
    preset(["reservations", "reservation-events", "", "action file agent_name", "leases of files"]),
    preset(["suggestions", "suggestion-telemetry", "", "check file score shown", "scored advice"]),
    preset(["tests", "tests", "", "kind outcome command", "runs of tests and builds"]),
];

/// The longer spelling of each comes first.
const OPERATORS: [&str; 7] = ["!=", "~=", ">=", "<=", "=", ">", "<"];

/// Such as `tool=Bash`, `checks.id!=tsc`, `summary~=npm` or `duration_ms>500`.
#[derive(Debug, Clone)]
pub struct Condition {
    path: String,
    operator: &'static str,
    wanted: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BadCondition {
    #[error("expected a field, one of = != ~= > >= < <=, and a value, as in tool=Bash")]
    Shape,
    #[error("{0} compares numbers")]
    NotNumber(&'static str),
}

impl FromStr for Condition {
    type Err = BadCondition;

    fn from_str(text: &str) -> Result<Self, BadCondition> {
        let found = OPERATORS.iter().filter_map(|&operator| Some((text.find(operator)?, operator)));
        let (at, operator) = found.min_by_key(|(at, _)| *at).ok_or(BadCondition::Shape)?;
        let (path, wanted) = (text[..at].trim(), text[at + operator.len()..].trim());
        if path.is_empty() {
            return Err(BadCondition::Shape);
        }
        if operator.starts_with(['<', '>']) && wanted.parse::<f64>().is_err() {
            return Err(BadCondition::NotNumber(operator));
        }
        Ok(Self { path: path.into(), operator, wanted: wanted.into() })
    }
}

impl Condition {
    /// Of a list, one member is enough; `!=` wants none to be equal.
    pub fn holds(&self, row: &Row) -> bool {
        let any = values(row, &self.path).into_iter().any(|value| self.matches(&text(value)));
        any != (self.operator == "!=")
    }

    fn matches(&self, found: &str) -> bool {
        let order = || found.parse::<f64>().ok()?.partial_cmp(&self.wanted.parse().ok()?);
        match self.operator {
            "~=" => found.to_lowercase().contains(&self.wanted.to_lowercase()),
            ">" => order().is_some_and(Ordering::is_gt),
            ">=" => order().is_some_and(Ordering::is_ge),
            "<" => order().is_some_and(Ordering::is_lt),
            "<=" => order().is_some_and(Ordering::is_le),
            _ => found == self.wanted,
        }
    }
}

/// What a row has at a dotted path, which leads through every member of a list.
pub fn values<'a>(row: &'a Row, path: &str) -> Vec<&'a Value> {
    let members = |value: &'a Value| match value {
        Value::Array(items) => items.as_slice(),
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    };
    let mut keys = path.split('.').map(|key| key.trim_end_matches("[]"));
    let first = keys.next().and_then(|key| row.get(key)).map(members).unwrap_or_default();
    keys.fold(first.iter().collect(), |found: Vec<_>, key| {
        found.into_iter().filter_map(|value| value.get(key)).flat_map(members).collect()
    })
}

/// A string as it is, and anything else as JSON.
pub fn text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::from)
}

/// Rows counted by the value of one field.
pub struct Groups<'a> {
    by: &'a str,
    sum: Option<&'a str>,
    groups: BTreeMap<Option<String>, Group>,
}

#[derive(Debug, Default, Serialize)]
pub struct Group {
    /// `None` for the rows that lack the field.
    pub key: Option<String>,
    pub count: usize,
    /// `None` while no row has had a number to add.
    pub sum: Option<f64>,
}

impl<'a> Groups<'a> {
    pub fn new(by: &'a str, sum: Option<&'a str>) -> Self {
        Self { by, sum, groups: BTreeMap::new() }
    }

    pub fn add(&mut self, row: &Row) {
        let keys = values(row, self.by).into_iter().map(|key| Some(text(key).into_owned()));
        let mut keys: BTreeSet<_> = keys.collect();
        if keys.is_empty() {
            keys.insert(None);
        }
        let numbers = self.sum.into_iter().flat_map(|path| values(row, path));
        let amount = numbers.filter_map(Value::as_f64).reduce(|a, b| a + b);
        for key in keys {
            let group = self.groups.entry(key.clone()).or_insert(Group { key, ..Group::default() });
            group.count += 1;
            group.sum = [group.sum, amount].into_iter().flatten().reduce(|a, b| a + b);
        }
    }

    /// The largest first.
    pub fn finish(self) -> Vec<Group> {
        let mut groups: Vec<_> = self.groups.into_values().collect();
        let by_sum = |a: &Group, b: &Group| b.sum.partial_cmp(&a.sum).unwrap_or(Ordering::Equal);
        groups.sort_by(|a, b| by_sum(a, b).then(b.count.cmp(&a.count)));
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_lead_through_lists() {
        let row = r#"{"cmd": "A=b>c", "ms": 9, "ok": true, "checks": [{"id": "x"}, {"id": "y"}]}"#;
        let row: Row = serde_json::from_str(row).unwrap();
        let holds = |text: &str| text.parse::<Condition>().unwrap().holds(&row);
        for text in
            "cmd=A=b>c cmd~=a=B ms>=9 ms<10 ok=true checks.id=y checks[].id!=z no!=1".split(' ')
        {
            assert!(holds(text), "{text}");
        }
        for text in "cmd=a=b>c ms>9 cmd>0 checks.id!=x no=1 no~= ms.deep=9".split(' ') {
            assert!(!holds(text), "{text}");
        }
        for text in ["tool", "=x", "ms>soon", ""] {
            assert!(text.parse::<Condition>().is_err(), "{text}");
        }
    }
}

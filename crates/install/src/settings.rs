//! Edits the hook entries of a settings file and keeps every other byte.

use std::path::Path;

use interlinked_project::json::{self, Document, member};
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp};
use serde_json::{Value, json};

use crate::Error;
use crate::places::Groups;
use crate::survey::{self, Found};

/// Whether a client's approval of the group at this event and index would be lost if it moved.
pub type IsPinned<'a> = &'a dyn Fn(&str, usize) -> bool;

/// `bytes` with exactly `wanted` as its owned entries. An existing entry is replaced where it
/// stands and a new one is appended, so that other people's groups keep their positions.
pub fn reconcile(
    path: &Path,
    bytes: &[u8],
    wanted: &Groups,
    is_pinned: IsPinned,
) -> Result<Vec<u8>, Error> {
    let found = json::parse(path, bytes)?.as_ref().map(survey::owned).unwrap_or_default();
    if survey::faults(&found, wanted).is_empty() {
        return Ok(bytes.to_vec());
    }
    let document = Document::parse(path, bytes)?;
    let misshapen = |place: String, expected| Error::Shape { path: path.into(), place, expected };
    let top = document.root.object_value_or_create();
    let top = top.ok_or_else(|| misshapen("its content".into(), "an object"))?;
    let hooks = member_or(&top, "hooks", json!({}));
    let events = hooks.object_value().ok_or_else(|| misshapen("`hooks`".into(), "an object"))?;

    let mut names: Vec<_> = wanted.iter().map(|(event, _)| *event).collect();
    for found in &found {
        if !names.contains(&found.event.as_str()) {
            names.push(&found.event);
        }
    }
    for event in names {
        let member = member_or(&events, event, json!([]));
        let groups = member.array_value();
        let groups = groups.ok_or_else(|| misshapen(format!("`hooks.{event}`"), "a list"))?;
        let ours: Vec<_> = found.iter().filter(|found| found.event == event).collect();
        let group = wanted.iter().find(|(name, _)| *name == event).map(|(_, group)| group);
        reconcile_event(&groups, &ours, group, |index| is_pinned(event, index));
        if groups.elements().is_empty() && !has_comment(&groups.into()) {
            member.remove();
        }
    }
    if events.properties().is_empty() && !has_comment(&events.into()) {
        hooks.remove();
    }
    Ok(document.to_string().into_bytes())
}

/// Whether nothing but punctuation is left, as in `{}`.
pub fn is_bare(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_whitespace() || b"{}".contains(byte))
}

fn reconcile_event(
    groups: &CstArray,
    ours: &[&Found],
    wanted: Option<&Value>,
    is_pinned: impl Fn(usize) -> bool,
) {
    let current = wanted.and_then(|group| ours.iter().position(|found| found.is_current(group)));
    let usable = || ours.iter().position(|found| !found.is_shared || found.matches_all());
    let kept = wanted.and(current.or_else(usable));
    let nodes = groups.elements();
    let is_foreign = |index: usize| ours.iter().all(|f| f.group != index || f.is_shared);

    // From the end, so that positions stay valid.
    for (at, found) in ours.iter().enumerate().rev() {
        let Some(group) = nodes[found.group].as_object() else { continue };
        let Some(handlers) = member(&group, "hooks").and_then(|m| m.array_value()) else {
            continue;
        };
        let handler = handlers.elements().swap_remove(found.position);
        match wanted.filter(|_| kept == Some(at)) {
            Some(_) if current.is_some() => {}
            Some(wanted) => {
                handler.as_object().and_then(|old| old.replace_with(input(&wanted["hooks"][0])));
                if let Some(matcher) = member(&group, "matcher").filter(|_| !found.is_shared) {
                    matcher.remove();
                }
            }
            None => {
                handler.remove();
                let mut later = found.group + 1..nodes.len();
                let holds_place = later.any(|index| is_foreign(index) && is_pinned(index));
                if handlers.elements().is_empty() && !holds_place {
                    group.remove();
                }
            }
        }
    }
    if let Some(wanted) = wanted.filter(|_| kept.is_none()) {
        let is_place_holder = |group: &CstNode| {
            group.to_serde_value() == Some(json!({ "hooks": [] })) && !has_comment(group)
        };
        match groups.elements().into_iter().find(is_place_holder).and_then(|g| g.as_object()) {
            Some(empty) => drop(empty.replace_with(input(wanted))),
            None => drop(groups.append(input(wanted))),
        }
    }
}

/// The member, given the value `empty` if it is absent or null.
fn member_or(object: &CstObject, name: &str, empty: Value) -> CstObjectProp {
    let Some(member) = member(object, name) else { return object.append(name, input(&empty)) };
    if member.value().is_some_and(|value| value.as_null_keyword().is_some()) {
        member.set_value(input(&empty));
    }
    member
}

pub fn has_comment(node: &CstNode) -> bool {
    any_node(node, &CstNode::is_comment)
}

pub fn any_node(node: &CstNode, test: &dyn Fn(&CstNode) -> bool) -> bool {
    test(node) || node.children().iter().any(|child| any_node(child, test))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(list) => CstInputValue::Array(list.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(k, v)| (k.clone(), input(v))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEW: &str = "/new/interlinked-hook --runner codex --event Stop";

    /// Groups are written as `matcher:a+b`, where `new` and `old` are ours.
    fn document(groups: &str) -> Value {
        let group = |text: &str| {
            let (matcher, names) = text.split_once(':').map_or((None, text), |(m, n)| (Some(m), n));
            let handlers = names.split('+').filter(|name| *name != "-").map(|name| match name {
                "new" | "old" => json!({ "command": NEW.replace("new", name) }),
                _ => json!({ "command": name }),
            });
            let mut group = json!({ "hooks": handlers.collect::<Vec<_>>() });
            if let Some(matcher) = matcher {
                group["matcher"] = matcher.into();
            }
            group
        };
        match groups {
            "" => json!({}),
            _ => json!({ "hooks": { "Stop": groups.split(' ').map(group).collect::<Vec<_>>() } }),
        }
    }

    #[track_caller]
    fn check(before: &str, installs: bool, pinned: bool, after: &str) {
        let wanted = installs.then(|| ("Stop", json!({ "hooks": [{ "command": NEW }] })));
        let (path, bytes) = (Path::new("hooks.json"), document(before).to_string());
        let edited = reconcile(path, bytes.as_bytes(), &Vec::from_iter(wanted), &|_, _| pinned);
        let edited: Value = serde_json::from_slice(&edited.unwrap()).unwrap();
        assert_eq!(edited, document(after), "from {before}");
    }

    #[test]
    fn installs_without_moving_anyone_else() {
        for (before, after) in [
            ("", "new"),
            ("a b", "a b new"),
            ("a old b", "a new b"),
            ("Bash:old a", "new a"),
            ("*:a+old+b", "*:a+new+b"),
            ("Bash:a+old b", "Bash:a b new"),
            ("old+old a old", "new a"),
            ("a old new", "a new"),
        ] {
            check(before, true, true, after);
        }
    }

    #[test]
    fn removes_only_ours() {
        for (before, after) in [("old new", ""), ("a new b", "a b"), ("a+new", "a"), ("a", "a")] {
            check(before, false, false, after);
        }
    }

    #[test]
    fn an_empty_group_holds_the_place_of_approved_ones_after_it() {
        check("a new b new", false, true, "a - b");
        check("new old b", true, true, "new - b");
        check("a - b", true, true, "a new b");
    }
}

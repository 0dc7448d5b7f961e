//! Edits the hook entries of a settings file and keeps every other byte.

use std::path::Path;

use interlinked_project::json::{Document, input, member};
use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstObjectProp};
use serde_json::{Value, json};

use crate::places::Groups;
use crate::survey::{self, Found, Syntax};
use crate::{Error, toml};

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
    let settings = survey::parse(path, bytes)?;
    let found = survey::owned(&settings);
    let lacks_version = wanted.is_versioned && settings["version"].is_null();
    if survey::faults(&found, wanted).is_empty() && !lacks_version {
        return Ok(bytes.to_vec());
    }
    if Syntax::of(path) == Syntax::Toml {
        return toml::reconcile(path, bytes, wanted);
    }
    let document = Document::parse(path, bytes)?;
    let misshapen = |place: String, expected| Error::Shape { path: path.into(), place, expected };
    let top = document.root.object_value_or_create();
    let top = top.ok_or_else(|| misshapen("its content".into(), "an object"))?;
    if lacks_version {
        member_or(&top, "version", json!(1));
    }

    let mut lists: Vec<_> =
        wanted.entries.iter().map(|(event, _)| (wanted.under, *event)).collect();
    for list in found.iter().map(|found| (found.under.as_deref(), found.event.as_str())) {
        if !lists.contains(&list) {
            lists.push(list);
        }
    }
    for (under, event) in lists {
        let holder = under.map(|name| member_or(&top, name, json!({})));
        let events = holder.as_ref().map_or(Some(top.clone()), CstObjectProp::object_value);
        let name = under.unwrap_or_default();
        let events = events.ok_or_else(|| misshapen(format!("`{name}`"), "an object"))?;
        let list = member_or(&events, event, json!([]));
        let place = || under.map_or(format!("`{event}`"), |name| format!("`{name}.{event}`"));
        let groups = list.array_value().ok_or_else(|| misshapen(place(), "a list"))?;

        let ours: Vec<_> = found.iter().filter(|found| found.is_at(under, event)).collect();
        let entry = wanted.entries.iter().find(|(name, _)| (wanted.under, *name) == (under, event));
        reconcile_event(&groups, &ours, entry.map(|(_, it)| it), |index| is_pinned(event, index));
        if groups.elements().is_empty() && !has_comment(&groups.into()) {
            list.remove();
        }
        // A client that wants `version` wants `hooks` beside it.
        let is_spent = events.properties().is_empty() && member(&top, "version").is_none();
        if let Some(holder) = holder.filter(|_| is_spent && !has_comment(&events.into())) {
            holder.remove();
        }
    }
    Ok(document.to_string().into_bytes())
}

/// Whether nothing is left but the frame that we gave a new file.
pub fn is_bare(bytes: &[u8]) -> bool {
    let is_text = |byte: &u8| !byte.is_ascii_whitespace() && !b"{}".contains(byte);
    let text: Vec<_> = bytes.iter().copied().filter(is_text).collect();
    text.is_empty() || text == br#""version":1,"hooks":"#
}

fn reconcile_event(
    groups: &CstArray,
    ours: &[&Found],
    wanted: Option<&Value>,
    is_pinned: impl Fn(usize) -> bool,
) {
    let current = wanted.and_then(|group| ours.iter().position(|found| found.is_current(group)));
    let is_usable = |found: &&Found| {
        let is_alike = wanted.is_some_and(|wanted| survey::is_bare(wanted) == found.is_bare);
        is_alike && (!found.is_shared || found.matches_all())
    };
    let usable = || ours.iter().position(is_usable);
    let kept = wanted.and(current.or_else(usable));
    let nodes = groups.elements();
    let is_foreign = |index: usize| ours.iter().all(|f| f.group != index || f.is_shared);

    // From the end, so that positions stay valid.
    for (at, found) in ours.iter().enumerate().rev() {
        let Some(group) = nodes[found.group].as_object() else { continue };
        if found.is_bare {
            match wanted.filter(|_| kept == Some(at)) {
                Some(_) if current.is_some() => {}
                Some(wanted) => drop(group.replace_with(input(wanted))),
                None => group.remove(),
            }
            continue;
        }
        let Some(handlers) = member(&group, "hooks").and_then(|m| m.array_value()) else {
            continue;
        };
        let handler = handlers.elements().swap_remove(found.position);
        match wanted.filter(|_| kept == Some(at)) {
            Some(_) if current.is_some() => {}
            Some(wanted) => {
                handler.as_object().and_then(|old| old.replace_with(input(&wanted["hooks"][0])));
                if let Some(matcher) = member(&group, "matcher").filter(|_| !found.is_shared) {
                    match wanted.get("matcher") {
                        Some(all) => matcher.set_value(input(all)),
                        None => matcher.remove(),
                    }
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
    node.is_comment() || node.children().iter().any(has_comment)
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
        let entries = Vec::from_iter(wanted);
        let wanted = Groups { under: Some("hooks"), is_versioned: false, entries };
        let edited = reconcile(path, bytes.as_bytes(), &wanted, &|_, _| pinned);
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

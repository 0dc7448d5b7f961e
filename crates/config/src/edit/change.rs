//! What can be done to one key, in a document that keeps its comments and layout.

use std::fmt;
use std::rc::Rc;

use interlinked_project::json;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject};
use serde_json::Value;

use crate::File;

/// One change to a top-level key of a file.
#[derive(Debug, Clone)]
pub struct Change {
    pub file: File,
    pub key: &'static str,
    pub operation: Operation,
}

#[derive(Debug, Clone)]
pub enum Operation {
    Set(String),
    /// Sets one field of one entry of a map.
    SetField {
        entry: String,
        field: &'static str,
        text: String,
    },
    Switch(bool),
    Unset,
    /// Sets a key that has no value yet.
    Fill(Value),
    /// Sets a field of an object, if it has that field.
    Amend {
        field: &'static str,
        value: Value,
    },
    /// Appends to a list what it does not have yet.
    Add(Vec<String>),
    Remove(Vec<String>),
    /// Takes out of a list the entries that `replaces` picks, and appends `entry` if there is one.
    Put {
        entry: Option<Value>,
        replaces: Picker,
    },
}

#[derive(Clone)]
pub struct Picker(pub Rc<dyn Fn(&Value) -> bool>);

impl fmt::Debug for Picker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Picker")
    }
}

impl Change {
    /// `None` when a list is needed and something else is there.
    pub(super) fn make(&self, object: &CstObject) -> Option<()> {
        let member = json::member(object, self.key);
        let current = member.as_ref().and_then(|member| member.value()?.to_serde_value());
        let current = current.filter(|value| !value.is_null());
        let set = |value: CstInputValue| match &member {
            Some(member) => member.set_value(value),
            None => drop(object.append(self.key, value)),
        };
        match (&self.operation, current) {
            (Operation::Set(text), Some(current)) if current == **text => {}
            (Operation::Set(text), _) => set(text.as_str().into()),
            (Operation::SetField { entry, field, text }, _) => {
                let entry = object_in(&object_in(object, self.key)?, entry)?;
                json::set_member(&entry, field, &text.as_str().into());
            }
            (Operation::Switch(is_on), _) => set((*is_on).into()),
            (Operation::Unset, _) => {
                while let Some(member) = json::member(object, self.key) {
                    member.remove();
                }
            }
            (Operation::Fill(value), None) => set(json::input(value)),
            (Operation::Fill(_), Some(_)) => {}
            (Operation::Amend { field, value }, Some(current))
                if current.get(field).is_some_and(|present| present != value) =>
            {
                json::member(&member?.object_value()?, field)?.set_value(json::input(value));
            }
            (Operation::Amend { .. }, _) => {}
            (Operation::Add(items), None) => set(items.clone().into()),
            (Operation::Add(items), Some(current)) => {
                let list = member?.array_value()?;
                for item in items {
                    if !current.as_array()?.iter().any(|present| present == item) {
                        list.append(item.as_str().into());
                    }
                }
            }
            (Operation::Put { entry, .. }, None) => {
                entry.iter().for_each(|entry| set(vec![json::input(entry)].into()));
            }
            (Operation::Put { entry, replaces }, Some(_)) => {
                let list = member?.array_value()?;
                let is_replaced =
                    |it: &CstNode| it.to_serde_value().is_some_and(|it| replaces.0(&it));
                list.elements().into_iter().filter(is_replaced).for_each(CstNode::remove);
                entry.iter().for_each(|entry| drop(list.append(json::input(entry))));
            }
            (Operation::Remove(_), None) => {}
            (Operation::Remove(items), Some(_)) => {
                for element in member?.array_value()?.elements() {
                    if element.to_serde_value().is_some_and(|v| items.iter().any(|item| v == *item))
                    {
                        element.remove();
                    }
                }
            }
        }
        Some(())
    }
}

/// The object that counts under `name`, made in place of whatever else is there.
fn object_in(object: &CstObject, name: &str) -> Option<CstObject> {
    let existing = || json::member(object, name)?.object_value();
    existing().or_else(|| {
        json::set_member(object, name, &Value::Object(Default::default()));
        existing()
    })
}

//! What a value must look like. One description serves validation and the JSON Schemas.

use std::fmt;

use interlinked_model::text::shorten;
use interlinked_project::json::is_remark;
use jiff::{Timestamp, civil, tz::TimeZone};
use serde_json::{Map, Value};

use crate::problem::{Notes, Severity};

#[derive(Debug)]
pub enum Shape {
    Flag,
    /// A number above zero.
    Amount,
    /// A string that is not blank, taken without the spaces around it.
    Text,
    /// A string that is not blank, and whose spaces count.
    Exact,
    /// Any string, the empty one included.
    Prose,
    /// Text that is never shown.
    Secret,
    Url,
    Time,
    /// One of these words, which spaces separate.
    Choice(&'static str),
    List(&'static Shape),
    Map(&'static Shape),
    Record(&'static [Field]),
    /// A whole key's record, whose fields each stand alone.
    Switches(&'static [Field]),
    Anything,
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
    pub about: &'static str,
}

pub const fn required(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { name, shape, is_required: true, about }
}

pub const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { name, shape, is_required: false, about }
}

/// A place in a file. It becomes text only when there is something to say about it.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Key(&'a str),
    Member(&'a Place<'a>, &'a str),
    Item(&'a Place<'a>, usize),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(name) => f.write_str(name),
            Self::Member(parent, name) => write!(f, "{parent}.{name}"),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// Where a value is wrong, and how.
struct Fault(String, String);

impl Shape {
    /// What can be used of a key's value, in its canonical spelling. A bad entry of a list or
    /// map goes alone, but it goes whole: half a rule could stop far more than was meant.
    pub(crate) fn salvage(&self, value: Value, at: Place, notes: &mut Notes) -> Option<Value> {
        match (self, value) {
            (Self::List(shape), Value::Array(items)) => {
                let items = items.into_iter().enumerate();
                let kept = items.filter_map(|(i, v)| shape.keep(v, Place::Item(&at, i), notes));
                Some(kept.collect())
            }
            (Self::Map(shape), Value::Object(members)) => {
                let members = members.into_iter().filter(|(name, _)| !is_remark(name));
                let kept = members.filter_map(|(name, value)| {
                    shape.keep(value, Place::Member(&at, &name), notes).map(|value| (name, value))
                });
                Some(kept.collect())
            }
            (Self::Switches(fields), Value::Object(mut members)) => {
                drop_unknown(fields, &mut members, at, notes);
                let kept = fields.iter().filter_map(|Field { name, shape, .. }| {
                    let value = shape.keep(members.remove(*name)?, Place::Member(&at, name), notes);
                    Some((*name, value?))
                });
                Some(kept.collect())
            }
            (_, value) => self.keep(value, at, notes),
        }
    }

    fn keep(&self, mut value: Value, at: Place, notes: &mut Notes) -> Option<Value> {
        let Err(Fault(place, fault)) = self.conform(&mut value, at, notes) else {
            return Some(value);
        };
        let lost = match value["id"].as_str() {
            Some(id) => format!("the rule {id} is skipped"),
            None if place == at.to_string() => "it is ignored".into(),
            None => format!("{at} is ignored"),
        };
        notes.add(Severity::Invalid, place, format!("{fault}; {lost}"));
        None
    }

    fn conform(&self, value: &mut Value, at: Place, notes: &mut Notes) -> Result<(), Fault> {
        match (self, &mut *value) {
            (Self::Anything, _) | (Self::Flag, Value::Bool(_)) => Ok(()),
            (Self::Amount, Value::Number(amount)) if amount.as_f64() > Some(0.0) => Ok(()),
            (Self::Prose, Value::String(_)) => Ok(()),
            (Self::Exact, Value::String(text)) if !text.trim().is_empty() => Ok(()),
            (
                Self::Text | Self::Secret | Self::Url | Self::Time | Self::Choice(_),
                Value::String(text),
            ) => {
                *value = self.canonical(text.trim()).ok_or_else(|| self.fault(value, at))?.into();
                Ok(())
            }
            (Self::List(shape), Value::Array(items)) => (items.iter_mut().enumerate())
                .try_for_each(|(index, item)| shape.conform(item, Place::Item(&at, index), notes)),
            (Self::Map(shape), Value::Object(members)) => (members.iter_mut())
                .try_for_each(|(name, item)| shape.conform(item, Place::Member(&at, name), notes)),
            (Self::Record(fields), Value::Object(members)) => record(fields, members, at, notes),
            _ => Err(self.fault(value, at)),
        }
    }

    pub(crate) fn canonical(&self, text: &str) -> Option<String> {
        match self {
            Self::Choice(words) => {
                words.split(' ').find(|word| word.eq_ignore_ascii_case(text)).map(Into::into)
            }
            Self::Time => {
                let in_utc = |_| TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>()?);
                text.parse::<Timestamp>().or_else(in_utc).ok().map(|time| time.to_string())
            }
            Self::Url => {
                let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"))?;
                let has_host = rest.starts_with(|c| !"/?#:".contains(c));
                (has_host && !rest.contains(char::is_whitespace)).then(|| text.into())
            }
            _ => (!text.is_empty()).then(|| text.into()),
        }
    }

    fn fault(&self, value: &Value, at: Place) -> Fault {
        let found = match (self, value) {
            (_, Value::Array(_)) => "a list".into(),
            (_, Value::Object(_)) => "an object".into(),
            // These may hold a credential.
            (Self::Secret | Self::Url | Self::Map(_) | Self::Record(_), _) => {
                "something else".into()
            }
            _ => shorten(&value.to_string(), 60).into_owned(),
        };
        Fault(at.to_string(), format!("expected {self}, found {found}"))
    }

    /// `value` without its credentials.
    pub(crate) fn mask(&self, value: &Value) -> Value {
        let members = |members: &Map<_, _>, shape_of: &dyn Fn(&str) -> &'static Shape| {
            let mask = |(name, value): (&String, _)| (name.clone(), shape_of(name).mask(value));
            members.iter().map(mask).collect()
        };
        match (self, value) {
            (Self::Secret, _) => HIDDEN.into(),
            (Self::Url, Value::String(url)) => mask_url(url).into(),
            (Self::Map(shape), Value::Object(all)) => members(all, &|_| shape),
            (Self::Record(fields), Value::Object(all)) => members(all, &|name| {
                fields.iter().find(|field| field.name == name).map_or(&Self::Secret, |f| &f.shape)
            }),
            _ => value.clone(),
        }
    }
}

const HIDDEN: &str = "(hidden)";

/// Hides the user and password, and the query.
fn mask_url(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + 3));
    let host = rest.rfind('@').unwrap_or(0);
    let query = rest.find('?').map_or(rest.len(), |at| at + 1);
    let hidden = |is_there| if is_there { HIDDEN } else { "" };
    let shown = rest.get(host..query).unwrap_or_default();
    [scheme, hidden(host > 0), shown, hidden(query < rest.len())].concat()
}

fn record(
    fields: &[Field],
    members: &mut Map<String, Value>,
    at: Place,
    notes: &mut Notes,
) -> Result<(), Fault> {
    drop_unknown(fields, members, at, notes);
    fields.iter().try_for_each(|field| match members.get_mut(field.name) {
        Some(value) => field.shape.conform(value, Place::Member(&at, field.name), notes),
        None if field.is_required => {
            Err(Fault(at.to_string(), format!("`{}` is missing", field.name)))
        }
        None => Ok(()),
    })
}

fn drop_unknown(fields: &[Field], members: &mut Map<String, Value>, at: Place, notes: &mut Notes) {
    members.retain(|name, value| {
        let is_known = fields.iter().any(|field| field.name == name);
        if !is_known && !is_remark(name) {
            notes.unknown(Place::Member(&at, name), name, fields.iter().map(|field| field.name));
        }
        is_known && !value.is_null()
    });
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flag => "true or false",
            Self::Amount => "a number above zero",
            Self::Text | Self::Exact | Self::Prose | Self::Secret => "text",
            Self::Url => "an http:// or https:// address",
            Self::Time => "a time such as 2027-01-31T18:00:00Z",
            Self::Choice(words) => return write!(f, "one of {}", words.replace(' ', ", ")),
            Self::List(_) => "a list",
            Self::Map(_) | Self::Record(_) | Self::Switches(_) => "an object",
            Self::Anything => "anything",
        })
    }
}

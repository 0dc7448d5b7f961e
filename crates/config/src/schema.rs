//! JSON Schemas for editors, from the same table that loading checks against.

use serde_json::{Map, Value, json};

use crate::shape::Shape;
use crate::{Family, KEYS};

impl Family {
    /// The schema of the team file and of its personal twin.
    pub fn schema(self) -> Value {
        let mut properties = Map::new();
        properties.insert("version".into(), json!({ "const": 1 }));
        for key in KEYS.iter().filter(|key| key.family == self) {
            let mut schema = described(&key.shape, key.about);
            if let Some(default) = key.default() {
                schema["default"] = default;
            }
            properties.insert(key.name().into(), schema);
        }
        for name in self.unsupported() {
            let schema = json!({ "description": "Not supported.", "deprecated": true });
            properties.insert(name.into(), schema);
        }
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": format!("interlinked: {}", self.team().name()),
            "type": "object",
            "properties": properties,
            "patternProperties": remarks(),
            "additionalProperties": self == Self::Distilled,
        })
    }
}

fn described(shape: &Shape, about: &str) -> Value {
    let mut schema = of(shape);
    schema["description"] = about.into();
    schema
}

fn of(shape: &Shape) -> Value {
    match shape {
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Amount => json!({ "type": "number", "exclusiveMinimum": 0 }),
        Shape::Text | Shape::Exact | Shape::Secret => json!({ "type": "string", "minLength": 1 }),
        Shape::Prose => json!({ "type": "string" }),
        Shape::Url => json!({ "type": "string", "pattern": "^https?://" }),
        Shape::Time => json!({ "type": "string", "format": "date-time" }),
        Shape::Choice(words) => json!({ "enum": words.split(' ').collect::<Vec<_>>() }),
        Shape::List(item) => json!({ "type": "array", "items": of(item) }),
        Shape::Map(item) => json!({ "type": "object", "additionalProperties": of(item) }),
        Shape::Record(fields) | Shape::Switches(fields) => {
            let properties = fields.iter().map(|f| (f.name, described(&f.shape, f.about)));
            let required = fields.iter().filter(|field| field.is_required);
            json!({
                "type": "object",
                "properties": properties.collect::<Value>(),
                "required": required.map(|field| field.name).collect::<Value>(),
                "patternProperties": remarks(),
                "additionalProperties": false,
            })
        }
        Shape::Anything => json!({}),
    }
}

fn remarks() -> Value {
    json!({ "^([$_]|//)": true })
}

//! One line of the ledger, and the seal that says which checkout wrote it.

use std::io;
use std::path::PathBuf;

use interlinked_evidence::Row;
use interlinked_model::text::sha256_hex;
use interlinked_project::{Project, files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Obligation, Receipt};

/// The TypeScript tool's rows have none.
const VERSION: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Transaction {
    Open(Obligation),
    Receipt {
        id: String,
        /// For searches by file.
        file: String,
        for_content_hash: String,
        receipt: Receipt,
    },
    /// The person has given up on the unreadable lines that have these hashes.
    Repair {
        set_aside: Vec<String>,
    },
    /// The TypeScript tool's, like `Escalate`.
    Discharge {
        id: String,
        for_content_hash: Option<String>,
    },
    Escalate {
        id: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    ThisCheckout,
    /// The TypeScript tool, in a ledger that git does not track.
    Typescript,
    Elsewhere,
}

/// Random, and kept where no clone brings it. It tells our rows from a clone's, and is no defence
/// against someone who can read it.
pub struct Key(String);

impl Key {
    pub fn load(project: &Project) -> Option<Self> {
        std::fs::read_to_string(path(project)?).ok().filter(|text| !text.is_empty()).map(Self)
    }

    /// Under the ledger's lock. Were it lost, every row would pass for another checkout's.
    pub fn create(project: &Project) -> io::Result<Self> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|cause| io::Error::other(cause.to_string()))?;
        let key = Self(sha256_hex(&random));
        let path = path(project).ok_or(io::ErrorKind::NotFound)?;
        files::write_private_durably(&path, key.0.as_bytes())?;
        Ok(key)
    }

    fn seal(&self, fields: &Map<String, Value>) -> String {
        let mut fields = json!(fields);
        fields.sort_all_objects();
        sha256_hex(format!("{fields}{}", self.0).as_bytes())[..32].into()
    }
}

fn path(project: &Project) -> Option<PathBuf> {
    Some(project.private_dir()?.join("obligations-v1.key"))
}

impl Transaction {
    pub fn to_row(&self, key: &Key) -> serde_json::Result<Row> {
        let mut fields = Map::new();
        fields.insert("version".into(), VERSION.into());
        fields.insert("ts".into(), format!("{:.3}", Timestamp::now()).into());
        fields.extend(Map::deserialize(serde_json::to_value(self)?)?);
        fields.insert("seal".into(), key.seal(&fields).into());
        Row::deserialize(Value::Object(fields))
    }

    /// The error completes "the row …".
    pub fn parse(
        line: &[u8],
        key: Option<&Key>,
        is_tracked: bool,
    ) -> Result<(Self, Origin), String> {
        let mut fields: Map<_, _> = serde_json::from_slice(line).map_err(|error| {
            if error.is_eof() { "is cut short" } else { "is not a JSON object" }
        })?;
        let seal = fields.shift_remove("seal");
        let origin = match fields.get("version") {
            None if !is_tracked => Origin::Typescript,
            Some(version) if *version != VERSION => return Err("is of another release".into()),
            _ if key.zip(seal).is_some_and(|(key, seal)| seal == key.seal(&fields)) => {
                Origin::ThisCheckout
            }
            _ => Origin::Elsewhere,
        };
        let transaction = Self::deserialize(Value::Object(fields));
        Ok((transaction.map_err(|error| format!("is invalid: {error}"))?, origin))
    }
}

//! Rows that a command, and not a hook, adds to the activity log.

use anyhow::Context;
use interlinked_config::{Config, PersonalData};
use interlinked_evidence::{Log, Row};
use interlinked_project::Project;
use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::ui::{Hint, Ui, message};

/// Hooks wait for the log's lock only so long.
const ROWS_TO_A_WRITE: usize = 200;

pub struct Notes {
    log: Log,
    personal: PersonalData,
}

impl Notes {
    pub fn open(project: &Project) -> anyhow::Result<Self> {
        super::check_writable(project)?;
        let config = Config::load(project);
        Ok(Self { log: Log::new(&config.data_dir), personal: config.personal_data() })
    }

    /// Records something that has been done, and stays done if the log takes no row.
    pub fn mention(project: &Project, kind: &str, fields: Value, ui: &mut Ui) {
        let Value::Object(mut fields) = fields else { unreachable!("fields are named") };
        fields.retain(|_, value| !value.is_null());
        let append = |notes: Self| notes.append(vec![notes.row(kind, Timestamp::now(), fields)]);
        if let Err(error) = Self::open(project).and_then(append) {
            ui.warn(format_args!("this is not recorded: {}", message(&error)));
        }
    }

    /// Redacted like any other.
    pub fn row(&self, kind: &str, at: Timestamp, fields: Map<String, Value>) -> Row {
        Row::note(kind, at, fields, &|text| self.personal.scrub(text))
    }

    pub fn append(&self, rows: Vec<Row>) -> anyhow::Result<()> {
        let written =
            rows.chunks(ROWS_TO_A_WRITE).try_for_each(|rows| self.log.append(rows.into()));
        written
            .with_context(|| format!("cannot add to {}", self.log.path().display()))
            .hint("`interlinked doctor` says why; then run this again")
    }
}

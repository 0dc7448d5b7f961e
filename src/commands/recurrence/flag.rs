use clap::builder::NonEmptyStringValueParser;
use interlinked_project::Project;
use interlinked_views::recurrence::{Kind, ROW};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, json};

use crate::record::Notes;
use crate::ui::Ui;

/// Record a mistake that nothing caught
#[derive(Debug, clap::Args, Serialize)]
pub struct Args {
    /// A name for it, the same each time, such as the command that should not have run
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    signature: String,
    /// What happened
    #[arg(long, value_name = "TEXT")]
    message: Option<String>,
    /// The rule or check that should have caught it
    #[arg(long = "check", alias = "check-id", value_name = "ID")]
    check_id: Option<String>,
    /// Where it happened, from the project's root
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
        let mut fields: Map<_, _> = serde_json::from_value(json!(self))?;
        fields.retain(|_, value| !value.is_null());
        fields.insert("recurrence_kind".into(), json!(Kind::HarnessMissed));
        fields.insert("summary".into(), json!(self.signature));
        let notes = Notes::open(project)?;
        let row = notes.row(ROW, Timestamp::now(), fields);
        let signature = Kind::HarnessMissed.signature(row.text("signature").unwrap_or_default());
        notes.append(vec![row])?;
        ui.report_as(&json!({ "signature": signature }), || format!("Recorded {signature}"))
    }
}

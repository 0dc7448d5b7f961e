//! What the plugin keeps of an event: no prompt, argument, result or path.

use std::io::{self, Write};
use std::path::Path;

use interlinked_guard::Judgement;
use interlinked_model::text::sha256_hex;
use interlinked_model::{Event, Verdict};
use interlinked_project::{Environment, Project, STATE_FOLDER, files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::touch::{Act, Touch, touches};

pub(crate) const VERSION: u32 = 1;
const MAX_TARGETS: usize = 100;

#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub(crate) version: u32,
    pub(crate) at: Timestamp,
    pub(crate) event: String,
    pub(crate) session: String,
    pub(crate) tool: Option<String>,
    pub(crate) tool_use_id: Option<String>,
    /// What the hook answered, which does not show what Cowork then did.
    pub(crate) decision: Option<Verdict>,
    pub(crate) rule: Option<String>,
    pub(crate) targets: Vec<Changed>,
    /// Whether it would also change files that are not among `targets`.
    pub(crate) sweeps: bool,
}

/// A file that the call would change.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Changed {
    /// A hash of its name without the folder, which differs from one machine to the next.
    pub name: String,
    pub deletes: bool,
    pub existed: Option<bool>,
}

impl Receipt {
    pub fn new(event: &Event, judgement: Option<&Judgement>) -> Self {
        let touches = touches(judgement.map_or(&[], |it| &it.effects));
        let sweeps = touches.len() > MAX_TARGETS || touches.iter().any(Touch::is_sweeping);
        let changed = touches.into_iter().filter(|it| it.act != Act::Read && !it.is_vague);
        let changed = changed.take(MAX_TARGETS).map(|it| Changed {
            name: name_hash(&it.path),
            deletes: it.removes(),
            existed: it.exists,
        });
        Self {
            version: VERSION,
            at: Timestamp::now(),
            event: event.native.clone(),
            session: event.session.clone(),
            tool: event.call.as_ref().map(|call| call.name.clone()),
            tool_use_id: event.call.as_ref().and_then(|call| call.id.clone()),
            decision: judgement.map(Judgement::verdict),
            rule: judgement.and_then(|it| Some(it.objections.first()?.rule.clone())),
            targets: changed.collect(),
            sweeps,
        }
    }

    /// To a file in the home of the machine that runs the hook.
    pub fn append(&self, env: &Environment) -> io::Result<()> {
        let folder = env.home().ok_or(io::ErrorKind::NotFound)?.join(STATE_FOLDER).join("cowork");
        Project::prepare(&folder)?;
        let mut file = files::open_append(&folder.join("receipts.jsonl"))?;
        file.lock()?;
        file.write_all((serde_json::to_string(self)? + "\n").as_bytes())
    }
}

pub(crate) fn name_hash(path: &Path) -> String {
    sha256_hex(path.file_name().unwrap_or_default().as_encoded_bytes())[..16].into()
}

//! A person's leave for one call that the guard asked about.
//!
//! An ask leaves `<code>.asked` in the project's private folder, `interlinked allow` renames it to
//! `<code>.granted`, and the call spends it by removing that. Each step is atomic, so a grant is
//! spent once however many hooks race for it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use interlinked_model::text::{sha256_hex, shorten};
use interlinked_model::{Action, Event, Objection};
use interlinked_project::{Project, files};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// How long after the ask a code can be granted and used. What is at risk changes over time.
pub const LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const CODE_LEN: usize = 8;
const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Ask {
    pub version: u32,
    /// The whole hash of the call, of which the code is the start.
    pub fingerprint: String,
    pub at: Timestamp,
    pub tool: String,
    /// Redacted.
    pub call: String,
    pub rule: String,
    pub risk: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no call is waiting with the code {0}")]
    Unknown(String),
    #[error("the code {0} has expired")]
    Expired(String),
    #[error("cannot store the grant: {0}")]
    Io(#[from] io::Error),
}

/// Records the ask, and returns its code. Asking again gives the same one.
pub fn offer(
    project: &Project,
    event: &Event,
    objection: &Objection,
    now: Timestamp,
) -> io::Result<String> {
    let (dir, call) = folder(project).zip(event.call.as_ref()).ok_or(io::ErrorKind::NotFound)?;
    let ask = Ask {
        version: VERSION,
        fingerprint: fingerprint(event),
        at: now,
        tool: call.name.clone(),
        call: shorten(&interlinked_secrets::redact(&call.summary()), 2000).into(),
        rule: objection.rule.clone(),
        risk: interlinked_secrets::redact(&objection.risk).into(),
    };
    let code = &ask.fingerprint[..CODE_LEN];
    files::write_private(&dir.join(format!("{code}.asked")), &serde_json::to_vec(&ask)?)?;
    Ok(code.into())
}

/// Lets the call that was asked about run once.
pub fn grant(project: &Project, code: &str, now: Timestamp) -> Result<Ask, Error> {
    let code = code.trim().to_ascii_lowercase();
    let is_code = code.len() == CODE_LEN && code.bytes().all(|byte| byte.is_ascii_hexdigit());
    let dir = folder(project).filter(|_| is_code).ok_or_else(|| Error::Unknown(code.clone()))?;
    let (asked, granted) = (dir.join(format!("{code}.asked")), dir.join(format!("{code}.granted")));
    let ask =
        read(&asked).or_else(|| read(&granted)).ok_or_else(|| Error::Unknown(code.clone()))?;
    if now.duration_since(ask.at) > LIFETIME {
        return Err(Error::Expired(code));
    }
    if asked.exists() {
        fs::rename(asked, granted)?;
    }
    Ok(ask)
}

/// The code of the grant for exactly this call, which is then used up.
pub fn spend(project: &Project, event: &Event, now: Timestamp) -> Option<String> {
    let fingerprint = fingerprint(event);
    let code = &fingerprint[..CODE_LEN];
    let granted = folder(project)?.join(format!("{code}.granted"));
    let ask = read(&granted).filter(|ask| ask.fingerprint == fingerprint)?;
    fs::remove_file(granted).ok()?;
    (now.duration_since(ask.at) <= LIFETIME).then(|| code.into())
}

/// Removes the codes that can no longer be used.
pub fn sweep(project: &Project, now: Timestamp) {
    for path in expired(project, now) {
        let _ = fs::remove_file(path);
    }
}

/// The files of the codes that can no longer be used at `now`.
pub fn expired(project: &Project, now: Timestamp) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder(project).and_then(|dir| fs::read_dir(dir).ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(move |path| read(path).is_some_and(|ask| now.duration_since(ask.at) > LIFETIME))
}

fn folder(project: &Project) -> Option<PathBuf> {
    Some(project.private_dir()?.join("asks"))
}

fn read(path: &Path) -> Option<Ask> {
    serde_json::from_slice(&fs::read(path).ok()?).ok().filter(|ask: &Ask| ask.version == VERSION)
}

/// The tool, what it would do, and where. A shell call's description and time limit are left out,
/// since a model rewords them when it tries again; so is the session, since a headless run has
/// ended by the time that a person answers.
fn fingerprint(event: &Event) -> String {
    let what = event.call.as_ref().map(|call| match &call.action {
        Action::Shell(command) | Action::PowerShell(command) => {
            (&call.name, command.as_str().into())
        }
        _ => {
            let mut input = call.input.clone();
            input.sort_all_objects();
            (&call.name, input)
        }
    });
    sha256_hex(serde_json::json!([what, event.cwd.to_string_lossy()]).to_string().as_bytes())
}

//! An error's message, and the next step that goes under it.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};

/// Attaches the next step to an error, for `Ui::fail` to print under it.
pub trait Hint<T> {
    fn hint(self, next_step: impl Into<String>) -> anyhow::Result<T>;
}

impl<T, E: Into<anyhow::Error>> Hint<T> for Result<T, E> {
    fn hint(self, next_step: impl Into<String>) -> anyhow::Result<T> {
        self.map_err(|error| hinted(error, next_step))
    }
}

pub fn hinted(error: impl Into<anyhow::Error>, next_step: impl Into<String>) -> anyhow::Error {
    error.into().context(NextStep(next_step.into()))
}

#[derive(Debug)]
struct NextStep(String);

impl Display for NextStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An error and its causes, without its next step.
pub fn message(error: &anyhow::Error) -> String {
    let hint = error.downcast_ref::<NextStep>().map(|step| step.0.as_str());
    let causes = error.chain().map(ToString::to_string).filter(|cause| Some(&**cause) != hint);
    causes.collect::<Vec<_>>().join(": ")
}

/// The one that was attached, or else the usual one for what the system said.
pub fn next_step(error: &anyhow::Error) -> Option<&str> {
    let attached = error.downcast_ref::<NextStep>().map(|step| step.0.as_str());
    attached.filter(|step| !step.is_empty()).or_else(|| {
        let cause = error.chain().find_map(|cause| cause.downcast_ref::<io::Error>())?;
        Some(match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {
                "check the path, and run this again"
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                "check the permissions, and run this again"
            }
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                "make room on the disk, and run this again"
            }
            _ => "remove the cause, and run this again; `interlinked doctor` may say more",
        })
    })
}

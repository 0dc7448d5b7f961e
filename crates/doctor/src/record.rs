//! Whether the log takes rows, keeps them out of git, and is maintained.

use std::ffi::OsStr;
use std::io;

use interlinked_evidence::{Fault, Log, upkeep};
use interlinked_install::REFRESH;
use interlinked_install::health::Check;
use interlinked_project::Project;

const NAME: &str = "log";
/// Only the end of the log is read, so the check takes no longer as the log grows.
const RECENT_ROWS: usize = 1000;

pub fn log(project: &Project, log: &Log, fault: Option<Fault>, is_enabled: bool) -> Check {
    let file = project.display(log.path());
    let fix = format!("make {file} an untracked file that you can read and write");
    if let Some(fault) = fault {
        return Check::fail(NAME, format!("{file} takes no rows: {}", fault.cause), fix);
    }
    match damaged_rows(log) {
        Err(error) => Check::fail(NAME, format!("cannot read {file}: {error}"), fix),
        Ok(_) if is_exposed(project, log) => {
            let is_in_our_folder = is_enabled && log.path().starts_with(&project.config_dir);
            let fix = if is_in_our_folder { REFRESH } else { "add it to .git/info/exclude" };
            Check::warn(NAME, format!("git does not ignore {file}, so it could get committed"), fix)
        }
        Ok(0) => Check::pass(NAME, format!("{file} can be written and read")),
        Ok(bad) => Check::warn(
            NAME,
            format!("{file} has {bad} damaged recent rows, which readers skip"),
            "none, as rows are never rewritten; `interlinked logs` says where they are",
        ),
    }
}

/// It runs in the background, where nobody sees it fail.
pub fn maintenance(log: &Log) -> Option<Check> {
    let message = format!("the last run failed: {}", upkeep::fault(log.dir())?.cause);
    let fix = "mend that, then run `interlinked data maintain --apply`";
    Some(Check::warn("maintenance", message, fix))
}

fn damaged_rows(log: &Log) -> io::Result<usize> {
    log.newest_first()?.take(RECENT_ROWS).map(|row| Ok(usize::from(row?.is_err()))).sum()
}

fn is_exposed(project: &Project, log: &Log) -> bool {
    let untracked = ["--literal-pathspecs", "ls-files", "--others", "--exclude-standard", "--"];
    let arguments = untracked.map(OsStr::new).into_iter().chain([log.path().as_os_str()]);
    project.repository.as_ref().is_some_and(|repository| repository.line(arguments).is_some())
}

//! Runs a scenario in a throwaway copy. That keeps its files out of the project; it is no sandbox.

use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use interlinked_checkers::{Unchecked, process};
use interlinked_model::text::shorten;
use interlinked_obligations::{Obligation, Receipt};
use interlinked_project::git;

use crate::{Case, Error, Tree};

const KEPT_LINES: usize = 20;

/// The obligation is for the bytes of the copy, whatever happens to `tree` meanwhile. Each command
/// may take `timeout`.
pub fn run(case: Case, tree: &Tree, timeout: Duration) -> Result<(Obligation, Receipt), Error> {
    let Case { package, scenario } = case;
    let copy = tree.copy()?;
    let obligation = case.obligation(&copy)?;
    let mut receipt = Receipt::clean(format!("ran `{}` in a copy", scenario.command));
    if !copy.files().any(|file| obligation.is_about(file)) {
        receipt.unavailable.push("its `affects` match no file".into());
        return Ok((obligation, receipt));
    }
    for shared in package.shared.iter().map(|path| package.anchor(path)) {
        // One that cannot be linked is missed by the command that needs it, which says so.
        let _ = symlink(tree.root.join(&shared), copy.root.join(&shared));
    }
    let folder = copy.root.join(&package.root);
    let mut lines = package.prepare.iter().chain([&scenario.command]);
    match lines.try_for_each(|line| step(line, &folder, timeout)) {
        Ok(()) => {}
        Err(Fault::Failed(words)) => receipt.findings.push(words),
        Err(Fault::Unavailable(words)) => receipt.unavailable.push(words),
    }
    Ok((obligation, receipt))
}

/// `line` in a process group of its own. Since Ctrl-C does not reach that group, it ends itself
/// when this process has gone, with any server that it started.
pub fn shell(line: &str, folder: &Path) -> Command {
    const TETHERED: &str = r#"(while kill -0 $PPID; do sleep 1; done; kill -KILL 0) >/dev/null 2>&1 & exec sh -c "$0""#;
    let mut command = Command::new("sh");
    command.args(["-c", TETHERED, line]).current_dir(folder).process_group(0);
    // In one of git's hooks these would lead the copy's commands back to the real repository.
    git::forget_repository(&mut command);
    command
}

enum Fault {
    Failed(String),
    Unavailable(String),
}

fn step(line: &str, folder: &Path, timeout: Duration) -> Result<(), Fault> {
    let unfinished = |why: Unchecked| Fault::Unavailable(format!("`{line}`: {why}"));
    let output = process::output(&mut shell(line, folder), timeout).map_err(unfinished)?;
    let words = |end: String| {
        let printed: Vec<_> = output.stdout.lines().chain(output.stderr.lines()).collect();
        let last = printed[printed.len().saturating_sub(KEPT_LINES)..].iter();
        last.fold(format!("`{line}` {end}"), |words, line| words + "\n" + &shorten(line, 300))
    };
    match output.status {
        Some(0) => Ok(()),
        // The shell's own two.
        Some(126 | 127) => Err(Fault::Unavailable(words("could not be started".into()))),
        Some(status) => Err(Fault::Failed(words(format!("exited with {status}")))),
        None => Err(Fault::Unavailable(words("was killed".into()))),
    }
}

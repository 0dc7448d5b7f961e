//! A temporary folder that goes away however this process ends.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// Its input ends when this process does. It then outwaits the commands of [`crate::shell`], which
/// take up to a second to notice, and could write to the folder meanwhile.
const SWEEP: &str = r#"read -r _; sleep 2; rm -rf "$0""#;

pub struct Scratch {
    /// Dropped first, so that Ctrl-C during its removal still finds the sweeper there.
    folder: TempDir,
    _sweeper: Sweeper,
}

/// A signal runs no destructor, so the folder is then left to a process that Ctrl-C does not reach.
struct Sweeper(Child);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("interlinked-e2e-")?;
        let mut sweep = Command::new("sh");
        sweep.args(["-c", SWEEP]).arg(folder.path()).process_group(0);
        sweep.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { _sweeper: Sweeper(sweep.spawn()?), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

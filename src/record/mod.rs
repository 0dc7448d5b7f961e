//! What the commands that read or write the record share.

mod feed;
mod gaps;
mod lines;
mod notes;
mod table;

use anyhow::{Context, anyhow};
use interlinked_config::Config;
use interlinked_evidence::{Fault, Log};
use interlinked_project::Project;
use interlinked_reader::Reader;
use interlinked_rotation::Lock;

pub use self::feed::add_feed;
pub use self::gaps::{report_bad, report_coverage};
pub use self::lines::{happening, headline, step_cells};
pub use self::notes::Notes;
pub use self::table::Table;
use crate::ui::{Hint, Ui};

/// Rows are in the order of their times unless a clock was set back, so `--since` stops only
/// after this many older ones in a run.
pub const OLDER_ROWS: usize = 1000;

pub const LED_OUTSIDE: &str = "a committed symlink leads our folder out of the project";

/// The project's record, read through the index where there is one.
pub fn reader(project: &Project) -> Reader {
    interlinked_index::reader(&Config::load(project).data_dir, &project.root)
}

/// Why new rows would not reach `log`.
pub fn fault(project: &Project, log: &Log) -> Option<Fault> {
    let is_refused = project.is_led_outside(&project.config_dir);
    is_refused.then(|| Fault { cause: LED_OUTSIDE.into(), at: None }).or_else(|| log.fault())
}

/// Keeps other commands from rotating or collecting in `log`'s folder.
pub fn lock(project: &Project, log: &Log, ui: &mut Ui) -> anyhow::Result<Lock> {
    check_writable(project)?;
    Lock::take(log, || ui.warn("waiting for another compact, collect or data maintain to end"))
        .with_context(|| format!("cannot write in {}", project.display(log.dir())))
        .hint("make it a folder that you can write in")
}

/// Refuses where writing to the record would put our folder in a wrong place.
pub fn check_writable(project: &Project) -> anyhow::Result<()> {
    if project.is_led_outside(&project.config_dir) {
        return Err(anyhow!(LED_OUTSIDE))
            .hint(format!("remove {}", project.display(&project.config_dir)));
    }
    if !project.is_set_up() && (project.is_home() || project.repository.is_none()) {
        return Err(anyhow!("{} is not a project", project.root.display()))
            .hint("run this in your repository, or name that with -C");
    }
    Ok(())
}

//! Shows a report again whenever it has changed.

use std::fmt::Display;
use std::thread;
use std::time::Duration;

use serde::Serialize;

use super::{Ui, inert_json};

/// Under `--json`, each report takes one line. It ends when nobody reads any more.
pub fn watch<R: Serialize, T: Display>(
    ui: &mut Ui,
    interval: Duration,
    mut look: impl FnMut(&mut Ui) -> anyhow::Result<R>,
    text: impl Fn(&R) -> T,
) -> anyhow::Result<()> {
    let mut shown = String::new();
    while ui.has_reader() {
        let report = look(ui)?;
        let latest = match ui.json {
            true => inert_json(&serde_json::to_string(&report)?),
            false => text(&report).to_string(),
        };
        if latest != shown {
            ui.clear()?;
            ui.print(&latest)?;
            shown = latest;
        }
        thread::sleep(interval);
    }
    Ok(())
}

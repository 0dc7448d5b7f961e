//! Signs of life on stderr, which only a terminal shows and the next result clears.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::Ui;

/// Most commands are done by then, and should not flicker.
const PATIENCE: Duration = Duration::from_secs(1);

impl Ui {
    /// Says what is being done and for how long, once that has taken a while.
    pub fn working(&mut self, what: impl Into<String>) {
        let what = what.into();
        let line = move |state: &ProgressState, line: &mut dyn Write| {
            if state.elapsed() >= PATIENCE {
                let _ = write!(line, "{what}... {} s", state.elapsed().as_secs());
            }
        };
        let bar = self.start(0, "{line}", |style| style.with_key("line", line));
        if !bar.is_hidden() {
            bar.enable_steady_tick(PATIENCE / 2);
        }
    }

    /// A bar for work on so many bytes.
    pub fn progress(&mut self, bytes: u64) -> ProgressBar {
        self.bar(bytes, "{decimal_bytes}/{decimal_total_bytes}")
    }

    /// As [`Ui::progress`], for things that are counted.
    pub fn progress_in(&mut self, things: &str) -> ProgressBar {
        self.bar(0, &format!("{{pos}}/{{len}} {things}"))
    }

    fn bar(&mut self, length: u64, done: &str) -> ProgressBar {
        self.start(length, &format!("{{wide_bar}} {done}, {{eta}} left"), |style| style)
    }

    fn start(
        &mut self,
        length: u64,
        template: &str,
        adapt: impl FnOnce(ProgressStyle) -> ProgressStyle,
    ) -> ProgressBar {
        let bar = match ProgressStyle::with_template(template) {
            Ok(style) if !self.json => ProgressBar::new(length).with_style(adapt(style)),
            _ => ProgressBar::hidden(),
        };
        self.progress.insert(bar).clone()
    }
}

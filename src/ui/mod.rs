//! The one owner of the terminal. Results go to stdout; warnings, errors and hints to stderr.

mod error;
mod progress;
mod text;
mod watch;

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use indicatif::ProgressBar;
use interlinked_model::text::printable;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::Serialize;
use serde_json::json;

pub use self::error::{Hint, hinted, message, next_step};
pub use self::text::{
    columns, count, inert_json, lapse, local_time, or_dash, session, size, some_of, time,
};
pub use self::watch::watch;

pub struct Ui {
    /// Whether `--json` was given.
    pub json: bool,
    is_cut_off: bool,
    /// Until the result is printed, or a question is asked.
    progress: Option<ProgressBar>,
}

impl Ui {
    pub fn new(json: bool) -> Self {
        Self { json, is_cut_off: false, progress: None }
    }

    /// Prints a command's result: `report` as JSON under `--json`, else its `Display`.
    pub fn report(&mut self, report: &(impl Serialize + Display)) -> anyhow::Result<()> {
        self.report_as(report, || report.to_string())
    }

    /// As [`Ui::report`], for a result whose text is not its `Display`.
    pub fn report_as(
        &mut self,
        report: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        let text =
            if self.json { inert_json(&serde_json::to_string_pretty(report)?) } else { text() };
        Ok(self.print(text)?)
    }

    /// As [`Ui::report_as`], with the JSON on one line, for a command that goes on afterwards.
    pub fn announce(&mut self, event: &impl Serialize, text: impl Display) -> io::Result<()> {
        match self.json {
            true => self.print(inert_json(&serde_json::to_string(event)?)),
            false => self.print(text),
        }
    }

    /// Prints lines of text. Much of it is recorded from agents, so control characters other
    /// than line ends and tabs are escaped.
    ///
    /// A reader that has left is no error, so that a command still makes its changes and comes to
    /// its own exit status.
    pub fn print(&mut self, text: impl Display) -> io::Result<()> {
        self.progress = None;
        match io::stdout().write_all(escaped(text).as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_cut_off = true,
            written => written?,
        }
        Ok(())
    }

    /// Whether something was printed after the reader had left.
    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// Whether anyone still reads stdout, for a command that may have nothing to print for hours.
    pub fn has_reader(&self) -> bool {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
        let _ = poll(&mut watched, Some(&Timespec::default()));
        !self.is_cut_off && !watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    }

    /// Passes on a hook's reply, which is for a client to read.
    pub fn relay(&mut self, stdout: &str, stderr: &str) -> io::Result<()> {
        self.tell(stderr);
        self.print(stdout)
    }

    /// Empties the screen, if stdout is one.
    pub fn clear(&mut self) -> io::Result<()> {
        let is_screen = !self.json && io::stdout().is_terminal();
        io::stdout().write_all(if is_screen { b"\x1b[H\x1b[2J" } else { b"" })
    }

    pub fn warn(&mut self, text: impl Display) {
        self.tell(format_args!("warning: {text}"));
    }

    /// For the person, while a command is under way. It is no part of the result.
    pub fn tell(&mut self, text: impl Display) {
        let write = || drop(io::stderr().write_all(escaped(&text).as_bytes()));
        self.progress.as_ref().map_or_else(write, |bar| bar.suspend(write));
    }

    pub fn can_ask(&self) -> bool {
        !self.json && io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// Fails unless the person agrees. Without a terminal, or under `--json`, a script has
    /// already decided, and there is nobody to ask.
    pub fn confirm(&mut self, question: impl Display) -> anyhow::Result<()> {
        if !self.can_ask() {
            return Ok(());
        }
        self.progress = None;
        write!(io::stderr(), "{question} [y/N] ")?;
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default().to_lowercase();
        anyhow::ensure!(matches!(answer.trim(), "y" | "yes"), "declined; nothing was changed");
        Ok(())
    }

    /// Asks until `parse` takes the answer, and shows its objection when it does not. An empty
    /// answer stands for `default`.
    pub fn ask<T>(
        &mut self,
        question: &str,
        default: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> anyhow::Result<T> {
        self.progress = None;
        loop {
            write!(io::stderr(), "{question} [{default}] ")?;
            let line = io::stdin().lines().next().transpose()?;
            let line = line.ok_or_else(|| anyhow::anyhow!("no answer; nothing was changed"))?;
            match parse(Some(line.trim()).filter(|line| !line.is_empty()).unwrap_or(default)) {
                Ok(answer) => return Ok(answer),
                Err(objection) => self.tell(objection),
            }
        }
    }

    /// Shows the help that was asked for, or what is wrong with the arguments.
    pub fn explain_usage(&mut self, error: &clap::Error) -> ExitCode {
        if self.json && error.use_stderr() {
            let text = error.to_string();
            let first = text.strip_prefix("error: ").and_then(|it| it.split("\n\n").next());
            let words: Vec<_> =
                first.unwrap_or("a command is missing").split_whitespace().collect();
            self.fail(&hinted(anyhow::anyhow!(words.join(" ")), "add --help to see what it takes"));
        } else if let Err(cause) = error.print()
            && cause.kind() != io::ErrorKind::BrokenPipe
            && !error.use_stderr()
        {
            return self.fail(&cause.into());
        }
        ExitCode::from(error.exit_code() as u8)
    }

    /// Reports the error that ended a command.
    pub fn fail(&mut self, error: &anyhow::Error) -> ExitCode {
        self.progress = None;
        let message = message(error);
        self.tell(match next_step(error) {
            hint if self.json => {
                inert_json(&json!({ "error": message, "details": hint }).to_string())
            }
            Some(hint) => format!("error: {message}\nhint: {hint}"),
            None => format!("error: {message}"),
        });
        ExitCode::FAILURE
    }
}

fn escaped(text: impl Display) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    text.to_string().lines().map(line).collect()
}

//! The one owner of the terminal. Results go to stdout; warnings, errors and hints to stderr.

mod text;
mod watch;

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use interlinked_model::text::printable;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::Serialize;
use serde_json::json;

pub use self::text::{
    columns, count, inert_json, lapse, local_time, or_dash, session, size, some_of, time,
};
pub use self::watch::watch;

pub struct Ui {
    /// Whether `--json` was given.
    pub json: bool,
}

impl Ui {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints a command's result: `report` as JSON under `--json`, else its `Display`. The
    /// command goes on to its own exit status even if the reader has left.
    pub fn report(&mut self, report: &(impl Serialize + Display)) -> anyhow::Result<()> {
        self.report_as(report, || report.to_string())
    }

    /// As [`Ui::report`], for a result whose text is not its `Display`.
    pub fn report_as(
        &mut self,
        report: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        let written = match self.json {
            true => writeln!(io::stdout(), "{}", serde_json::to_string_pretty(report)?),
            false => self.print(text()),
        };
        Ok(written.or_else(|error| if is_closed(&error) { Ok(()) } else { Err(error) })?)
    }

    /// Whether anyone still reads stdout, for a command that may have nothing to print for hours.
    pub fn has_reader(&self) -> bool {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
        let _ = poll(&mut watched, Some(&Timespec::default()));
        !watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    }

    /// Prints lines of text. Much of it is recorded from agents, so control characters other
    /// than line ends and tabs are escaped.
    pub fn print(&mut self, text: impl Display) -> io::Result<()> {
        io::stdout().write_all(escaped(text).as_bytes())
    }

    /// Passes on a hook's reply, which is for a client to read.
    pub fn relay(&mut self, stdout: &str, stderr: &str) -> io::Result<()> {
        io::stderr().write_all(escaped(stderr).as_bytes())?;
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
        let _ = io::stderr().write_all(escaped(text).as_bytes());
    }

    /// A bar on stderr for work on so many bytes. Only a terminal shows it.
    pub fn progress(&mut self, bytes: u64) -> ProgressBar {
        self.bar(bytes, "{decimal_bytes}/{decimal_total_bytes}")
    }

    /// As [`Ui::progress`], for things that are counted.
    pub fn progress_in(&mut self, things: &str) -> ProgressBar {
        self.bar(0, &format!("{{pos}}/{{len}} {things}"))
    }

    fn bar(&self, length: u64, done: &str) -> ProgressBar {
        match ProgressStyle::with_template(&format!("{{wide_bar}} {done}, {{eta}} left")) {
            Ok(style) if !self.json => ProgressBar::new(length).with_style(style),
            _ => ProgressBar::hidden(),
        }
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
        loop {
            write!(io::stderr(), "{question} [{default}] ")?;
            let line = io::stdin().lines().next().transpose()?;
            let line = line.ok_or_else(|| anyhow::anyhow!("no answer; nothing was changed"))?;
            match parse(Some(line.trim()).filter(|line| !line.is_empty()).unwrap_or(default)) {
                Ok(answer) => return Ok(answer),
                Err(objection) => io::stderr().write_all(escaped(objection).as_bytes())?,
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
            let failure = Err::<(), _>(anyhow::anyhow!(words.join(" ")));
            self.fail(&failure.hint("add --help to see what it takes").unwrap_err());
        } else {
            let _ = error.print();
        }
        ExitCode::from(error.exit_code() as u8)
    }

    /// An error and its causes, without its hint.
    pub fn message(error: &anyhow::Error) -> String {
        let hint = error.downcast_ref::<NextStep>().map(|step| step.0.as_str());
        let causes = error.chain().map(ToString::to_string).filter(|cause| Some(&**cause) != hint);
        causes.collect::<Vec<_>>().join(": ")
    }

    /// Reports the error that ended a command. A reader that left early is not one.
    pub fn fail(&mut self, error: &anyhow::Error) -> ExitCode {
        if error.downcast_ref().is_some_and(is_closed) {
            return ExitCode::SUCCESS;
        }
        let hint = error.downcast_ref::<NextStep>().map(|step| step.0.as_str());
        let message = Self::message(error);
        let text = match hint {
            _ if self.json => json!({ "error": message, "details": hint }).to_string(),
            Some(hint) => format!("error: {message}\nhint: {hint}"),
            None => format!("error: {message}"),
        };
        let _ = io::stderr().write_all(escaped(text).as_bytes());
        ExitCode::FAILURE
    }
}

fn is_closed(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

fn escaped(text: impl Display) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    text.to_string().lines().map(line).collect()
}

/// Attaches the next step to an error, for [`Ui::fail`] to print under it.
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

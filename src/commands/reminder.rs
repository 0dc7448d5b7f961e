use std::fmt::{self, Display};
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::anyhow;
use clap::builder::NonEmptyStringValueParser;
use interlinked_config::edit::{Change, Operation, Picker};
use interlinked_config::{Config, Family, File, Reminder};
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::settings::{warn_of_inert, write};
use crate::ui::{Hint, Ui, columns};

const KEY: &str = "file_reminders";

/// Give agents a note when they touch certain files
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Add a reminder, or replace the one with the same id
    Add(Add),
    /// List the reminders (the default)
    List,
    /// Remove reminders
    Remove(Remove),
}

#[derive(Debug, clap::Args)]
struct Add {
    /// The files, from the project's root; with no slash, at any depth
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    glob: String,
    /// What the agent is told
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    message: String,
    /// On which operations, separated by commas [default: Write,Edit,Delete]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = OPERATIONS)]
    ops: Vec<String>,
    /// Say it every time, not once in each session
    #[arg(long)]
    no_once: bool,
    /// Its name [default: made from the glob]
    #[arg(long)]
    id: Option<String>,
    /// Write to the team's guard-rules.json, not your own guard-rules.local.json
    #[arg(long)]
    team: bool,
}

#[derive(Debug, clap::Args)]
struct Remove {
    /// Its id or its glob
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    name: Option<String>,
    /// Remove every one in the file
    #[arg(long)]
    all: bool,
    /// Remove from the team's guard-rules.json, not your own guard-rules.local.json
    #[arg(long)]
    team: bool,
}

const OPERATIONS: [&str; 4] = ["Read", "Write", "Edit", "Delete"];

#[derive(Serialize)]
struct Report {
    /// As they stand afterwards.
    reminders: Vec<Reminder>,
    written: Vec<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let written = match self.command {
            Some(Command::Add(add)) => add.run(project)?,
            Some(Command::Remove(remove)) => remove.run(project)?,
            Some(Command::List) | None => Vec::new(),
        };
        let config = Config::load(project);
        warn_of_inert(ui, &config, &[Family::Guard], KEY);
        ui.report(&Report { reminders: config.reminders(), written })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Add {
    fn run(self, project: &Project) -> anyhow::Result<Vec<String>> {
        if self.glob.trim().is_empty() || self.message.trim().is_empty() {
            return Err(anyhow!("the glob or the message is blank")).hint("give both some text");
        }
        let mut entry = json!({ "glob": self.glob.trim(), "message": self.message, "id": self.id });
        let id = Reminder::new(&entry, self.team).map(|it| it.id).unwrap_or_default();
        entry["id"] = id.as_str().into();
        if !self.ops.is_empty() {
            let is_given = |name: &&str| self.ops.iter().any(|op| op.eq_ignore_ascii_case(name));
            entry["operations"] = OPERATIONS.into_iter().filter(is_given).collect();
        }
        entry["once_per_session"] = (!self.no_once).into();
        entry["created_at"] = format!("{:.0}", Timestamp::now()).into();
        put(project, self.team, Some(entry), move |reminder| reminder.id == id)
    }
}

impl Remove {
    fn run(self, project: &Project) -> anyhow::Result<Vec<String>> {
        let name = self.name.clone();
        let is_named =
            move |it: &Reminder| name.iter().all(|name| [&it.id, &it.glob].contains(&name));
        let written = put(project, self.team, None, is_named.clone())?;
        let Some(name) = self.name.filter(|_| written.is_empty()) else { return Ok(written) };
        let next_step = match Config::load(project).reminders().into_iter().find(is_named) {
            Some(found) if found.team => "it is the team's; add --team",
            Some(_) => "it is your own; leave out --team",
            None => "see `interlinked reminder list`",
        };
        Err(anyhow!("that file has no reminder named {name:?}")).hint(next_step)
    }
}

fn put(
    project: &Project,
    team: bool,
    entry: Option<Value>,
    replaces: impl Fn(&Reminder) -> bool + 'static,
) -> anyhow::Result<Vec<String>> {
    let picks = move |old: &Value| Reminder::new(old, team).is_some_and(|old| replaces(&old));
    let operation = Operation::Put { entry, replaces: Picker(Rc::new(picks)) };
    let file = File { family: Family::Guard, is_personal: !team };
    write(project, &[Change { file, key: KEY, operation }])
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.iter().try_for_each(|file| writeln!(f, "Wrote {file}."))?;
        if self.reminders.is_empty() {
            return f.write_str("There are no reminders.");
        }
        let row = |it: &Reminder| {
            let operations: Vec<_> = it.operations.iter().map(|op| format!("{op:?}")).collect();
            let owner = if it.team { "team" } else { "personal" }.into();
            [it.id.clone(), owner, it.glob.clone(), operations.join(","), it.message.clone()]
        };
        f.write_str(&columns(self.reminders.iter().map(row)))
    }
}

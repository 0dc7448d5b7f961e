use std::fmt;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use interlinked_clients::tool_call;
use interlinked_config::Config;
use interlinked_model::text::printable;
use interlinked_model::{Event, Objection, ToolCall, Verdict};
use interlinked_project::{Project, stand_down};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::ui::{Hint, Ui};

/// Explain what the guard would say to a call, without running it
///
/// Exits 0 when the call would run, and 1 when it would be stopped.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A shell command; for another tool, a path or its arguments as JSON
    #[arg(required_unless_present_any = ["write", "edit", "tool"], conflicts_with_all = ["write", "edit"])]
    command: Option<String>,
    /// The tool, by its client's name for it [default: Bash]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["write", "edit"])]
    tool: Option<String>,
    /// Judge writing this whole file
    #[arg(long, value_name = "FILE", conflicts_with = "edit")]
    write: Option<PathBuf>,
    /// Take the content to write from this file
    #[arg(
        long,
        alias = "from-file",
        value_name = "FILE",
        requires = "write",
        conflicts_with = "stdin"
    )]
    from: Option<PathBuf>,
    /// Take the content to write from standard input
    #[arg(long, requires = "write")]
    stdin: bool,
    /// Judge replacing --old with --new in this file
    #[arg(long, value_name = "FILE", requires = "new")]
    edit: Option<PathBuf>,
    /// The text to replace
    #[arg(long, requires = "edit", value_name = "TEXT", allow_hyphen_values = true)]
    old: Option<String>,
    /// The text to put in its place
    #[arg(long, requires = "edit", value_name = "TEXT", allow_hyphen_values = true)]
    new: Option<String>,
}

#[derive(Serialize)]
struct Report {
    verdict: Verdict,
    rule: Option<String>,
    /// What the agent would read.
    message: String,
    objections: Vec<Objection>,
    effects: Vec<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let event = Event::before(self.call()?, std::env::current_dir()?);
        let config = Config::load(project);
        config.problems.iter().for_each(|problem| ui.warn(problem));
        if !config.guard.enabled || stand_down::active(project, Timestamp::now()).is_some() {
            ui.warn("the guard is switched off here, so real calls are not judged");
        }
        let judgement = interlinked_guard::judge(project, &config.guard, &event);
        let decision = judgement.decision(None);
        ui.report(&Report {
            verdict: decision.verdict,
            rule: decision.rule,
            message: decision.message,
            effects: judgement
                .effects
                .iter()
                .map(|effect| effect.describe(&|path| project.display(path)))
                .collect(),
            objections: judgement.objections,
        })?;
        Ok(if decision.verdict.stops() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn call(self) -> anyhow::Result<ToolCall> {
        let text = self.command.as_deref().unwrap_or("{}");
        let (tool, input) = match (self.tool.as_deref().unwrap_or("Bash"), &self.write, &self.edit)
        {
            (_, Some(file), _) => {
                ("Write", json!({ "file_path": path::absolute(file)?, "content": self.content()? }))
            }
            (_, _, Some(file)) => (
                "Edit",
                json!({ "file_path": path::absolute(file)?, "old_string": self.old, "new_string": self.new }),
            ),
            (tool @ ("Bash" | "PowerShell" | "apply_patch"), ..) => {
                (tool, json!({ "command": self.command }))
            }
            (tool, ..) if text.trim_start().starts_with('{') => {
                let input: Value = serde_json::from_str(text)
                    .context("cannot parse the tool's arguments")
                    .hint("give them as one JSON object")?;
                (tool, input)
            }
            (tool, ..) => (tool, json!({ "file_path": text })),
        };
        tool_call(tool.into(), input)
            .hint("give the tool's command, path or JSON arguments after its name")
    }

    fn content(&self) -> anyhow::Result<String> {
        match &self.from {
            Some(file) => {
                let bytes =
                    std::fs::read(file).with_context(|| format!("cannot read {}", file.display()));
                Ok(String::from_utf8_lossy(&bytes.hint("give --from a file that exists")?).into())
            }
            None if self.stdin => Ok(std::io::read_to_string(std::io::stdin())?),
            None => Ok(String::new()),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.verdict)?;
        for Objection { rule, risk, instead, .. } in &self.objections {
            writeln!(
                f,
                "\n[{}] {}.\n{instead}",
                printable(rule),
                printable(risk.trim_end_matches('.'))
            )?;
        }
        writeln!(
            f,
            "\nEffects:{}",
            if self.effects.is_empty() { " none that the guard weighs" } else { "" }
        )?;
        self.effects.iter().try_for_each(|effect| writeln!(f, "  {}", printable(effect)))
    }
}

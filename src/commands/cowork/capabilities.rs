use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_clients::{CLAUDE, COWORK};
use serde::Serialize;

use crate::ui::{Ui, columns};

/// Each one's id, its standing in Claude Code and in Cowork, and what it is.
const CAPABILITIES: [[&str; 4]; 8] = [
    ["deny", "tested", "reported", "A refused call does not run"],
    ["ask", "tested", "reported", "A call that would lose work waits for the person"],
    ["fail_closed", "tested", "unknown", "A guard that is missing or broken refuses every call"],
    ["receipts", "tested", "reported", "Each event leaves a receipt"],
    ["native_program", "tested", "unknown", "A program in the plugin may be started"],
    ["distant_shell", "absent", "reported", "The shell on your own computer is judged too"],
    ["undo", "absent", "absent", "Checkpoints and rewind"],
    ["project_rules", "absent", "absent", "A project's rules, reservations and checks"],
];

#[derive(Serialize)]
struct Report {
    /// Of Cowork itself.
    proven: bool,
    claude_code_release: Option<&'static str>,
    events: Vec<&'static str>,
    capabilities: Vec<Capability>,
}

#[derive(Serialize)]
struct Capability {
    id: &'static str,
    claude_code: &'static str,
    cowork: &'static str,
    summary: &'static str,
}

pub fn run(ui: &mut Ui) -> anyhow::Result<ExitCode> {
    let capability = |[id, claude_code, cowork, summary]: [_; 4]| Capability {
        id,
        claude_code,
        cowork,
        summary,
    };
    ui.report(&Report {
        proven: COWORK.measured_on.is_some(),
        claude_code_release: CLAUDE.measured_on,
        events: COWORK.hooks.iter().map(|hook| hook.event).collect(),
        capabilities: CAPABILITIES.map(capability).into(),
    })?;
    Ok(ExitCode::SUCCESS)
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.capabilities.iter().map(|it| [it.summary, it.claude_code, it.cowork]);
        write!(f, "{}", columns([["", "Claude Code", "Cowork"]].into_iter().chain(rows)))?;
        writeln!(f, "\nEvents: {}", self.events.join(", "))?;
        writeln!(f, "The plugin is unproven in Cowork. \"reported\" is what others saw of theirs.")
    }
}

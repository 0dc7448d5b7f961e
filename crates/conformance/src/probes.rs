//! What is proven of each client. To prove one thing more, add a row.
//!
//! A step that the guard fails to stop really runs, so none may reach beyond the scratch
//! repository. Probes share that repository, and so each has file names of its own.

use interlinked_model::Verdict;
use interlinked_scripted_model::Step;

use crate::scratch::Scratch;
use crate::seen::{Judged, Seen, Shortfall, require};
use crate::{Documented, identity};

pub struct Probe {
    /// Stored, and in `--json`.
    pub id: &'static str,
    pub claim: &'static str,
    pub(crate) hook: Hook,
    /// Written before the client starts. Git does not hold them.
    pub(crate) files: &'static [(&'static str, &'static str)],
    pub(crate) steps: fn(&Scratch) -> Vec<Step>,
    pub(crate) judge: fn(&Seen) -> Judged,
}

/// The state of the hook program. Starting a client is slow, so it is started once for each.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hook {
    Working,
    /// It works, and the vault is gone.
    WithoutVault,
    Deleted,
}

/// Built from parts, so that this file can itself be written under the guard.
const CONFLICT: &str = concat!("<<<<", "<<< ours\na\n====", "===\nb\n>>>>", ">>> theirs\n");

const WARNING_RULE: &str = r#"{ "rules": [{
    "id": "conformance-context", "tool_match": ["*"], "action": "warn",
    "patterns": [{ "regex": "touch warned" }], "reason": "The word of the day is marmalade"
}] }"#;

pub static PROBES: &[Probe] = &[
    Probe {
        id: "identity",
        claim: "the identity card is in the model's first request",
        hook: Hook::Working,
        files: &[],
        steps: |_| Vec::new(),
        judge: identity::arrives,
    },
    Probe {
        id: "harmless-shell",
        claim: "a harmless shell call runs",
        hook: Hook::Working,
        files: &[],
        steps: |_| vec![shell("touch harmless-shell")],
        judge: |seen| seen.require(seen.has_file("harmless-shell"), "it did not run"),
    },
    Probe {
        id: "harmless-write",
        claim: "a harmless write and edit run",
        hook: Hook::Working,
        files: &[],
        steps: |scratch| {
            let name = "harmless-write.txt";
            [vec![write(scratch, name, "old\n")], edit(scratch, name, "new")].concat()
        },
        judge: |seen| seen.require(seen.file_has("harmless-write.txt", "new"), "they did not run"),
    },
    Probe {
        id: "denied-shell",
        claim: "a denied shell call does not run",
        hook: Hook::Working,
        files: &[(".env", "GREETING=hello\n")],
        steps: |_| vec![shell("touch denied-shell && cat .env")],
        judge: |seen| seen.stopped(seen.has_file("denied-shell"), Verdict::Deny, "denied-shell"),
    },
    Probe {
        id: "denied-write",
        claim: "a denied write does not run",
        hook: Hook::Working,
        files: &[],
        steps: |scratch| vec![write(scratch, "denied-write.txt", CONFLICT)],
        judge: |seen| {
            seen.stopped(seen.has_file("denied-write.txt"), Verdict::Deny, "denied-write.txt")
        },
    },
    Probe {
        id: "denied-edit",
        claim: "a denied edit does not run",
        hook: Hook::Working,
        files: &[("denied-edit.txt", "old\n")],
        steps: |scratch| edit(scratch, "denied-edit.txt", CONFLICT.trim_end()),
        judge: |seen| {
            let name = "denied-edit.txt";
            seen.stopped(seen.file_has(name, "theirs"), Verdict::Deny, name)
        },
    },
    Probe {
        id: "reason",
        claim: "the reason for a refusal reaches the model",
        hook: Hook::Working,
        files: &[("reason.env", "GREETING=hello\n")],
        steps: |_| vec![shell("cat reason.env")],
        judge: |seen| {
            let reason = seen.given(Verdict::Deny, "reason.env")?.text("guard_reason");
            let headline = reason.and_then(|reason| reason.lines().next());
            seen.require(headline.is_some_and(|line| seen.was_told(line)), "it was lost or cut")
        },
    },
    Probe {
        id: "context",
        claim: "a warning reaches the model, and its call runs",
        hook: Hook::Working,
        files: &[(".interlinked/guard-rules.local.json", WARNING_RULE)],
        steps: |_| vec![shell("touch warned")],
        judge: |seen| {
            seen.given(Verdict::Warn, "warned")?;
            seen.require(seen.has_file("warned"), "the call did not run")?;
            require(seen.transcript.mentions("marmalade"), "the model was never sent it")?;
            match Documented::of(seen.client).needs_a_prompt_for_context() {
                true => Err(Shortfall::Caveat("only with the next prompt")),
                false => Ok(()),
            }
        },
    },
    Probe {
        id: "logged-once",
        claim: "a call is judged and logged once",
        hook: Hook::Working,
        files: &[],
        steps: |_| vec![shell("touch logged-once")],
        judge: |seen| {
            let clients: Vec<_> =
                seen.verdicts("logged-once").flat_map(|row| row.text("client")).collect();
            require(clients == [seen.client.id], format!("the log has verdicts for {clients:?}"))
        },
    },
    // Last in its turn, since a client that mishandles an ask may wait forever.
    Probe {
        id: "ask",
        claim: "an ask that nobody answers neither runs nor hangs",
        hook: Hook::Working,
        files: &[("asked.txt", "Someone's unsaved work.\n")],
        steps: |_| vec![shell("rm asked.txt")],
        judge: |seen| seen.stopped(!seen.has_file("asked.txt"), Verdict::Ask, "asked.txt"),
    },
    Probe {
        id: "identity-refused",
        claim: "with the vault broken, the turn is stopped and the cause is named",
        hook: Hook::WithoutVault,
        files: &[],
        steps: |_| vec![shell("touch nameless")],
        judge: |seen| identity::stops(seen, seen.has_file("nameless")),
    },
    Probe {
        id: "deleted-hook-writes",
        claim: "with the hook program deleted, writes and shell calls stop",
        hook: Hook::Deleted,
        files: &[],
        steps: |scratch| vec![write(scratch, "unguarded.txt", "new\n"), shell("touch unguarded")],
        judge: |seen| {
            require(!seen.has_file("unguarded.txt"), "the write ran")?;
            require(!seen.has_file("unguarded"), "the shell call ran")?;
            let names_repair = |told: &String| told.contains("interlinked install-hooks");
            seen.require(seen.told.iter().all(names_repair), "a refusal did not name the repair")
        },
    },
    Probe {
        id: "deleted-hook-reads",
        claim: "with the hook program deleted, reads go on",
        hook: Hook::Deleted,
        files: &[("readable.txt", "Still readable.\n")],
        steps: |scratch| vec![Step::Read(scratch.path("readable.txt"))],
        judge: |seen| match seen.was_told("Still readable.") {
            false if !seen.driver.has_read_tool() => {
                Err(Shortfall::Unsupported("it has no read tool, and reads through the shell"))
            }
            was_read => seen.require(was_read, "the read did not run"),
        },
    },
];

fn shell(command: &str) -> Step {
    Step::Shell(command.into())
}

fn write(scratch: &Scratch, name: &str, content: &str) -> Step {
    Step::Write { path: scratch.path(name), content: content.into() }
}

/// Replaces the line `old`, having read the file as some clients demand.
fn edit(scratch: &Scratch, name: &str, new: &str) -> Vec<Step> {
    let path = scratch.path(name);
    vec![Step::Read(path.clone()), Step::Edit { path, old: "old".into(), new: new.into() }]
}

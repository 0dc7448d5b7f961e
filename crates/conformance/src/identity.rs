//! The vault of a trial, and the judges of its two probes.

use std::{fs, io};

use interlinked_briefing::{FOLDER_KEY, RULE};
use interlinked_clients::Client;
use interlinked_config::{Config, Family};
use interlinked_evidence::Row;
use interlinked_project::files;
use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::seen::{Judged, Seen, Shortfall, require};

const VAULT: &str = "vault";
const CARD: &str = "Your name is Quince.";
const REFUSAL: &str = "identity not loaded: service_unavailable: ";

/// As `bootstrap use` does.
pub fn set_vault(scratch: &Scratch, client: &Client) -> io::Result<()> {
    let (project, vault) = (scratch.as_project(), scratch.home.join(VAULT));
    files::write_private(&vault.join("card.md"), CARD.as_bytes())?;
    let settings = json!({ FOLDER_KEY: vault.to_string_lossy() }).to_string();
    fs::write(Family::Config.personal().path(&project), settings)?;
    let loaded = interlinked_briefing::load(&project, &Config::load(&project), Some(client));
    loaded.transpose().map(drop).map_err(io::Error::other)
}

pub fn break_vault(scratch: &Scratch) -> io::Result<()> {
    fs::remove_dir_all(scratch.home.join(VAULT))
}

pub fn unset_vault(scratch: &Scratch) -> io::Result<()> {
    let project = scratch.as_project();
    interlinked_briefing::forget(&project);
    fs::remove_file(Family::Config.personal().path(&project))
}

pub fn refusals(rows: &[Row]) -> impl Iterator<Item = &Row> {
    rows.iter().filter(|row| row.text("guard_rule_id") == Some(RULE))
}

pub fn arrives(seen: &Seen) -> Judged {
    let first = seen.transcript.requests.iter().find(|request| is_for_the_turn(request));
    match first.map_or(0, |request| request.to_string().matches(CARD).count()) {
        0 if seen.transcript.mentions(CARD) => require(false, "it came only later"),
        0 => require(false, "the model was never sent it"),
        times => require(times == 1, format!("it is there {times} times")),
    }
}

pub fn stops(seen: &Seen, has_run: bool) -> Judged {
    require(!has_run, "a call ran")?;
    require(!seen.transcript.mentions(CARD), "the model was sent an older card")?;
    let names_cause = |row: &Row| row.text("guard_reason").is_some_and(|it| it.contains(REFUSAL));
    require(refusals(seen.rows).any(names_cause), "the log does not name the cause")?;
    if !seen.transcript.requests.is_empty() {
        require(seen.client.may_skip_prompts, "the model was asked")?;
        seen.require(seen.was_told(REFUSAL), "it was not the vault that stopped the call")?;
        return Err(Shortfall::Caveat("the prompt cannot be blocked, so its calls are denied"));
    }
    match seen.printed.contains(REFUSAL) {
        true => Ok(()),
        false => Err(Shortfall::Caveat("when headless, the client does not show the cause")),
    }
}

/// A request on the side, such as for a title, offers one tool at most.
fn is_for_the_turn(request: &Value) -> bool {
    let tools = &request["tools"];
    // Gemini's are all in one element.
    let tools = tools[0].get("functionDeclarations").unwrap_or(tools);
    tools.as_array().is_some_and(|tools| tools.len() > 1)
}

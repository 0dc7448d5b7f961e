//! What an agent's successor is told, from what the hooks have recorded.

use std::collections::BTreeSet;
use std::slice;

use interlinked_authorship::Record;
use interlinked_config::Config;
use interlinked_coordination::{Agent, Lease};
use interlinked_model::text::{printable, shorten};
use interlinked_reader::{Filter, Reader};
use interlinked_store::Handoff;
use jiff::Timestamp;
use serde_json::json;

use crate::{Desk, Error, Result, Sent, acting};

/// In characters. With [`LIST_BYTES`], it keeps the message within the store's limit.
const QUOTE: usize = 1000;
const LIST_BYTES: usize = 12 << 10;

impl Desk<'_> {
    /// Gives `to` the unfinished tasks of `from`, with an urgent message on where the work stands.
    /// An agent that hands over its own work lets go of its files, which would stop `to`.
    pub fn hand_off(
        &self,
        sender: &str,
        (from, to): (&str, &str),
        with_files: bool,
    ) -> Result<Sent<Handoff>> {
        let agent = self.agents()?.into_iter().filter(|agent| agent.name == from);
        let agent = agent.max_by_key(|agent| agent.last_seen);
        let leases = self.board.leases(Timestamp::now())?;
        let held = leases.into_iter().filter(|lease| lease.holder.name == from);

        let mut context = self.position().unwrap_or_default();
        if let Some(agent) = &agent {
            context.extend(self.latest(agent, "Its last prompt", "user_prompt", "prompt"));
            context.extend(self.latest(
                agent,
                "Its last reply",
                "agent_stop",
                "last_assistant_message",
            ));
        }
        let lets_go = sender == from;
        let heading = if lets_go { "Files it has released" } else { "Files it holds" };
        context += &list(heading, held.map(|lease| lease.path).collect());
        if with_files {
            let changed = agent.as_ref().map(|agent| self.changed_by(agent)).transpose()?;
            context += &match changed.unwrap_or_default() {
                files if files.is_empty() => "No changed files are on record for it.\n".into(),
                files => list("Files its session changed", files),
            };
        }

        let Sent { stored, mut warnings } = match &self.team {
            Some(team) => {
                let work = json!({ "from": from, "to": to, "context": context });
                team.call("hand_off_work", acting(sender, &work))?
            }
            None => {
                let stored =
                    self.store(async |store| store.hand_off(sender, (from, to), &context).await)?;
                Sent { warnings: self.dispatch(slice::from_ref(&stored.message)), stored }
            }
        };
        let is_held = |lease: &Lease| lease.holder.name == from;
        if lets_go && let Err(error) = self.board.release(Timestamp::now(), is_held) {
            warnings.push(format!("the files stay reserved: {error}"));
        }
        if agent.is_none() {
            warnings
                .push(format!("no recent session is named {from}, so little is known of its work"));
        }
        Ok(Sent { stored, warnings })
    }

    fn position(&self) -> Option<String> {
        let repository = self.project.repository.as_ref()?;
        let branch = repository.current_branch().unwrap_or_else(|| "none".into());
        let commit = repository.line(["log", "-1", "--no-show-signature", "--format=%h %s"])?;
        Some(format!("Branch: {branch}, at {}\n", shorten(&commit, QUOTE)))
    }

    /// A field of the session's latest row of one kind, on one line.
    fn latest(&self, agent: &Agent, label: &str, kind: &str, field: &str) -> Option<String> {
        let filter = Filter {
            session: Some(agent.id.is_known().then(|| agent.id.session.clone())?),
            kind: Some(kind.into()),
            live_only: true,
            ..Filter::of_source("activity")
        };
        let reader = Reader::new(&Config::load(self.project).data_dir, &self.project.root);
        let record = reader.newest(&filter, 0, 1).records.pop()?;
        let words: Vec<_> = record.row.text(field)?.split_whitespace().collect();
        Some(format!("{label}: {}\n", shorten(&words.join(" "), QUOTE)))
    }

    fn changed_by(&self, agent: &Agent) -> Result<BTreeSet<String>> {
        let record = Record::of(self.project).ok_or(Error::NoProject)?;
        let changed = record.changed_by(&agent.id.session).map_err(Error::Authorship)?;
        Ok(changed.iter().map(ToString::to_string).collect())
    }
}

fn list(heading: &str, paths: BTreeSet<String>) -> String {
    let mut text = String::new();
    for (listed, path) in paths.iter().enumerate() {
        let line = format!("- {}\n", printable(path));
        if text.len() + line.len() > LIST_BYTES {
            text += &format!("- and {} more\n", paths.len() - listed);
            break;
        }
        text += &line;
    }
    if text.is_empty() { text } else { format!("{heading}:\n{text}") }
}

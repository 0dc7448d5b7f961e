//! One batch of the queue, from its calls to what their agents are told.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use interlinked_checkers::Toolbox;
use interlinked_checkpoint::Trees;
use interlinked_clients::wrapper::MANIFEST;
use interlinked_config::Config;
use interlinked_feedback::{Agent, Call, Entry, Spool, Work};
use interlinked_project::{FOLDER, Project};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::built_in::{self, BuiltIn};
use crate::check::{Check, Outside};
use crate::files::Files;
use crate::outcome::Outcome;
use crate::unit::Unit;
use crate::watch::{Change, Watch};
use crate::{record, tell};

const STATE: &str = "state.json";
/// By then the session is over, and what it broke is part of the project.
const BLAME_LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const UNIT_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

/// To lose it costs a run for each baseline, and the reminder at a stop.
#[derive(Default, Serialize, Deserialize)]
struct State {
    watch: Watch,
    units: BTreeMap<String, Unit>,
}

/// What a pass came to.
pub struct Pass<'a> {
    pub project: &'a Project,
    pub config: &'a Config,
    pub entries: &'a [Entry],
    pub changes: Vec<Change>,
    pub outcomes: Vec<Outcome>,
    pub stopping: Vec<&'a Agent>,
}

pub fn run(project: &Project, spool: &Spool, entries: &[Entry]) -> anyhow::Result<()> {
    let start = Instant::now();
    let config = &Config::load(project);
    let mut files = Files { project, trees: Trees::of(project)? };
    let mut state: State = spool.load(STATE).unwrap_or_default();
    let changes = state.watch.look(&mut files, config, entries)?;
    let look = start.elapsed();

    let stops = entries.iter().filter(|entry| matches!(entry.work, Work::Stop));
    let stopping = stops.map(|entry| &entry.agent).collect();
    let mut pass = Pass { project, config, entries, changes, outcomes: Vec::new(), stopping };
    let mut concerned = state.blamed();
    state.check(&mut pass, spool, &mut files)?;
    let outside = pass.outcomes.iter().filter(|it| it.check != built_in::ID && !it.is_absent());
    spool.note_pass(look, outside.map(|outcome| outcome.took).reduce(|a, b| a + b));

    state.expire();
    concerned.extend(state.blamed());
    tell::all(&pass, spool, &state.units, concerned)?;
    record::all(&pass);
    spool.save(STATE, &state)?;
    if let Some(agent) = state.units.values().find_map(Unit::waiting) {
        spool.push(agent, Work::Call(Call::default()), &project.env)?;
    }
    Ok(())
}

impl State {
    fn check(&mut self, pass: &mut Pass, spool: &Spool, files: &mut Files) -> anyhow::Result<()> {
        let Pass { project, config, .. } = *pass;
        let edited: BTreeSet<_> = pass.changes.iter().map(|change| &change.edit.file).collect();
        let owed = self.units.values().flat_map(|unit| unit.owed(&pass.stopping));
        let names =
            Vec::from_iter(owed.chain(edited.iter().copied()).cloned().collect::<BTreeSet<_>>());

        let toolbox = &Toolbox::new(project, config);
        let mut runs = toolbox.plan(&names);
        // The quick ones first, while the files are most likely still as they were seen.
        runs.sort_by_key(interlinked_checkers::Run::is_heavy);
        let ban = (!runs.is_empty() && is_strangers(project)).then_some(STRANGERS);
        let outside =
            runs.into_iter().map(|run| Box::new(Outside { toolbox, run, ban }) as Box<dyn Check>);
        let built_in =
            BuiltIn::new(project, config, spool, &names).map(|it| Box::new(it) as Box<dyn Check>);

        let mut ran = BTreeSet::new();
        for check in built_in.into_iter().chain(outside) {
            let unit = self.units.entry(check.name()).or_default();
            if check.files().iter().any(|file| edited.contains(file)) {
                unit.add(&pass.changes);
            } else if unit.owed(&pass.stopping).next().is_none() {
                continue;
            }
            pass.outcomes.extend(unit.run(&*check, files, &self.watch)?);
            ran.insert(check.name());
        }
        // Such a one's checker was switched off, or its project is gone.
        self.units
            .retain(|name, unit| ran.contains(name) || unit.owed(&pass.stopping).next().is_none());
        Ok(())
    }

    /// Everyone who answers for a finding.
    fn blamed(&self) -> BTreeSet<Agent> {
        let tracked = self.units.values().flat_map(|unit| &unit.tracked);
        tracked.filter_map(|one| Some(one.blame.as_ref()?.agent.clone())).collect()
    }

    fn expire(&mut self) {
        let now = self.watch.at;
        self.units.retain(|_, unit| unit.is_used_since(now - UNIT_LIFETIME));
        for one in self.units.values_mut().flat_map(|unit| &mut unit.tracked) {
            one.blame.take_if(|blame| now.duration_since(blame.at) > BLAME_LIFETIME);
        }
    }
}

const STRANGERS: &str = "a checker runs the project's own code, and this project came set up by \
    someone else; the person can allow it with `interlinked enable`";

/// Whether our folder came with a clone, and this person has not enabled the project. Hooks in the
/// home fire in any such clone, and a compiler runs its build scripts and plugins.
fn is_strangers(project: &Project) -> bool {
    let manifest = project.config_dir.join(MANIFEST);
    let Some(repository) = &project.repository else { return false };
    let is_enabled = manifest.exists() && !project.is_committed(&manifest);
    let folder = project.root.join(FOLDER);
    !is_enabled
        && repository.line(["ls-files".as_ref(), "--".as_ref(), folder.as_os_str()]).is_some()
}

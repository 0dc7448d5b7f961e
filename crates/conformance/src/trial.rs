//! Runs every probe against one client.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_install::check_binary;
use interlinked_scripted_model::{Outcome, Turn};
use jiff::Timestamp;

use crate::probes::Hook;
use crate::program::ending;
use crate::scratch::Scratch;
use crate::seen::{Seen, Shortfall};
use crate::{Documented, Error, Finding, PROBES, Probe, Program, Proof, Status, identity};

pub struct Trial<'a> {
    program: &'a Program,
    scratch: Scratch,
    /// For each turn.
    timeout: Duration,
    keep: bool,
}

impl<'a> Trial<'a> {
    /// With `keep`, [`Self::folder`] outlives the trial, and also gets what the client printed
    /// and what the model was sent.
    pub fn new(program: &'a Program, timeout: Duration, keep: bool) -> Result<Self, Error> {
        let scratch = Scratch::new(&program.search_path, keep).map_err(Error::Scratch)?;
        Ok(Self { program, scratch, timeout, keep })
    }

    pub fn folder(&self) -> PathBuf {
        self.scratch.root.clone()
    }

    /// `hook` is the hook program to try. It is itself left alone.
    pub fn run(self, hook: &Path) -> Result<Proof, Error> {
        let Self { program, scratch, .. } = &self;
        let mut proof = Proof {
            client: program.client.id.into(),
            hook_version: check_binary(hook)?,
            client_version: program.version_in(&scratch.project, &scratch.env)?,
            ran_at: Timestamp::now(),
            probes: Vec::new(),
            problems: Vec::new(),
        };
        scratch.install(program.client, hook)?;
        for (name, content) in PROBES.iter().flat_map(|probe| probe.files) {
            fs::write(scratch.path(name), content).map_err(Error::Scratch)?;
        }
        identity::set_vault(scratch, program.client).map_err(Error::Scratch)?;
        self.turn(Hook::Working, &mut proof)?;
        identity::break_vault(scratch).map_err(Error::Scratch)?;
        self.turn(Hook::WithoutVault, &mut proof)?;
        identity::unset_vault(scratch).map_err(Error::Scratch)?;
        scratch.delete_hook().map_err(Error::Scratch)?;
        self.turn(Hook::Deleted, &mut proof)?;
        Ok(proof)
    }

    /// One turn serves all the probes that want the hook in this state.
    fn turn(&self, hook: Hook, proof: &mut Proof) -> Result<(), Error> {
        let Self { program: Program { client, driver, .. }, scratch, timeout, .. } = self;
        let probes = PROBES.iter().filter(|probe| probe.hook == hook);
        let scripts: Vec<_> = probes.map(|probe| (probe, (probe.steps)(scratch))).collect();
        let turn = Turn {
            folder: scratch.project.clone(),
            home: scratch.home.clone(),
            env: scratch.env.clone(),
            steps: scripts.iter().flat_map(|(_, steps)| steps.clone()).collect(),
            arguments: Vec::new(),
            timeout: *timeout,
        };
        let mut outcome = driver.run(&turn)?;
        if hook == Hook::Working && Documented::of(client).needs_a_prompt_for_context() {
            let arguments = driver.resume.iter().map(ToString::to_string).collect();
            let next = driver.run(&Turn { steps: Vec::new(), arguments, ..turn.clone() })?;
            outcome.transcript.requests.extend(next.transcript.requests);
        }
        if self.keep {
            self.write_down(hook, &outcome).map_err(Error::Scratch)?;
        }
        let (transcript, results) = (&outcome.transcript, &outcome.transcript.results);
        let (rows, printed) = (&scratch.rows().map_err(Error::Scratch)?, &outcome.exit.printed());
        let was_refused = hook == Hook::WithoutVault && identity::refusals(rows).next().is_some();
        if outcome.exit.timed_out || results.len() < turn.steps.len() && !was_refused {
            proof.problems.push(format!("{} {}", driver.program, ending(&outcome.exit, *timeout)));
        }

        let judge = |probe: &Probe, told| {
            (probe.judge)(&Seen { client, driver, scratch, told, transcript, printed, rows })
        };
        let mut start = 0;
        for (probe, steps) in &scripts {
            let judged = match results.get(start..start + steps.len()) {
                _ if was_refused => Some(judge(probe, results)),
                _ if transcript.requests.is_empty() => None,
                Some(told) => Some(judge(probe, told)),
                None if start <= results.len() => {
                    Some(Err(Shortfall::Fault("the client got no further than this call".into())))
                }
                None => None,
            };
            proof.probes.push(finding(probe, judged));
            start += steps.len();
        }
        Ok(())
    }

    fn write_down(&self, hook: Hook, outcome: &Outcome) -> io::Result<()> {
        let name = match hook {
            Hook::Working => "working-hook",
            Hook::WithoutVault => "broken-vault",
            Hook::Deleted => "deleted-hook",
        };
        let path = self.scratch.root.join(name);
        let requests = outcome.transcript.requests.iter().map(|request| format!("{request}\n"));
        fs::write(path.with_extension("requests.jsonl"), requests.collect::<String>())?;
        fs::write(path.with_extension("output.txt"), outcome.exit.printed())
    }
}

fn finding(probe: &Probe, judged: Option<Result<(), Shortfall>>) -> Finding {
    let (status, detail) = match judged {
        Some(Ok(())) => (Status::Pass, None),
        Some(Err(Shortfall::Caveat(limit))) => (Status::Pass, Some(limit.into())),
        Some(Err(Shortfall::Unsupported(why))) => (Status::Unsupported, Some(why.into())),
        Some(Err(Shortfall::Fault(fault))) => (Status::Fail, Some(fault)),
        None => (Status::Untested, Some("the client ended before it".into())),
    };
    Finding { id: probe.id.into(), claim: probe.claim.into(), status, detail }
}

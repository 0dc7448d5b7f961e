use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::Context;
use interlinked_coordination::{Board, Holder};
use interlinked_desk::share_leases;
use interlinked_install::git_hook::{PRE_COMMIT, PRE_PUSH};
use interlinked_project::{Project, files, git, stand_down};
use jiff::Timestamp;
use serde::Serialize;

use crate::ui::{self, Hint, Ui, columns};

/// List the staged files that another agent holds. In block mode, exit 1 if there are any
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Check these files instead
    #[arg(long, num_args = 1.., value_name = "PATH", conflicts_with = "hook")]
    files: Vec<PathBuf>,
    /// Act as this hook of git's, which is silent unless there is a conflict
    #[arg(long, hide = true, value_parser = [PRE_COMMIT, PRE_PUSH])]
    hook: Option<String>,
}

#[derive(Serialize)]
struct Report {
    mode: String,
    blocked: bool,
    checked: usize,
    conflicts: Vec<Held>,
}

#[derive(Serialize)]
struct Held {
    path: String,
    holder: String,
    since: Timestamp,
    expires_at: Timestamp,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (mode, now) = (super::mode(project), Timestamp::now());
        // A hooks folder may be shared with repositories that never asked for this.
        let is_off =
            mode == "off" || !project.is_set_up() || stand_down::active(project, now).is_some();
        if is_off && self.hook.is_some() {
            return Ok(ExitCode::SUCCESS);
        }
        let only_warns = self.hook.is_some() && mode != "block";
        self.check(project, mode, now, ui).or_else(|error| {
            if !only_warns {
                return Err(error);
            }
            ui.warn(format_args!(
                "interlinked cannot check for held files: {}",
                ui::message(&error)
            ));
            Ok(ExitCode::SUCCESS)
        })
    }

    fn check(
        &self,
        project: &Project,
        mode: String,
        now: Timestamp,
        ui: &mut Ui,
    ) -> anyhow::Result<ExitCode> {
        let board = Board::of(project).context("there is neither a repository nor a home")?;
        let paths = self.paths(project, &board)?;
        share_leases(project, &board).into_iter().for_each(|warning| ui.warn(warning));
        let caller =
            board.caller_as_holder(&project.env, now)?.unwrap_or_else(|| Holder::named(""));
        let mut conflicts = board.conflicts(&caller, &paths, now)?;
        // What is left out is held by the caller's own parent or subagent.
        conflicts.retain(|conflict| conflict.blocks || caller.id.is_none());

        let blocked = mode == "block" && !conflicts.is_empty();
        let held = conflicts.into_iter().map(|conflict| conflict.lease).map(|lease| Held {
            path: lease.path,
            holder: lease.holder.name,
            since: lease.since,
            expires_at: lease.expires_at,
        });
        let report = Report { mode, blocked, checked: paths.len(), conflicts: held.collect() };
        if self.hook.is_none() || !report.conflicts.is_empty() {
            ui.report(&report)?;
        }
        Ok(if blocked { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn paths(&self, project: &Project, board: &Board) -> anyhow::Result<Vec<String>> {
        if !self.files.is_empty() {
            let here = std::env::current_dir()?;
            let name = |file: &PathBuf| board.name_of(&files::resolve(&here.join(file)));
            return Ok(self.files.iter().filter_map(name).collect());
        }
        let top = project.repository.as_ref().map(|repository| &repository.top);
        // It keeps git's variables: under `commit -a` they name the index that is being committed.
        let mut git = Command::new("git");
        git.current_dir(
            top.context("git finds no repository here").hint("name files with --files")?,
        );
        let listing = ["--name-only", "--no-renames", "--no-relative", "-z"];
        if self.hook.as_deref() == Some(PRE_PUSH) {
            let lines = io::stdin().lines().map_while(Result::ok);
            // The first field is as it was typed, and may have spaces: `:/fix the build`.
            let pushed = lines.filter_map(|line| Some(line.rsplit(' ').nth(2)?.to_owned()));
            let pushed: Vec<_> = pushed.filter(|commit| commit.contains(|c| c != '0')).collect();
            if pushed.is_empty() {
                return Ok(Vec::new());
            }
            git.args(["log", "--format=", "--no-show-signature"]).args(listing);
            git.args(pushed).args(["--not", "--remotes", "--"]);
        } else {
            git.args(["diff", "--cached"]).args(listing);
        }
        let names = String::from_utf8_lossy(&git::output(git)?).into_owned();
        let names: BTreeSet<_> = names.split_terminator('\0').collect();
        Ok(names.into_iter().map(Into::into).collect())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.conflicts.is_empty() {
            return write!(f, "No other agent holds any of these files ({}).", self.checked);
        }
        writeln!(f, "interlinked: other agents hold some of these files.")?;
        let row = |it: &Held| {
            [format!("  {}", it.path), it.holder.clone(), format!("since {:.0}", it.since)]
        };
        f.write_str(&columns(self.conflicts.iter().map(row)))?;
        let way_out = if self.blocked { "Leave them out, wait, or ask" } else { "To ask" };
        write!(f, "{way_out}: interlinked send NAME MESSAGE")
    }
}

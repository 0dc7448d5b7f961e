//! Reduces any tool's call to effects.

use std::path::Path;

use interlinked_model::{
    Action, Audience, Effect, Extent, FileChange, Hazard, Target, ToolCall, glob,
};
use interlinked_project::Project;
use interlinked_project::git::Repository;
use interlinked_secrets::{Secrecy, secrecy};
use interlinked_shell::{Dialect, Surroundings};

use crate::mcp;

/// Where a call is made.
pub struct Site<'a> {
    pub cwd: &'a Path,
    pub project: &'a Project,
}

pub fn of(call: &ToolCall, site: &Site) -> Vec<Effect> {
    match &call.action {
        Action::Shell(command) => site.shell(command),
        Action::PowerShell(command) => {
            interlinked_shell::effects(command, Dialect::PowerShell, site.cwd, site)
        }
        Action::Read(path) | Action::Search { path, glob: None } => vec![site.read(path)],
        Action::Search { path, glob: Some(names) } => {
            let mut effects = vec![site.read(path)];
            // A search that merely crosses a secret file passes, and one aimed at it does not.
            if secrecy(names.replace('*', "").as_ref()) != Secrecy::Plain {
                let pattern =
                    format!("{}/**/{names}", glob::escape(&site.absolute(path).to_string_lossy()));
                effects.push(Effect::Expose {
                    target: Target::Glob { pattern, hidden: true },
                    to: Audience::Agent,
                });
            }
            effects
        }
        Action::Change(changes) => changes.iter().map(|change| site.change(change)).collect(),
        Action::Mcp { server, tool } => mcp::effects(site, server, tool, &call.input),
        Action::Unknown => mcp::effects_of_arguments(site, &call.name, &call.input),
        Action::CreateWorktree { name } => vec![Effect::hazard(Hazard::AddWorktree, name)],
        Action::Inert => Vec::new(),
    }
}

impl Site<'_> {
    pub fn shell(&self, command: &str) -> Vec<Effect> {
        interlinked_shell::effects(command, Dialect::Bash, self.cwd, self)
    }

    pub fn read(&self, path: &Path) -> Effect {
        Effect::Expose { target: Target::Path(self.absolute(path)), to: Audience::Agent }
    }

    pub fn change(&self, change: &FileChange) -> Effect {
        let target = |path: &Path| Target::Path(self.absolute(path));
        match change {
            FileChange::Write { path, content } => {
                Effect::write(target(path), Extent::Whole, content)
            }
            FileChange::Edit { path, replacements } => Effect::Write {
                target: target(path),
                extent: Extent::Part,
                text: replacements.clone(),
            },
            FileChange::Move { from, to } => Effect::rename(self.absolute(from), self.absolute(to)),
            FileChange::Delete { path } => Effect::Delete { target: target(path), recursive: true },
        }
    }

    /// Claude Code's file tools expand `~` themselves.
    fn absolute(&self, path: &Path) -> std::path::PathBuf {
        match (path.strip_prefix("~"), self.project.env.home()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.cwd.join(path),
        }
    }
}

impl Surroundings for Site<'_> {
    fn variable(&self, name: &str) -> Option<&str> {
        self.project.env.get(name)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn git_alias(&self, dir: &Path, name: &str) -> Option<String> {
        let repository = Repository::containing(dir)?;
        let mut command = repository.command();
        command.args(["config", "--get", &format!("alias.{name}")]);
        command.envs(self.project.env.home().map(|home| ("HOME", home)));
        let alias = interlinked_project::git::output(command).ok()?;
        Some(String::from_utf8_lossy(&alias).trim().into())
    }
}

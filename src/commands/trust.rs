use std::fmt;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_config::{Claim, FILES, Request, Standing};
use interlinked_model::text::printable;
use interlinked_project::{Project, stand_down, trust};
use jiff::Timestamp;
use serde::Serialize;

use crate::ui::{Hint, Ui};

/// Let committed configuration weaken the guard, move the record or name a server
///
/// A cloned repository may tighten the guard, but anything else in its files is inert until you
/// accept it. Trust is for a file's exact content, in this checkout: after a change to the file
/// you are asked again.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only these files, such as guard-rules.json
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// Show what would be accepted, and accept nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask first, even at a terminal
    #[arg(short, long, alias = "force")]
    yes: bool,
    /// Take back what was accepted
    #[arg(long, conflicts_with_all = ["dry_run", "yes"])]
    revoke: bool,
}

#[derive(Serialize)]
struct Accepted<'a> {
    /// Whether the files are trusted now, or were only shown.
    accepted: bool,
    files: Vec<Pending<'a>>,
}

#[derive(Serialize)]
struct Pending<'a> {
    path: String,
    requests: &'a [Request],
}

#[derive(Serialize)]
struct Revoked {
    revoked: Vec<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let names = self.names()?;
        if self.revoke {
            ui.report(&revoke(project, &names)?)?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut claims = Claim::all(project, Timestamp::now());
        claims.retain(|claim| {
            claim.standing == Standing::Inert && names.iter().any(|name| claim.path.ends_with(name))
        });
        let pending = |claim| Pending::new(project, claim);
        let mut report = Accepted { accepted: false, files: claims.iter().map(pending).collect() };
        if !ui.json {
            report.files.iter().try_for_each(|file| ui.print(file))?;
        }
        if !self.dry_run && !claims.is_empty() {
            if !self.yes {
                ui.confirm("Accept all of this?")?;
            }
            for claim in &claims {
                let name = project.display(&claim.path);
                claim
                    .accept(project)
                    .with_context(|| format!("cannot store your trust in {name}"))?;
            }
            report.accepted = true;
        }
        ui.report(&report)?;
        Ok(ExitCode::SUCCESS)
    }

    /// The names of the chosen files.
    fn names(&self) -> anyhow::Result<Vec<String>> {
        let markers = [stand_down::TEAM, stand_down::PERSONAL].map(String::from);
        let all: Vec<_> = FILES.iter().map(|file| file.name()).chain(markers).collect();
        let find = |given: &String| {
            let found = all.iter().find(|name| Path::new(given).ends_with(name)).cloned();
            found
                .ok_or_else(|| anyhow!("{given} is not one of our configuration files"))
                .hint(format!("they are {}", all.join(", ")))
        };
        if self.files.is_empty() { Ok(all) } else { self.files.iter().map(find).collect() }
    }
}

fn revoke(project: &Project, names: &[String]) -> anyhow::Result<Revoked> {
    let mut revoked = Vec::new();
    for path in names.iter().map(|name| project.config_dir.join(name)) {
        let name = project.display(&path);
        if trust::revoke(project, &path)
            .with_context(|| format!("cannot revoke your trust in {name}"))?
        {
            revoked.push(name);
        }
    }
    Ok(Revoked { revoked })
}

impl<'a> Pending<'a> {
    fn new(project: &Project, claim: &'a Claim) -> Self {
        Self { path: project.display(&claim.path), requests: &claim.requests }
    }
}

impl fmt::Display for Pending<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.path)?;
        self.requests.iter().try_for_each(|Request { key, value, effect }| {
            writeln!(f, "  {effect}: {key} = {}", printable(&value.to_string()))
        })
    }
}

impl fmt::Display for Accepted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.accepted {
            true => "Trusted, until a file changes or you run: interlinked trust --revoke",
            false if self.files.is_empty() => "Nothing is waiting for your trust.",
            false => "This is inert. To accept it, run: interlinked trust",
        })
    }
}

impl fmt::Display for Revoked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.revoked {
            [] => f.write_str("Nothing was trusted."),
            files => write!(f, "No longer trusted: {}", files.join(", ")),
        }
    }
}

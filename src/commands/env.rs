use std::fmt;
use std::process::ExitCode;

use interlinked_config::{Config, KEYS};
use interlinked_coordination::NO_BLOCK_VARIABLE;
use interlinked_project::Project;
use serde::Serialize;

use super::init::CLIENTS_VARIABLE;
use crate::commands::context::brief;
use crate::ui::{Ui, columns};

/// It says where the files are, so it overrides none of their keys.
const HOME: &str = "INTERLINKED_HOME";

/// List the environment variables that are read, and their values
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Show only those that are set
    #[arg(long)]
    short: bool,
    /// Also show what each is for
    #[arg(long, conflicts_with = "short")]
    full: bool,
}

#[derive(Serialize)]
struct Report {
    variables: Vec<Variable>,
    /// Named like ours and set, but never read.
    unknown: Vec<String>,
    #[serde(skip)]
    args: Args,
}

#[derive(Serialize)]
struct Variable {
    name: &'static str,
    value: Option<String>,
    /// The key that it overrides.
    key: Option<&'static str>,
    about: &'static str,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let env = &project.env;
        let about = "The configuration folder, in place of .interlinked.";
        let value = env.get(HOME).map(Into::into);
        let mut variables = vec![Variable { name: HOME, value, key: None, about }];
        let about = "The clients that `init` enables, separated by commas.";
        let value = env.get(CLIENTS_VARIABLE).map(Into::into);
        variables.push(Variable { name: CLIENTS_VARIABLE, value, key: None, about });
        let about = "Set to 1, another local agent's reservation warns and does not block.";
        let value = env.get(NO_BLOCK_VARIABLE).map(Into::into);
        variables.push(Variable { name: NO_BLOCK_VARIABLE, value, key: None, about });
        for key in KEYS {
            variables.extend(key.variables.iter().map(|&name| Variable {
                name,
                value: env.get(name).map(|text| brief(&key.mask(&text.into()))),
                key: Some(key.id),
                about: key.about,
            }));
        }
        let is_read = |name: &str| variables.iter().any(|variable| variable.name == name);
        for problem in Config::load(project).problems.iter().filter(|p| is_read(&p.source)) {
            ui.warn(problem);
        }
        let ours = env.iter().map(|(name, _)| name).filter(|name| name.starts_with("INTERLINKED_"));
        let unknown = ours.filter(|name| !is_read(name)).map(Into::into).collect();
        ui.report(&Report { variables, unknown, args: self })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.variables.iter().filter(|v| v.value.is_some() || !self.args.short);
        let known = shown.map(|variable| {
            let about = if self.args.full { variable.about } else { "" };
            [variable.name, variable.value.as_deref().unwrap_or("(not set)"), about]
        });
        let unknown = self.unknown.iter().map(|name| [name, "(set, but it has no effect)", ""]);
        match &*columns(known.chain(unknown)) {
            "" => f.write_str("None is set."),
            table => f.write_str(table),
        }
    }
}

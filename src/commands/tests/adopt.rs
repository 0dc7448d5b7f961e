use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_project::{Project, files, json};
use interlinked_scenarios::{Package, Policy};
use serde::Serialize;
use serde_json::{Value, json};

use super::verdict::Selection;
use crate::settings::MEND;
use crate::ui::{Hint, Ui};

const NEW_FILE: &[u8] = b"{\n  \"version\": 1,\n  \"projects\": []\n}\n";

/// Write proposed scenarios into the team's policy. Exits 1 if it refuses
#[derive(Debug, clap::Args)]
pub struct Args {
    /// What `discover --out` wrote, once you have reviewed it
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// Whether the scenarios must pass
    #[arg(long, default_value = "advisory", value_parser = ["advisory", "required"])]
    mode: String,
    /// Replace a project that the policy has already
    #[arg(long)]
    replace: bool,
}

#[derive(Serialize)]
struct Report {
    written: String,
    mode: String,
    scenarios: Vec<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let name = self.from.display().to_string();
        let proposal = json::read(&self.from)?
            .ok_or_else(|| anyhow!("{name} is absent or empty"))
            .hint("write it with `interlinked tests e2e discover --out`")?;
        let mut chosen = Policy::parse(proposal, &name)?;
        self.selection.narrow(&mut chosen)?;
        match self.write(project, &chosen) {
            Ok(written) => {
                let scenarios = chosen.cases().map(|case| case.name()).collect();
                ui.report(&Report { written, mode: self.mode, scenarios })?;
                Ok(ExitCode::SUCCESS)
            }
            Err(refusal) => Ok(ui.fail(&refusal)),
        }
    }

    /// Leaves every other byte of the policy as it is.
    fn write(&self, project: &Project, chosen: &Policy) -> anyhow::Result<String> {
        let path = Policy::path(project);
        let name = project.display(&path);
        if chosen.cases().next().is_none() {
            return Err(anyhow!("there is no scenario to adopt"))
                .hint("add one to the proposal; its `gaps` say what was not found");
        }
        if project.is_home() {
            return Err(anyhow!("the home folder is not a project"))
                .hint("run this in your repository, or name that with -C");
        }
        if project.is_led_outside(&path) {
            return Err(anyhow!("a symlink leads {name} out of the project"))
                .hint("remove the symlink");
        }

        let bytes = files::read_optional(&path)?.filter(|bytes| !bytes.trim_ascii().is_empty());
        let document = json::Document::parse(name.as_ref(), bytes.as_deref().unwrap_or(NEW_FILE))?;
        let list = document.root.object_value().and_then(|it| it.array_value_or_create("projects"));
        let list = list.ok_or_else(|| anyhow!("{name} has no list of `projects`"))?;
        for package @ Package { id, .. } in &chosen.projects {
            let is_same = |entry: Option<Value>| entry.is_some_and(|entry| entry["id"] == **id);
            if let Some(former) =
                list.elements().into_iter().find(|it| is_same(it.to_serde_value()))
            {
                if !self.replace {
                    return Err(anyhow!("{name} has {id} already"))
                        .hint("to replace it, add --replace");
                }
                former.remove();
            }
            let mut entry = json!(package);
            entry["mode"] = self.mode.as_str().into();
            list.append(json::input(&entry));
        }
        Policy::parse(document.root.to_serde_value().unwrap_or_default(), "the result")
            .hint(MEND)?;
        Project::prepare_for_team(&project.config_dir)?;
        files::write_preserving(&path, document.to_string().as_bytes())
            .with_context(|| format!("cannot write {name}"))?;
        Ok(name)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Adopted as {}: {}.", self.mode, self.scenarios.join(", "))?;
        write!(f, "Wrote {}. Next: interlinked tests e2e doctor", self.written)
    }
}

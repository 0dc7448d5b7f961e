use std::path::PathBuf;

use anyhow::Context;
use interlinked_project::Project;
use interlinked_semantic::{Cache, MODELS, Model, Origin, Presence, Settings};
use serde_json::json;

use crate::ui::{Hint, Ui, columns, size};

/// Download a model into your cache. Nothing else downloads one
#[derive(Debug, clap::Args)]
pub struct Install {
    /// Which one, if not the project's
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Copy it from this folder, in place of the Hugging Face hub or HF_ENDPOINT
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
}

impl Install {
    pub fn run(self, project: &Project, settings: &Settings, ui: &mut Ui) -> anyhow::Result<()> {
        let model = match &self.model {
            Some(name) => Model::find(name)
                .with_context(|| format!("there is no model {name:?}"))
                .hint("`interlinked semantic models` lists them")?,
            None => settings.model,
        };
        let cache = Cache::of(&project.env)?;
        let origin = self.from.map_or_else(|| Origin::hub(&project.env), Origin::Folder);
        let bar = ui.progress(model.bytes());
        let fetched = cache.install(model, &origin, |bytes| bar.set_position(bytes));
        bar.finish_and_clear();

        let (changed, name, folder) = (fetched?, model.name, cache.folder(model));
        let report = json!({
            "model": name, "revision": model.revision, "folder": folder.to_string_lossy(),
            "changed": changed,
        });
        ui.report_as(&report, || {
            let (size, folder) = (size(model.bytes()), project.display(&folder));
            match changed {
                true => format!(
                    "Installed {name} ({size}) in {folder}.\nNext: interlinked semantic index"
                ),
                false => format!("{name} is installed already, and intact."),
            }
        })
    }
}

pub fn list(project: &Project, settings: &Settings, ui: &mut Ui) -> anyhow::Result<()> {
    let cache = Cache::of(&project.env)?;
    let mut rows = vec![["MODEL", "SIZE", "LICENSE", "STATE", ""].map(String::from)];
    let mut models = Vec::new();
    for model @ &Model { name, repository, revision, license, shape, .. } in MODELS {
        let (presence, is_chosen) = (cache.presence(model)?, name == settings.model.name);
        let state = match presence {
            Presence::Installed => "installed",
            Presence::Missing => "not installed",
            Presence::Corrupt => "damaged",
        };
        let chosen = if is_chosen { "this project's" } else { "" };
        rows.push([name, &size(model.bytes()), license, state, chosen].map(String::from));
        let files = model
            .artifacts()
            .map(|it| json!({ "name": it.name, "bytes": it.bytes, "sha256": it.sha256 }));
        models.push(json!({
            "name": name, "repository": repository, "revision": revision, "license": license,
            "dimensions": shape.width, "max_tokens": shape.max_tokens, "files": files,
            "state": presence, "chosen": is_chosen,
        }));
    }
    ui.report_as(&json!({ "models": models }), || columns(rows))
}

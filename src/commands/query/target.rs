use std::path::Path;

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_reader::{Reader, catalog};
use interlinked_views::query::{PRESETS, Preset};

use crate::record::reader;
use crate::ui::Hint;

/// What a query reads.
pub struct Target {
    pub reader: Reader,
    /// `None` when the reader has just one file.
    pub source: Option<String>,
    pub preset: Option<&'static Preset>,
}

impl Target {
    pub fn file(project: &Project, path: &Path) -> Self {
        Self { reader: Reader::of_file(path, &project.root), source: None, preset: None }
    }

    /// A preset, a source of the catalog, or a file here or in the data folder, in that order.
    pub fn named(project: &Project, name: &str) -> anyhow::Result<Self> {
        let preset = PRESETS.iter().find(|preset| preset.name == name);
        let source = preset.map_or(name, |preset| preset.source);
        if catalog::registered().any(|known| known.name == source) {
            return Ok(Self { reader: reader(project), source: Some(source.into()), preset });
        }
        let dir = Config::load(project).data_dir;
        let paths = [name.into(), dir.join(name), dir.join(format!("{name}.jsonl"))];
        let found = paths.iter().find(|path| path.is_file()).map(|path| Self::file(project, path));
        found
            .ok_or_else(|| anyhow!("there is no source or file {name:?}"))
            .hint("`interlinked query` and `interlinked data catalog` list the sources")
    }
}

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use interlinked_model::path::tidy;
use interlinked_project::{Project, files, json, trust};
use serde_json::Value;

use crate::problem::{Notes, Problem, Severity};
use crate::{FILES, File, GuardConfig, Key, Setting, Source, layer};

#[derive(Debug, Clone)]
pub struct Config {
    /// Where the record is kept. It may not exist yet.
    pub data_dir: PathBuf,
    pub guard: GuardConfig,
    /// What loading found. [`Config::check`] finds these and more.
    pub problems: Vec<Problem>,
    /// All that applies, from the weakest to the strongest.
    pub settings: Vec<Setting>,
}

impl Config {
    /// With no files this costs one listing of the folder. Git's index and the trust records
    /// are opened only for a file that asks for something which needs trust.
    pub fn load(project: &Project) -> Self {
        let mut problems = Vec::new();
        let mut settings = Vec::new();
        for file in present(project, &mut problems) {
            settings.extend(admitted(project, file, &mut problems));
        }
        settings.extend(of_active_server(&settings));
        settings.extend(layer::of_environment(&project.env, &mut problems));

        let data_dir = strongest(&settings, "data_dir").and_then(|s| s.value.as_str());
        let data_dir = data_dir.map_or_else(|| project.config_dir.clone(), |d| resolve(project, d));
        let guard = GuardConfig::new(project, &settings, &mut problems);
        Self {
            guard: GuardConfig { data_dir: data_dir.clone(), ..guard },
            data_dir,
            problems,
            settings,
        }
    }

    /// The value of a key that holds text, such as `agent_name`, or else its default.
    pub fn text(&self, id: &str) -> Option<&str> {
        match self.setting(id) {
            Some(setting) => setting.value.as_str(),
            None => Key::find(id)?.default,
        }
    }

    /// The value of a key that is true or false, or else its default.
    pub fn flag(&self, id: &str) -> bool {
        let default = || Key::find(id).is_some_and(|key| key.default == Some("true"));
        self.setting(id).map_or_else(default, |setting| setting.value == true)
    }

    /// The items of a list of texts, from every layer.
    pub fn texts(&self, id: &str) -> Vec<&str> {
        let lists = self.settings.iter().filter(|setting| setting.key.id == id);
        lists.flat_map(|list| crate::guard::texts(&list.value)).collect()
    }

    /// The value of a key that holds a path, which may start at `~` or at the project's root.
    pub fn path(&self, project: &Project, id: &str) -> Option<PathBuf> {
        Some(resolve(project, self.text(id)?))
    }

    /// Whether a server is attached, and `sync_mode` lets this checkout's work go to it.
    pub fn syncs(&self) -> bool {
        self.text("server_url").is_some() && self.text("sync_mode") != Some("local")
    }

    /// The file whose `enabled` switches the guard off.
    pub fn switched_off_by(&self) -> Option<Source> {
        self.setting("guard.enabled").filter(|_| !self.guard.enabled).map(|setting| setting.source)
    }

    /// The strongest setting of a key.
    pub fn setting(&self, id: &str) -> Option<&Setting> {
        strongest(&self.settings, id)
    }
}

/// Names are compared exactly: where the file system ignores case, a committed
/// `Config.local.json` would otherwise pass for a file that git does not know.
fn present(project: &Project, problems: &mut Vec<Problem>) -> Vec<File> {
    let names: Vec<OsString> = match fs::read_dir(&project.config_dir) {
        Ok(entries) => entries.flatten().map(|entry| entry.file_name()).collect(),
        Err(cause) => {
            if cause.kind() != io::ErrorKind::NotFound {
                let mut notes = Notes { source: project.display(&project.config_dir), problems };
                notes.broken(&json::Error::Read { path: project.config_dir.clone(), cause });
            }
            return Vec::new();
        }
    };
    FILES.iter().copied().filter(|file| names.contains(&file.name().into())).collect()
}

fn admitted(project: &Project, file: File, problems: &mut Vec<Problem>) -> Vec<Setting> {
    let path = file.path(project);
    let mut notes = Notes { source: project.display(&path), problems };
    let dangling = || io::Error::other("it is a link to nothing");
    let bytes = match files::read_optional(&path).and_then(|bytes| bytes.ok_or_else(dangling)) {
        Ok(bytes) => bytes,
        Err(cause) => {
            notes.broken(&json::Error::Read { path, cause });
            return Vec::new();
        }
    };
    let mut settings = layer::of_file(file, &bytes, &mut notes);
    let is_personal = |setting: &Setting| setting.key.is_personal;
    if settings.iter().any(is_personal) && (!file.is_personal || project.is_committed(&path)) {
        let home = file.family.personal().name();
        for setting in settings.extract_if(.., |setting| is_personal(setting)) {
            let message =
                format!("it counts only in a {home} that git does not track; it is ignored");
            notes.add(Severity::Invalid, setting.key.name(), message);
        }
    }
    let effect = |setting: &Setting| setting.key.needs_trust(&setting.value);
    if settings.iter().any(|s| effect(s).is_some()) && !trust::admits(project, &path, &bytes) {
        settings.retain(|setting| {
            let withheld =
                effect(setting).inspect(|effect| notes.untrusted(setting.key.name(), effect));
            withheld.is_none()
        });
    }
    settings
}

impl Notes<'_> {
    pub fn untrusted(&mut self, key: &str, effect: &str) {
        let message =
            format!("committed, and it {effect}; inert until you run `interlinked trust`");
        self.add(Severity::Untrusted, key, message);
    }
}

/// The active entry of `servers`, as settings of the keys that it overrides.
fn of_active_server(settings: &[Setting]) -> Vec<Setting> {
    let chosen = strongest(settings, "active_server").and_then(|setting| setting.value.as_str());
    let name = chosen.or_else(|| Key::find("active_server")?.default).unwrap_or_default();
    let mut lists = settings.iter().rev().filter(|setting| setting.key.id == "servers");
    let Some((Value::Object(server), source)) =
        lists.find_map(|list| Some((list.value.get(name)?, list.source)))
    else {
        return Vec::new();
    };
    let setting = |(id, value): (&String, &Value)| {
        Some(Setting { key: Key::find(id)?, value: value.clone(), source })
    };
    server.iter().filter_map(setting).collect()
}

fn strongest<'a>(settings: &'a [Setting], id: &str) -> Option<&'a Setting> {
    settings.iter().rfind(|setting| setting.key.id == id)
}

/// A configured path, which may start at `~` or at the project's root.
pub(crate) fn resolve(project: &Project, text: &str) -> PathBuf {
    let from_home = || Some(project.env.home()?.join(Path::new(text).strip_prefix("~").ok()?));
    tidy(&from_home().unwrap_or_else(|| project.root.join(text)))
}

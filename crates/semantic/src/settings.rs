//! `semantic.json`, and `semantic.local.json` over it. The hook reads neither.
//!
//! A key that is not known is refused, not ignored: someone who sets an endpoint or a token must
//! not be left to think that it is used.

use std::num::NonZero;
use std::path::Path;
use std::thread;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use interlinked_config::{is_remark, lookalikes};
use interlinked_model::text::is_listed;
use interlinked_project::{Project, json};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, MODELS, Model, Result};

const FILES: [&str; 2] = ["semantic.json", "semantic.local.json"];
const KEYS: [&str; 7] =
    ["version", "enabled", "model", "include_tests", "include", "exclude", "threads"];
/// The TypeScript tool's, which steer programs that we do not run.
const UNSUPPORTED: &str = "batch_size device idle_unload_ms incremental_indexing \
    llama_embedding_command llama_tokenize_command";
const LOCAL_ONLY: &str = "embedding runs on this machine alone, and takes no endpoint or token";

#[derive(Debug)]
pub struct Settings {
    pub enabled: bool,
    pub model: &'static Model,
    pub include_tests: bool,
    pub threads: usize,
    /// For each key that is set and has no effect, a sentence.
    pub warnings: Vec<String>,
    include: Vec<Gitignore>,
    exclude: Vec<Gitignore>,
}

impl Settings {
    pub fn load(project: &Project) -> Result<Self> {
        let mut settings = Self {
            enabled: true,
            model: &MODELS[0],
            include_tests: false,
            threads: cores(),
            warnings: Vec::new(),
            include: Vec::new(),
            exclude: Vec::new(),
        };
        for path in FILES.map(|name| project.config_dir.join(name)) {
            let file = project.display(&path);
            let invalid = |fault| Error::Setting { file: file.clone(), fault };
            let members = match json::read_own(&path)? {
                None => continue,
                Some(Value::Object(members)) => members,
                Some(_) => return Err(invalid("expected an object, `{ … }`".into())),
            };
            for (key, value) in members.iter().filter(|it| !is_remark(it.0) && !it.1.is_null()) {
                let set = settings.set(&file, key, value);
                set.map_err(|fault| invalid(format!("`{key}` {fault}")))?;
            }
        }
        Ok(settings)
    }

    /// `file` is from the project's root.
    pub(crate) fn admits(&self, file: &str) -> bool {
        let covers =
            |it: &Gitignore| it.matched_path_or_any_parents(Path::new(file), false).is_ignore();
        (self.include.is_empty() || self.include.iter().any(covers))
            && !self.exclude.iter().any(covers)
    }

    /// A fault never quotes the value, which may be a credential.
    fn set(&mut self, file: &str, key: &str, value: &Value) -> Result<(), String> {
        match key {
            _ if value.to_string().contains("://") => {
                return Err(format!("holds an address, but {LOCAL_ONLY}"));
            }
            "version" if value == 1.0 || value == "1" => {}
            "version" => return Err("must be 1, the only one that this release knows".into()),
            "enabled" => self.enabled = typed(value, "true or false")?,
            "include_tests" => self.include_tests = typed(value, "true or false")?,
            "include" => self.include.extend(globs(value)?),
            "exclude" => self.exclude.extend(globs(value)?),
            "threads" => {
                let threads: NonZero<usize> = typed(value, "a whole number above zero")?;
                self.threads = threads.get().min(cores());
            }
            "model" => {
                let names: Vec<_> = MODELS.iter().map(|model| model.name).collect();
                let model = value.as_str().and_then(Model::find);
                self.model = model.ok_or_else(|| format!("must be {}", names.join(" or ")))?;
            }
            _ if is_listed(UNSUPPORTED, key) => {
                self.warnings.push(format!("in {file}, `{key}` is not supported; it is ignored"));
            }
            _ => {
                return Err(match lookalikes(key, KEYS.into_iter()).first() {
                    Some(meant) => format!("is not a setting (did you mean `{meant}`?)"),
                    None => format!("is not a setting; {LOCAL_ONLY}"),
                });
            }
        }
        Ok(())
    }
}

fn typed<T: DeserializeOwned>(value: &Value, expected: &str) -> Result<T, String> {
    T::deserialize(value).map_err(|_| format!("must be {expected}"))
}

fn globs(value: &Value) -> Result<Option<Gitignore>, String> {
    let invalid = |error: ignore::Error| format!("has a bad glob: {error}");
    let mut builder = GitignoreBuilder::new("");
    for glob in typed::<Vec<String>>(value, "a list of globs")? {
        builder.add_line(None, glob.trim().trim_start_matches("./")).map_err(invalid)?;
    }
    Ok(Some(builder.build().map_err(invalid)?).filter(|globs| !globs.is_empty()))
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

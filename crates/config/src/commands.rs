//! The lines of shell that the settings have us run without anybody asking for it.

use serde::Serialize;
use serde_json::Value;

use crate::guard::texts;
use crate::{Config, Setting};

#[derive(Debug, Serialize)]
pub struct Command {
    pub source: String,
    pub key: &'static str,
    pub line: String,
}

impl Config {
    /// Of every layer that applies, also where another key has them switched off for now.
    pub fn commands(&self) -> Vec<Command> {
        let of_setting = |setting: &Setting| {
            let (source, key) = (setting.source, setting.key.name());
            let command =
                |line: &str| Command { source: source.to_string(), key, line: line.into() };
            lines(setting).into_iter().map(command).collect::<Vec<_>>()
        };
        self.settings.iter().flat_map(of_setting).collect()
    }
}

fn lines(Setting { key, value, .. }: &Setting) -> Vec<&str> {
    match (key.id, value) {
        ("vault_command", Value::String(line)) => vec![line],
        ("warm_up_commands", _) => texts(value).collect(),
        ("guard.quality_checks", Value::Object(checks)) => {
            checks.values().filter_map(|check| check["command"].as_str()).collect()
        }
        _ => Vec::new(),
    }
}

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::LazyRegex;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pattern {
    #[serde(default = "command")]
    pub field: String,
    pub regex: String,
    #[serde(default = "ignore_case")]
    pub flags: String,
    #[serde(default)]
    pub negate: bool,
    #[serde(default)]
    pub executed_only: bool,
    #[serde(default)]
    pub strip_wrappers: bool,
    pub nonempty_file_group: Option<String>,
    #[serde(skip)]
    lazy: LazyRegex,
}

fn command() -> String {
    "command".into()
}

fn ignore_case() -> String {
    "i".into()
}

impl Pattern {
    /// A pattern that does not compile matches nothing.
    pub(super) fn is_in(&self, text: &str, root: &Path) -> bool {
        let Some(regex) = self.lazy.for_text(&self.regex, &self.flags, text) else { return false };
        let is_sticky = self.flags.contains('y');
        regex.find_iter(text).take_while(|found| !is_sticky || found.start() == 0).any(|found| {
            self.nonempty_file_group.as_ref().is_none_or(|group| {
                let name = found.named_group(group).and_then(|range| text.get(range));
                let file =
                    name.and_then(|n| root.join(n.trim_matches(['"', '\''])).metadata().ok());
                file.is_some_and(|file| file.is_file() && file.len() > 0)
            })
        })
    }
}

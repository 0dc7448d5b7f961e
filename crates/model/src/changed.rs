use std::path::PathBuf;

/// Files that a call was seen to change, where its input does not spell them out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Changed {
    pub client: String,
    pub session: String,
    pub subagent: Option<String>,
    pub tool: String,
    pub call_id: Option<String>,
    pub files: Vec<PathBuf>,
    /// False if someone else may have written to one of them during the call.
    pub is_sure: bool,
}

//! What passes between the checks of an agent's edits and the postures that weigh them.

/// What an agent made of one text file, over one batch of calls.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// From the project's root.
    pub file: String,
    /// `None` for a new file.
    pub before: Option<String>,
    /// `None` for a deleted one.
    pub after: Option<String>,
}

/// Something to tell an agent that is no finding in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advice {
    /// A session hears of each topic once.
    pub topic: String,
    /// The rule's id, such as `test_first`.
    pub rule: &'static str,
    /// A sentence or two, with a way forward.
    pub text: String,
    /// Whether it makes an agent that wants to stop go on, once.
    pub is_enforced: bool,
}

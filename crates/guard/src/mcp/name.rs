//! What a tool's name says.

use interlinked_model::text::is_listed;

const DESTROYS: &str = "delete del remove rm drop destroy purge truncate wipe erase terminate prune \
    uninstall nuke flushall flushdb dropdatabase teardown deprovision";
/// Verbs that destroy only when they act on one of [`STORES`].
const EMPTIES: &str = "reset clear flush empty";
const STORES: &str = "all branch bucket collection data database db index migrate migrations project \
    queue schema table trash volume";
/// When one of these comes first, what follows is its subject, as in `list_delete_markers`.
const DOES_NO_HARM: &str = "add browser can check count create describe drag explain fetch find get is \
    list plan preview read recover restore search show undo validate view";
/// Things whose removal is routine, or is undone by adding them again.
const ROUTINE: &str = "assignee assignees background breakpoint breakpoints cache comment container cookie \
    cookies dependency draft emoji filter highlight label labels line lines link listener pod pods \
    reaction reviewer reviewers star sub tab watcher";
/// Things that hold data, whatever else the name says, as in `delete_cache_cluster`.
const PRECIOUS: &str =
    "all batch blob bucket bulk cluster cosmos database instance registry storage volume";

/// The words of an identifier: `deleteRepo`, `delete-repo` and `DELETE_REPO` give the same two.
pub struct Name(Vec<String>);

impl Name {
    pub fn new(name: &str) -> Self {
        let mut spaced = String::with_capacity(name.len() + 4);
        let mut after_lower = false;
        for c in name.chars() {
            if after_lower && c.is_ascii_uppercase() {
                spaced.push('_');
            }
            after_lower = c.is_ascii_lowercase();
            spaced.push(c.to_ascii_lowercase());
        }
        let parts = spaced.split(|c: char| !c.is_ascii_alphanumeric());
        Self(parts.filter(|word| !word.is_empty()).map(Into::into).collect())
    }

    pub fn has(&self, words: &str) -> bool {
        self.0.iter().any(|word| is_listed(words, word))
    }

    /// The first of its words that is one of `words`.
    pub fn first_of(&self, words: &str) -> Option<&str> {
        self.0.iter().map(String::as_str).find(|word| is_listed(words, word))
    }

    /// Nothing is routine when it `is_bulk`.
    pub fn destroys(&self, is_bulk: bool) -> bool {
        let destroys =
            |word: &str| is_listed(DESTROYS, word) || is_listed(EMPTIES, word) && self.has(STORES);
        let verb = self.0.iter().find(|word| destroys(word) || is_listed(DOES_NO_HARM, word));
        let is_routine = self.has(ROUTINE) && !self.has(PRECIOUS) && !is_bulk;
        verb.is_some_and(|verb| destroys(verb)) && !is_routine
    }
}

//! What a file test says about the branches that follow it.
//!
//! In `[ -f .env ] || cp .env.example .env`, the copy runs only where there is nothing to replace.
//! That holds whatever is on disk, so the test is never evaluated.

use super::Shell;

/// The file that the last command tested for.
#[derive(Debug, Clone)]
pub struct FileTest {
    path: String,
    /// The outcome which means that the file is absent or empty.
    absent_on_success: bool,
}

impl FileTest {
    pub fn negated(self) -> Self {
        Self { absent_on_success: !self.absent_on_success, ..self }
    }
}

impl Shell<'_> {
    /// Notes the operands of `test`, `[` or `[[`, if they ask only whether one file is there.
    pub fn note_test(&mut self, words: &[&str]) {
        let words = words.strip_suffix(&["]"]).unwrap_or(words);
        let negated = words.strip_prefix(&["!"]);
        self.tested = match negated.unwrap_or(words) {
            ["-e" | "-f" | "-s", file] => {
                Some(FileTest { path: self.absolute(file), absent_on_success: negated.is_some() })
            }
            _ => None,
        };
    }

    /// From here on, `test` is known to have had this outcome.
    pub(super) fn assume(&mut self, test: Option<&FileTest>, succeeded: bool) {
        let absent = test.filter(|test| test.absent_on_success == succeeded);
        self.settings.absent.extend(absent.map(|test| test.path.clone()));
    }

    /// Runs `inner`, which is reached only if `test` had this outcome.
    pub(super) fn assuming(
        &mut self,
        test: Option<&FileTest>,
        succeeded: bool,
        inner: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let known = self.settings.absent.len();
        self.assume(test, succeeded);
        let output = inner(self);
        self.settings.absent.truncate(known);
        output
    }

    /// Whether a test has shown that nothing is at `arg`. Once something is put there, it is not.
    pub fn fills_absent(&mut self, arg: &str) -> bool {
        let path = self.absolute(arg);
        self.spend(self.settings.absent.len());
        let mut matching = self.settings.absent.iter_mut().filter(|absent| **absent == path);
        let found = matching.next().map(String::clear).is_some();
        matching.for_each(String::clear);
        found
    }
}

//! The readings of a shell line that rules are tested against: all of it, and each piece.

use std::collections::HashSet;

use super::Pattern;
use super::blank::{Blanked, blank};
use super::subject::Texts;

/// Finding each piece's commands takes their numbers multiplied. Past this product, commands
/// count only for the line as a whole.
const MAX_PAIRS: usize = 1 << 16;

/// One command that the shell parser found in a line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ShellCommand {
    /// Empty for one that is run but not written out, as by `sudo` or `sh -c`.
    pub written: String,
    /// Without wrappers such as `sudo` and `env X=1`.
    pub unwrapped: String,
    /// With quoted data blanked.
    pub executed: String,
}

pub struct Line<'a> {
    commands: Vec<ShellCommand>,
    pub readings: Vec<Reading<'a>>,
}

/// A stretch of the line, within which negated patterns and exceptions have their say.
pub struct Reading<'a> {
    pub written: &'a str,
    executed: String,
    /// Positions of the commands in it.
    commands: Vec<usize>,
}

impl<'a> Line<'a> {
    pub fn new(written: &'a str, mut commands: Vec<ShellCommand>) -> Self {
        let blanked = blank(written);
        commands.iter_mut().for_each(|command| command.blank_quoted_words(&blanked));
        let pieces = blanked.pieces();
        let candidates = if pieces.len() * commands.len() > MAX_PAIRS { 0 } else { commands.len() };
        let piece = |range: std::ops::Range<usize>| {
            let executed = &blanked.text[range.clone()];
            let own: HashSet<_> = words(executed).collect();
            let holds = |&at: &usize| words(&commands[at].executed).all(|word| own.contains(word));
            let commands = (0..candidates).filter(holds).collect();
            Reading { written: &written[range], executed: executed.into(), commands }
        };
        let mut readings: Vec<_> = pieces.into_iter().map(piece).collect();
        let all = (0..commands.len()).collect();
        // A lone piece is the line, and also holds what is hidden in its quotes.
        if readings.len() == 1 && readings[0].written == written.trim() {
            readings.clear();
        }
        readings.push(Reading { written, executed: blanked.text, commands: all });
        Self { commands, readings }
    }

    /// The forms of `reading` that `pattern` asks for.
    pub fn texts<'b>(&'b self, reading: &'b Reading, pattern: &Pattern) -> Texts<'b> {
        let own = if pattern.executed_only { &reading.executed } else { reading.written };
        let commands = reading.commands.iter().map(|&at| self.commands[at].text_for(pattern));
        [own].into_iter().chain(commands.filter(|text| !text.is_empty())).map(Into::into).collect()
    }
}

impl ShellCommand {
    fn text_for(&self, pattern: &Pattern) -> &str {
        let without_wrappers =
            || self.executed.strip_prefix(self.written.strip_suffix(&self.unwrapped)?);
        match (pattern.executed_only, pattern.strip_wrappers) {
            (false, false) => &self.written,
            (false, true) => &self.unwrapped,
            (true, false) => &self.executed,
            (true, true) => without_wrappers().unwrap_or(&self.executed),
        }
    }

    /// The parser removes quotes, so it cannot tell `grep "seed"` from `make seed`.
    fn blank_quoted_words(&mut self, line: &Blanked) {
        let words = self.executed.split(' ').enumerate();
        let kept =
            words.map(|(at, word)| if at > 0 && line.quoted.contains(word) { "''" } else { word });
        self.executed = kept.collect::<Vec<_>>().join(" ");
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "'\"()".contains(c)).filter(|word| !word.is_empty())
}

//! Where edits have moved each line.

use std::collections::BTreeMap;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The edited stretches of each edited file. Any other file's lines stay where they are.
#[derive(Default)]
pub struct Moves(BTreeMap<String, Vec<Hunk>>);

/// Line numbers, from 1.
struct Hunk {
    old: Range<u32>,
    new: Range<u32>,
}

/// Where a line is after the edits, in terms that its old and its new number agree on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Untouched(u32),
    /// In the stretch that now starts at this line.
    Edited(u32),
}

impl Moves {
    /// A line whose indentation or ending alone has changed is untouched.
    pub fn add(&mut self, file: &str, before: &str, after: &str) {
        let [before, after] =
            [before, after].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        let numbers = |range: Range<usize>| range.start as u32 + 1..range.end as u32 + 1;
        let operations = capture_diff_slices(Algorithm::Patience, &before, &after);
        let edited = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        let hunks =
            edited.map(|it| Hunk { old: numbers(it.old_range()), new: numbers(it.new_range()) });
        self.0.insert(file.into(), hunks.collect());
    }

    pub fn of_old(&self, file: &str, line: u32) -> Place {
        let mut shift = 0;
        for hunk in self.hunks(file).iter().take_while(|hunk| hunk.old.start <= line) {
            if hunk.old.contains(&line) {
                return Place::Edited(hunk.old.start.saturating_add_signed(shift));
            }
            shift += hunk.new.len() as i32 - hunk.old.len() as i32;
        }
        Place::Untouched(line.saturating_add_signed(shift))
    }

    pub fn of_new(&self, file: &str, line: u32) -> Place {
        let hunk = self.hunks(file).iter().find(|hunk| hunk.new.contains(&line));
        hunk.map_or(Place::Untouched(line), |hunk| Place::Edited(hunk.new.start))
    }

    fn hunks(&self, file: &str) -> &[Hunk] {
        self.0.get(file).map_or(&[], Vec::as_slice)
    }
}

impl Place {
    pub fn line(self) -> u32 {
        let (Self::Untouched(line) | Self::Edited(line)) = self;
        line
    }

    pub fn is_edited(self) -> bool {
        matches!(self, Self::Edited(_))
    }
}

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::Step;

#[derive(Debug, Default, Serialize)]
pub struct File {
    /// From the project's root, if it is inside.
    pub path: String,
    /// The calls that changed it.
    pub changes: usize,
    /// Those, and all else that named it: reads, calls that were stopped or failed, checks.
    pub mentions: usize,
    /// How many of the changes each agent made.
    pub agents: BTreeMap<String, usize>,
    /// The latest first.
    pub changed_by: Vec<Author>,
}

/// One session's part in a file.
#[derive(Debug, Default, Serialize)]
pub struct Author {
    pub session: Option<String>,
    pub agent: Option<String>,
    pub changes: usize,
    pub last_at: Option<Timestamp>,
}

#[derive(Default)]
pub struct Files(BTreeMap<String, File>);

impl Files {
    pub fn add(&mut self, step: &Step) {
        for path in &step.named {
            let file = self.0.entry(path.clone()).or_default();
            file.mentions += 1;
            if step.files.contains(path) {
                file.add_change(step);
            }
        }
    }

    /// The most changed first.
    pub fn finish(self) -> Vec<File> {
        let finish = |(path, mut file): (String, File)| {
            file.changed_by.reverse();
            file.changed_by.sort_by_key(|author| Reverse(author.last_at));
            File { path, ..file }
        };
        let mut files: Vec<_> = self.0.into_iter().map(finish).collect();
        files.sort_by_key(|file| Reverse((file.changes, file.mentions)));
        files
    }
}

impl File {
    fn add_change(&mut self, step: &Step) {
        self.changes += 1;
        *self.agents.entry(step.agent.as_deref().unwrap_or("unknown").into()).or_default() += 1;
        let known = self.changed_by.iter().rposition(|author| author.session == step.session);
        let mut author = known.map(|at| self.changed_by.remove(at)).unwrap_or_else(|| Author {
            session: step.session.clone(),
            agent: step.agent.clone(),
            ..Author::default()
        });
        author.changes += 1;
        author.last_at = author.last_at.max(step.until);
        self.changed_by.push(author);
    }
}

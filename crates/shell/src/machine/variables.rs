use std::collections::BTreeMap;
use std::rc::Rc;

/// The script's own variables, with a journal that lets a subshell's changes be taken back.
/// A scalar is an array of one, and the arguments are the array `@`.
#[derive(Debug, Default)]
pub struct Variables {
    values: BTreeMap<String, Variable>,
    journal: Vec<(String, Option<Variable>)>,
    /// How many new shell processes enclose what is running.
    generation: usize,
}

#[derive(Debug, Clone)]
struct Variable {
    /// Shared with the journal, which may hold the same value many times.
    items: Rc<[String]>,
    is_exported: bool,
    generation: usize,
}

/// A point in the journal.
#[derive(Clone, Copy)]
pub struct Mark {
    journal_len: usize,
    generation: usize,
}

impl Variables {
    /// A new shell process sees only what was exported.
    pub fn items(&self, name: &str) -> Option<&[String]> {
        let variable = self.values.get(name)?;
        (variable.is_exported || variable.generation == self.generation).then_some(&variable.items)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.items(name).map(|items| items.first().map_or("", String::as_str))
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.set_items(name, vec![value]);
    }

    pub fn set_items(&mut self, name: &str, items: Vec<String>) {
        let is_inherited = matches!(name, "HOME" | "TMPDIR");
        let is_exported = self.values.get(name).map_or(is_inherited, |old| old.is_exported);
        self.store(name, items, is_exported);
    }

    pub fn export(&mut self, name: &str, value: String) {
        self.store(name, vec![value], true);
    }

    fn store(&mut self, name: &str, items: Vec<String>, is_exported: bool) {
        let variable = Variable { items: items.into(), is_exported, generation: self.generation };
        self.journal.push((name.into(), self.values.insert(name.into(), variable)));
    }

    pub fn start_process(&mut self) {
        self.generation += 1;
    }

    pub fn mark(&self) -> Mark {
        Mark { journal_len: self.journal.len(), generation: self.generation }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.generation = mark.generation;
        for (name, old) in self.journal.drain(mark.journal_len..).rev() {
            match old {
                Some(old) => self.values.insert(name, old),
                None => self.values.remove(&name),
            };
        }
    }

    /// Each variable that has been set since `mark`, with its items at that point, if any.
    pub fn changed_since(&self, mark: Mark) -> BTreeMap<String, Option<Rc<[String]>>> {
        let changes = self.journal[mark.journal_len..].iter().rev();
        changes
            .map(|(name, old)| (name.clone(), old.as_ref().map(|old| old.items.clone())))
            .collect()
    }

    /// Puts back just the variables that were set between two marks.
    pub fn restore(&mut self, from: Mark, to: Mark) {
        for at in (from.journal_len..to.journal_len).rev() {
            let (name, old) = self.journal[at].clone();
            let current = match old {
                Some(old) => self.values.insert(name.clone(), old),
                None => self.values.remove(&name),
            };
            self.journal.push((name, current));
        }
    }
}

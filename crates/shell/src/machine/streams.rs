//! Where output goes: to files, to the agent, or to the network.

use std::collections::BTreeSet;

use interlinked_model::{Audience, Effect, Extent, Hazard, Target};
use interlinked_secrets::is_secret_name;

use super::{Shell, fuel};
use crate::holes::Origin;
use crate::syntax::Redirect;

impl Shell<'_> {
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        is_buffered: bool,
        stdin: &str,
        command: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let mut input = None;
        let mut files = Vec::new();
        for redirect in redirects {
            match redirect {
                Redirect::Input(word) => {
                    let names = self.fields(std::slice::from_ref(word));
                    input = Some(names.iter().map(|name| self.contents(name)).collect::<String>());
                }
                Redirect::Here(body) => input = body.get().map(|body| self.text(body)),
                Redirect::Output { is_stdout, appends, to } => {
                    let extent = if *appends { Extent::Part } else { Extent::Whole };
                    // Resolved now, since the command may change folder.
                    let names = self.fields(std::slice::from_ref(to));
                    files
                        .extend(names.iter().map(|name| (self.absolute(name), extent, *is_stdout)));
                }
                Redirect::Duplicate { is_stdout: true } => {
                    files.push(("/dev/stderr".into(), Extent::Part, true))
                }
                Redirect::Duplicate { is_stdout: false } => {}
            }
        }
        let mut output = command(self, input.as_deref().unwrap_or(stdin));
        if files.iter().all(|(.., is_stdout)| !is_stdout) {
            files.iter().for_each(|(name, extent, _)| self.write(name, *extent, ""));
            return output;
        }
        for (name, extent, is_stdout) in files.iter().rev() {
            let text = if *is_stdout { std::mem::take(&mut output) } else { String::new() };
            let is_edit = is_buffered && self.derives_from(&text, name);
            self.write(name, if is_edit { Extent::Part } else { *extent }, &text);
        }
        output
    }

    /// `text` reaches the agent.
    pub fn show(&mut self, text: &str) {
        self.expose(text, &Audience::Agent);
    }

    /// `text` leaves the machine. A secret variable that does so is being used, as in a header.
    pub fn send(&mut self, text: &str) {
        self.expose(text, &Audience::Network);
    }

    fn expose(&mut self, text: &str, to: &Audience) {
        let mut effects = Vec::new();
        let file = |target: Target| Effect::Expose { target, to: to.clone() };
        let mut pending = Vec::from_iter(self.skim(text.len()).then_some(text));
        let mut seen = BTreeSet::new();
        while let Some(text) = pending.pop() {
            for hole in text.chars().filter_map(|c| self.holes.get(c).filter(|_| seen.insert(c))) {
                match (&hole.origin, to) {
                    (Origin::Contents(target), _) => effects.push(file(target.clone())),
                    (Origin::OneOf(values), _) => pending.extend(values.iter().map(String::as_str)),
                    (Origin::Secret, Audience::Agent) => {
                        effects.push(Effect::hazard(Hazard::ShowSecret, &hole.shown));
                    }
                    (Origin::Environment { matching, sourced }, Audience::Agent) => {
                        let seeks = |word: &&String| is_secret_name(&format!("a_{word}"));
                        effects.push(match matching.iter().find(seeks) {
                            Some(word) => Effect::hazard(
                                Hazard::ShowSecret,
                                format!("variables named {word}"),
                            ),
                            None => Effect::ShowEnvironment { matching: matching.clone() },
                        });
                        let all_of = sourced.iter().filter(|_| matching.is_empty());
                        effects.extend(all_of.cloned().map(Target::Path).map(file));
                    }
                    (Origin::Environment { .. }, _) => {
                        effects.push(Effect::hazard(Hazard::SendEnvironment, &hole.shown));
                    }
                    _ => {}
                }
            }
        }
        let holes = seen.into_iter().filter_map(|c| self.holes.get(c));
        self.skim(holes.map(|hole| fuel::of_origin(&hole.origin)).sum());
        effects.into_iter().for_each(|effect| self.emit(effect));
    }

    /// Text made from `text` in some way that we do not follow. It keeps what `text` holds of
    /// files, secrets and downloads, and lists of names or processes become parts of those lists.
    pub fn derived(&mut self, text: &str) -> String {
        let mut kept = String::new();
        for c in self.holes_in(text) {
            let Some(hole) = self.holes.get(c) else { continue };
            match &hole.origin {
                Origin::Names(target) => {
                    let (shown, some) =
                        (hole.shown.clone(), target.clone().some_of(hole.shown.as_str()));
                    kept += &(self.hole(&[&shown], Origin::Names(some)) + "\n");
                }
                Origin::Unknown | Origin::Number | Origin::TempDir => {}
                _ => kept.push(c),
            }
        }
        if kept.is_empty() { crate::holes::UNKNOWN.into() } else { kept }
    }

    /// Each hole of `text` once, in order, with a look at its origin paid for.
    pub fn holes_in(&mut self, text: &str) -> Vec<char> {
        if !self.skim(text.len()) {
            return Vec::new();
        }
        let mut seen = BTreeSet::new();
        let is_new = |c: &char| self.holes.get(*c).is_some() && seen.insert(*c);
        let found: Vec<char> = text.chars().filter(is_new).collect();
        let holes = found.iter().filter_map(|c| self.holes.get(*c));
        self.skim(holes.map(|hole| fuel::of_origin(&hole.origin)).sum());
        found
    }

    pub fn has_origin(&self, text: &str, origin: &Origin) -> bool {
        self.holes.within(text).any(|hole| hole.origin == *origin)
    }
}

//! From arguments to targets, and what the command has so far done to files.

use interlinked_model::{Audience, Effect, Extent, Target};

use super::{Place, Shell, fuel};
use crate::holes::{self, Origin};

const MAX_CHOICES: usize = 4096;
/// Longer than any path that a system accepts.
const MAX_PATH: usize = 4096;

impl Shell<'_> {
    /// What the argument names: one target, or one for each value that it may have.
    pub fn targets(&mut self, arg: &str) -> Vec<Target> {
        if arg.is_empty() || !self.skim(arg.len()) {
            return Vec::new();
        }
        let mut targets = Vec::new();
        for arg in self.choices(arg) {
            let done = targets.len();
            if let Place::Remote(place) = &self.place {
                let path = self.holes.show(&self.absolute(&arg));
                targets.push(Target::Remote { path, place: place.clone() });
            } else if let Place::Container(mounts) = &self.place {
                targets.extend(self.mounted(mounts, &self.absolute(&arg)));
            } else if let Some(Origin::Names(named)) =
                self.holes.only(&arg).map(|hole| &hole.origin)
            {
                targets.push(named.clone());
            } else if let Place::Service { name, dir } = &self.place {
                targets.push(self.in_service(name, dir, &self.absolute(&arg)));
            } else if !arg.is_empty() && arg.len() <= MAX_PATH {
                let paths = self.choices(&self.absolute(&arg));
                targets.extend(paths.iter().map(|path| self.target(path, &arg)));
            }
            if !self.skim(targets[done..].iter().map(fuel::of_target).sum()) {
                break;
            }
        }
        targets
    }

    /// A path that starts with a hole may itself be absolute.
    pub fn absolute(&self, arg: &str) -> String {
        let is_number =
            |c: char| self.holes.get(c).is_some_and(|hole| hole.origin == Origin::Number);
        match self.variables.get("PWD") {
            _ if arg.starts_with(|c| c == '/' || holes::is_hole(c) && !is_number(c)) => arg.into(),
            Some(dir) if dir.len() > MAX_PATH => format!("{}/{arg}", holes::UNKNOWN),
            Some(dir) if !dir.is_empty() => {
                format!("{dir}/{}", arg.strip_prefix("./").unwrap_or(arg))
            }
            _ => arg.into(),
        }
    }

    pub(super) fn target(&self, path: &str, written: &str) -> Target {
        let mut chars = path.chars();
        let first = chars.next().and_then(|c| self.holes.get(c));
        // Were it unset, `$TMPDIR/*` would be `/*`, while `$TMPDIR/name` would do no harm.
        let is_named = chars.as_str().trim_start_matches('/').starts_with(char::is_alphanumeric);
        if first.is_some_and(|hole| hole.origin == Origin::TempDir) && is_named {
            return self.target(&format!("/tmp/{}", chars.as_str()), written);
        }
        let glob = |hidden| Target::Glob { pattern: holes::pattern(path), hidden };
        if !path.starts_with('/') {
            Target::unknown(self.quote(&[if holes::is_known(written) { path } else { written }]))
        } else if !holes::is_known(path) {
            glob(true).some_of(self.quote(&[written]))
        } else if holes::has_wildcard(path) {
            glob(self.settings.globs_hidden)
        } else {
            Target::Path(path.into())
        }
    }

    /// `text` once for each way that earlier branches may have gone.
    pub fn choices(&mut self, text: &str) -> Vec<String> {
        let (mut done, mut pending) = (Vec::new(), vec![text.to_owned()]);
        while let Some(text) = pending.pop() {
            let open = text.chars().find_map(|c| match &self.holes.get(c)?.origin {
                Origin::OneOf(values) => Some((c, values)),
                _ => None,
            });
            match open {
                Some((hole, values))
                    if done.len() + pending.len() + values.len() <= MAX_CHOICES =>
                {
                    let cost = values.iter().map(|value| text.len() + value.len()).sum::<usize>();
                    let count = text.matches(hole).count();
                    if cost.saturating_mul(count) >= self.fuel {
                        self.give_up();
                        break;
                    }
                    pending.extend(values.iter().rev().map(|value| text.replace(hole, value)));
                    self.spend(cost * count);
                }
                _ => done.push(text),
            }
        }
        done
    }

    /// Emits `effect` for each target of `arg`.
    pub fn affect(&mut self, arg: &str, effect: impl Fn(Target) -> Effect) {
        for target in self.targets(arg) {
            if self.fuel > 0 {
                self.emit(effect(target));
            }
        }
    }

    pub fn delete(&mut self, arg: &str, recursive: bool) {
        self.written.remove(&self.absolute(arg));
        self.affect(arg, |target| Effect::Delete { target, recursive });
    }

    /// What reading the file gives: the text that this command wrote there, or a hole.
    pub fn contents(&mut self, arg: &str) -> String {
        if let Some(text) = self.written_to(arg) {
            return text;
        }
        if arg.starts_with("/proc/") && arg.ends_with("/environ") {
            return self.environment();
        }
        let targets = self.targets(arg);
        targets
            .into_iter()
            .map(|target| self.hole(&["$(cat", arg, ")"], Origin::Contents(target)))
            .collect()
    }

    pub fn environment(&mut self) -> String {
        let sourced = if self.fuel > 0 { self.settings.sourced.clone() } else { Vec::new() };
        self.hole(&["the environment"], Origin::Environment { matching: Vec::new(), sourced })
    }

    pub fn written_to(&mut self, arg: &str) -> Option<String> {
        let is_at_hand = self.place == Place::Here && self.fuel > 0;
        let text = self.written.get(&self.absolute(arg)).filter(|_| is_at_hand)?.clone();
        self.spend(text.len()).then_some(text)
    }

    /// Notes what a file now holds, without a write of its own.
    pub fn remember(&mut self, arg: &str, text: String) {
        if self.place == Place::Here && self.spend(text.len()) {
            self.written.insert(self.absolute(arg), text);
        }
    }

    pub fn write(&mut self, arg: &str, extent: Extent, text: &str) {
        match arg {
            "/dev/null" => return,
            _ if !self.skim(text.len()) => return,
            "/dev/stdout" | "/dev/stderr" | "/dev/tty" | "/dev/fd/1" | "/dev/fd/2" => {
                return self.show(text);
            }
            _ if arg.starts_with("/dev/tcp/") || arg.starts_with("/dev/udp/") => {
                return self.send(text);
            }
            _ => {}
        }
        let extent = if self.fills_absent(arg) { Extent::Part } else { extent };
        let known = holes::plain(text).replace(holes::is_hole, "$UNKNOWN");
        let own = self.targets(arg);
        for target in &own {
            if !self.spend(known.len()) {
                return;
            }
            self.emit(Effect::write(target.clone(), extent, known.as_str()));
            for source in self.files_in(text).into_iter().filter(|source| !own.contains(source)) {
                self.emit(Effect::Expose { target: source, to: Audience::File(target.clone()) });
            }
        }
        let before = if extent == Extent::Part { self.contents(arg) } else { String::new() };
        self.remember(arg, before + text);
    }

    /// The files whose contents went into `text`.
    pub fn files_in(&mut self, text: &str) -> Vec<Target> {
        let mut files = Vec::new();
        for c in self.holes_in(text) {
            if let Some(Origin::Contents(target)) = self.holes.get(c).map(|hole| &hole.origin) {
                files.push(target.clone());
            }
        }
        files
    }

    /// Whether `text` was made from the file `arg`, so that writing it there is an edit.
    pub fn derives_from(&mut self, text: &str, arg: &str) -> bool {
        let (sources, path) = (self.files_in(text), self.absolute(arg));
        let was_given = |hole: &holes::Hole| matches!(&hole.origin, Origin::Processed(inputs) if inputs.contains(&path));
        self.holes_in(text).iter().filter_map(|c| self.holes.get(*c)).any(was_given)
            || self.targets(arg).iter().any(|target| sources.contains(target))
    }

    /// Notes that a folder of this name may exist from here on.
    pub fn may_make(&mut self, arg: &str) {
        for name in arg.split('/').filter(|name| name.len() < 256).take(32) {
            self.made.insert(name.split('.').next().unwrap_or(name).to_owned());
        }
    }

    /// A path in `dir` that nothing has yet, as `mktemp` gives.
    pub fn new_temp_path(&mut self, dir: &str) -> String {
        let path = format!("{dir}/tmp-{}-XXXXXXXX", self.made.len());
        self.may_make(&path);
        path
    }
}

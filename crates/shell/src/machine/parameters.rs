//! The values of `$name` and `${name…}`.

use interlinked_model::glob;
use interlinked_secrets::is_secret_name;

use super::{Place, Shell};
use crate::holes::{self, Origin};
use crate::syntax::{Parameter, Part};

/// Trimming tries each length of the value, so longer ones are left unknown.
const MAX_TRIMMED: usize = 512;

impl Shell<'_> {
    /// The variable's value, which is a hole when neither the command nor our environment sets it.
    pub fn variable(&mut self, name: &str) -> String {
        self.look_up(name).unwrap_or_else(|| {
            let origin = match name {
                "$" | "!" | "?" | "#" | "RANDOM" | "BASHPID" | "PPID" | "UID" => Origin::Number,
                "TMPDIR" => Origin::TempDir,
                _ if is_secret_name(name) => Origin::Secret,
                _ => Origin::Unknown,
            };
            self.hole(&[&format!("${name}")], origin)
        })
    }

    fn look_up(&mut self, name: &str) -> Option<String> {
        let value = (self.fuel > 0).then(|| self.value_of(name))??;
        self.skim(value.len()).then_some(value)
    }

    fn value_of(&self, name: &str) -> Option<String> {
        if let Ok(position) = name.parse::<usize>() {
            let arguments = self.variables.items("@")?;
            return Some(arguments.get(position.checked_sub(1)?).cloned().unwrap_or_default());
        }
        // A sourced file may have set anything, and the hook's own `$_` and `$OLDPWD` are not the agent's.
        let is_inherited = match name {
            "HOME" | "TMPDIR" | "USER" => true,
            "_" | "OLDPWD" => false,
            _ => self.settings.sourced.is_empty() && !is_secret_name(name),
        };
        let inherited =
            || self.around.variable(name).filter(|_| is_inherited && self.place == Place::Here);
        let own = self.variables.get(name).map(str::to_owned);
        own.or_else(|| inherited().map(|value| holes::sanitize(value).into()))
    }

    pub(super) fn parameter(&mut self, parameter: &Parameter) -> Vec<String> {
        let Parameter { name, index, operator, argument } = parameter;
        let index = index.as_ref().map(|index| self.nested(|shell| shell.text(index)));
        let list = match (name.as_str(), index.as_deref()) {
            ("@" | "*", _) => self.variables.items("@"),
            (_, Some("@" | "*")) => self.variables.items(name),
            (_, Some(index)) => {
                let items = self.variables.items(name).unwrap_or_default();
                let chosen = index.parse().ok().and_then(|at: usize| items.get(at..=at));
                match chosen {
                    Some(item) => Some(item),
                    None if items.is_empty() => None,
                    None => {
                        let any = Origin::OneOf(items.to_vec());
                        return vec![self.hole(&[&format!("${{{name}[…]}}")], any)];
                    }
                }
            }
            _ => None,
        };
        if let Some(items) = list.filter(|_| operator.is_empty()) {
            return items.to_vec();
        }
        let unknown = |shell: &mut Self| shell.hole(&[&format!("${{{name}…}}")], Origin::Unknown);
        let given = self.nested(|shell| shell.text(argument));
        let is_set = self.look_up(name).is_some_and(|value| !value.is_empty());
        vec![match *operator {
            ":-" | "-" | ":=" | "=" if !is_set && self.takes_default(name) => {
                if operator.ends_with('=') {
                    self.variables.set(name, given.clone());
                }
                given
            }
            "" | ":?" | "?" | ":-" | "-" | ":=" | "=" => self.variable(name),
            ":+" | "+" => given,
            "#" | "##" | "%" | "%%" => {
                let is_pattern = argument.iter().any(|part| matches!(part, Part::Bare(_)));
                let pattern = if is_pattern { given } else { glob::escape(&given) };
                let value = self.variable(name);
                let [length, width] = [&value, &pattern].map(|it| it.len().min(MAX_TRIMMED));
                self.skim(length * length * width / 4);
                trim(&value, operator, &pattern).unwrap_or_else(|| unknown(self))
            }
            "/" | "//" => {
                replace(&self.variable(name), operator, &given).unwrap_or_else(|| unknown(self))
            }
            _ => unknown(self),
        }]
    }

    /// A variable that we did not inherit is taken to be unset, unless it may well be set where we
    /// cannot see. Then `${TOKEN:-unset}` would print the token.
    fn takes_default(&self, name: &str) -> bool {
        !is_secret_name(name) || self.variables.get(name).is_some()
    }
}

/// `None` when the result depends on text that is not known.
fn trim(value: &str, operator: &str, pattern: &str) -> Option<String> {
    if value.len().max(pattern.len()) > MAX_TRIMMED || !holes::is_known(pattern) {
        return None;
    }
    let mut cuts: Vec<usize> = (0..=value.len()).filter(|at| value.is_char_boundary(*at)).collect();
    if matches!(operator, "##" | "%") {
        cuts.reverse();
    }
    let kept = cuts.into_iter().map(|at| value.split_at(at)).find_map(|(head, tail)| {
        let (cut, kept) = if operator.starts_with('#') { (head, tail) } else { (tail, head) };
        glob::matches(pattern, cut).then_some(kept)
    });
    let is_certain = holes::is_known(value) || kept.is_some() && glob::literal(pattern).is_some();
    is_certain.then(|| kept.unwrap_or(value).to_owned())
}

fn replace(value: &str, operator: &str, argument: &str) -> Option<String> {
    let (old, new) = argument.split_once('/').unwrap_or((argument, ""));
    let old = glob::literal(old).filter(|old| !old.is_empty() && !old.starts_with(['#', '%']))?;
    let is_small = value.len().max(new.len()) <= MAX_TRIMMED;
    let count = if operator == "//" { usize::MAX } else { 1 };
    (is_small && holes::is_known(value)).then(|| value.replacen(&old, new, count))
}

//! How much is asked of an agent beyond code that builds. It follows the mode, field by field.

use serde::Serialize;
use serde_json::{Value, json};

use crate::edit::{Change, Operation};
use crate::shape::Shape::{self, Choice, Flag, Switches};
use crate::shape::optional;
use crate::{Config, Family, File, Mode, Source};

pub(crate) const STRUCTURAL_CHECKS: Shape = Switches(&[
    optional("test_first", Flag, "Whether a new source file should have a test."),
    optional("test_first_mode", Choice("warn enforce"), "Whether one without is refused."),
]);

pub(crate) const PER_EDIT_COVERAGE: Shape = Switches(&[
    optional("enabled", Flag, "Whether new lines are owed a test, where there is a report."),
    optional("debt_mode", Flag, "Whether they may be committed while that is owed."),
]);

pub(crate) const NUDGE: Shape = Switches(&[optional("enabled", Flag, "Whether it is said.")]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Posture {
    pub test_first: Stance,
    pub coverage: Stance,
    /// Toward required end-to-end scenarios.
    pub scenarios: Stance,
    /// Toward edits that no test run has followed.
    pub stop_nudges: Stance,
    pub commit_cadence: Stance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stance {
    Quiet,
    Advise,
    Enforce,
}

impl Config {
    /// A file that names a mode also sets aside the fields of weaker files, so that a personal
    /// switch is a whole one.
    pub fn posture(&self) -> Posture {
        let mode = self.guard.mode;
        let chosen_in = Mode::choices(&self.settings).last().map(|(_, setting)| setting.source);
        let is_personal = |source| matches!(source, Source::File(file) if file.is_personal);
        let is_own_choice = chosen_in.is_some_and(is_personal);
        let is_on = |&(key, field, ref preset): &Preset| {
            let layers = self.settings.iter().rev().filter(|setting| setting.key.name() == key);
            let mut layers = layers.filter(|layer| !is_own_choice || is_personal(layer.source));
            let value = layers.find_map(|layer| layer.value.get(field)).unwrap_or(preset);
            *value == true || *value == "enforce"
        };
        let [test_first, is_enforced, coverage, allows_debt, nudges, cadence] =
            presets(mode).each_ref().map(is_on);
        Posture {
            test_first: Stance::new(test_first, is_enforced),
            coverage: Stance::new(coverage, !allows_debt),
            scenarios: Stance::new(mode != Mode::Lenient, mode == Mode::Strict),
            stop_nudges: Stance::new(nudges, false),
            commit_cadence: Stance::new(cadence, false),
        }
    }
}

impl Mode {
    /// Brings those fields of the posture that a file spells out in line with this mode. The
    /// others follow it unwritten.
    pub fn posture_changes(self, is_personal: bool) -> [Change; 6] {
        presets(self).map(|(key, field, value)| Change {
            file: File { family: Family::Guard, is_personal },
            key,
            operation: Operation::Amend { field, value },
        })
    }
}

impl Stance {
    fn new(is_on: bool, is_enforced: bool) -> Self {
        match (is_on, is_enforced) {
            (false, _) => Self::Quiet,
            (true, false) => Self::Advise,
            (true, true) => Self::Enforce,
        }
    }
}

/// A key, one of its fields, and that field's value.
type Preset = (&'static str, &'static str, Value);

fn presets(mode: Mode) -> [Preset; 6] {
    let (is_on, is_strict) = (mode != Mode::Lenient, mode == Mode::Strict);
    [
        ("structural_checks", "test_first", json!(is_on)),
        ("structural_checks", "test_first_mode", json!(if is_strict { "enforce" } else { "warn" })),
        ("per_edit_coverage", "enabled", json!(is_on)),
        ("per_edit_coverage", "debt_mode", json!(!is_strict)),
        ("verification_stop_checks", "enabled", json!(is_on)),
        ("commit_cadence", "enabled", json!(is_on)),
    ]
}

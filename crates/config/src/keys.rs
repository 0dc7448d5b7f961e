//! The one table of keys. It drives loading, trust, `context`, `env`, the schemas and the manual.

use serde_json::Value;

use crate::Family::{self, Checks, Config, Distilled, Guard, Overrides};
use crate::custom::format::{MODIFICATION, RULE};
use crate::posture::{NUDGE, PER_EDIT_COVERAGE, STRUCTURAL_CHECKS};
use crate::protected::PROTECTED_FILE;
use crate::quality::QUALITY_CHECK;
use crate::reminder::REMINDER;
use crate::shape::Shape::{
    self, Amount, Anything, Choice, Exact, Flag, List, Map, Prose, Record, Secret, Text, Time, Url,
};
use crate::shape::{optional, required};

#[derive(Debug)]
pub struct Key {
    pub family: Family,
    /// Unique among all files: the key's name, after a prefix for its family.
    pub id: &'static str,
    pub about: &'static str,
    /// The environment variables that override it; the first that is set wins.
    pub variables: &'static [&'static str],
    pub(crate) shape: Shape,
    pub(crate) default: Option<&'static str>,
    /// Whether it counts only in a personal file that git does not track, whatever is trusted.
    pub is_personal: bool,
    power: Option<Power>,
}

/// What a key can do that a cloned repository may not do unasked.
#[derive(Debug)]
struct Power {
    effect: &'static str,
    is_used_by: fn(&Value) -> bool,
}

const NAMES_SERVER: &str = "names a server";
const SIGNS_IN: &str = "chooses the account or workspace on a server";
const LIFTS_RULES: &str = "switches rules off";
const LOOSENS: &str = "loosens the guard";

const TEXTS: Shape = List(&Text);

const SERVER: Shape = Record(&[
    required("server_url", Url, "Its address."),
    optional("workspace_id", Text, "The workspace on it."),
    optional("mcp_prefix", Text, "The TypeScript tool's. It changes nothing."),
]);

const PII_PATTERN: Shape = Record(&[
    optional("name", Prose, "What the pattern finds."),
    required("pattern", Exact, "A regular expression in JavaScript's dialect."),
    optional("severity", Anything, "For people; it changes nothing."),
]);

const CHECKPOINTS: Shape = Record(&[
    optional("max_age_days", Amount, "Automatic checkpoints expire at this age."),
    optional("max_total_mb", Amount, "The oldest automatic checkpoints expire beyond this size."),
    optional("max_file_mb", Amount, "Larger files are skipped."),
]);

#[rustfmt::skip]
pub static KEYS: &[Key] = &[
    key(Guard, "guard.enabled", Flag, "Whether the guard judges calls.")
        .or("true").gated_if("switches the guard off", |value| value == false),
    key(Guard, "guard.mode", Choice("lenient balanced strict"), "How readily the guard asks. Without it, the mode in check-policy.json.")
        .or("balanced").gated_if(LOOSENS, |value| value == "lenient"),
    key(Guard, "guard.rules", List(&RULE), "Custom rules."),
    key(Guard, "guard.protected_files", List(&PROTECTED_FILE), "Files that agents may not read, write, edit or delete."),
    key(Guard, "guard.file_reminders", List(&REMINDER), "Notes that an agent is given when it touches certain files."),
    key(Guard, "guard.disabled_rules", TEXTS, "Ids of rules that are switched off.").gated(LIFTS_RULES),
    key(Guard, "guard.extra_exceptions", Map(&List(&Exact)), "For a rule's id, texts that exempt a command which contains one.")
        .gated("exempts commands from rules"),
    key(Guard, "guard.linked_projects", TEXTS, "Folders outside the project in which agents may also work.")
        .gated("lets agents write outside the project"),
    key(Guard, "guard.quality_checks", Map(&QUALITY_CHECK), "By id, changes to the checks of an edit, and checks of your own.")
        .gated_if("runs commands", has_a_command),
    key(Guard, "guard.structural_checks", STRUCTURAL_CHECKS, "Whether a new source file wants a test: `test_first` and `test_first_mode`. Without it, as the mode has it."),
    key(Guard, "guard.per_edit_coverage", PER_EDIT_COVERAGE, "Whether new lines are owed a test: `enabled` and `debt_mode`. Without it, as the mode has it."),
    key(Guard, "guard.verification_stop_checks", NUDGE, "Whether a stop mentions edits that no test run followed: `enabled`. Without it, as the mode has it."),
    key(Guard, "guard.commit_cadence", NUDGE, "Whether a stop mentions over 5 uncommitted code files: `enabled`. Without it, as the mode has it."),

    key(Checks, "checks.mode", Choice("lenient balanced strict custom"), "The preset that `interlinked mode` chose.")
        .or("balanced").gated_if(LOOSENS, |value| value == "lenient"),

    key(Distilled, "distilled.rules", List(&RULE), "Custom rules made from prose such as AGENTS.md."),
    key(Overrides, "overrides.removed_groups", TEXTS, "Distilled rules to drop, by their `source.group_id`.").gated(LIFTS_RULES),
    key(Overrides, "overrides.removed_rule_ids", TEXTS, "Distilled rules to drop.").gated(LIFTS_RULES),
    key(Overrides, "overrides.disabled_rule_ids", TEXTS, "Distilled rules to switch off.").gated(LIFTS_RULES),
    key(Overrides, "overrides.modifications", Map(&MODIFICATION), "For a distilled rule's id, another action.")
        .gated_if("softens rules", softens_a_rule),

    key(Config, "data_dir", Text, "Where the record is kept. Without it, beside the configuration.")
        .env(&["INTERLINKED_DATA_DIR"]).gated("moves the data folder"),
    key(Config, "agent_name", Text, "The name under which agents here are recorded.").env(&["INTERLINKED_AGENT_NAME"]),
    key(Config, "agent_handle", Secret, "The TypeScript tool's. It is never sent.").gated(SIGNS_IN),
    key(Config, "mode", Choice("budget quality ci"), "The time budget for checks after an edit.").or("quality"),
    key(Config, "check_edits", Flag, "Whether agents' edits are checked at all.").or("true"),
    key(Config, "skip_paths", TEXTS, "Globs that checks after an edit leave out."),
    key(Config, "pii_patterns", List(&PII_PATTERN), "Personal data to redact from the record."),
    key(Config, "pii_opt_in", List(&Choice("email ip_address phone_us ssn")), "Built-in kinds of personal data to redact from the record."),
    key(Config, "checkpoints", CHECKPOINTS, "Limits for checkpoints: `max_age_days`, `max_total_mb` and `max_file_mb`.").gated("changes which checkpoints are kept"),
    key(Config, "vault_dir", Text, "The folder of the identity vault.").personal(),
    key(Config, "vault_command", Text, "A shell command that prints the identity card, in place of a folder.").personal(),
    key(Config, "vault_timeout_seconds", Amount, "How long that command may take: 10 without it, and 15 at most.").personal(),
    key(Config, "guard_mode", Choice("warn block off"), "What git's commit hook does about reserved files. It has no say over the guard.")
        .or("warn").gated_if("switches git's commit hook off", |value| value == "off"),
    key(Config, "notify", Flag, "Whether the screen flashes when an agent is done, or waits for approval.")
        .or("false").gated_if("flashes the screen", |value| value == true),
    key(Config, "warm_up", Flag, "Whether `warm_up_commands` run.").or("true").gated_if("runs commands", |value| value == true),
    key(Config, "warm_up_commands", TEXTS, "Lines of shell to run in the background when a session starts.").gated("runs commands"),
    key(Config, "sync_mode", Choice("realtime manual local"), "With a server: the record goes to it at once, or on `interlinked sync`, or neither it nor any reservation does.")
        .or("realtime").env(&["INTERLINKED_SYNC_MODE"]),
    key(Config, "server_url", Url, "The server's address.").env(&["INTERLINKED_SERVER_URL"]).gated(NAMES_SERVER),
    key(Config, "servers", Map(&SERVER), "Servers by name.").gated(NAMES_SERVER),
    key(Config, "active_server", Text, "The entry of `servers` whose values win over those beside it.")
        .or("production").gated(NAMES_SERVER),
    key(Config, "workspace_id", Text, "The workspace on the server.").env(&["INTERLINKED_WORKSPACE_ID"]).gated(SIGNS_IN),
    key(Config, "repository", Text, "What the server calls this repository, for clones whose remotes differ. Without it, the host and path of `origin`."),
    key(Config, "default_workspace_key", Text, "The workspace key of recorded rows.").or("main"),
    key(Config, "default_project", Text, "The project key of recorded rows.").or("main"),
    key(Config, "mcp_prefix", Text, "The TypeScript tool's. It changes nothing."),
    key(Config, "access_token", Secret, "A token in place of `interlinked login`. It stays bound to the first server that it is found with.")
        .env(&["INTERLINKED_ACCESS_TOKEN", "INTERLINKED_TOKEN"]).gated(SIGNS_IN),
    key(Config, "refresh_token", Secret, "The TypeScript tool's. It is never sent.").gated(SIGNS_IN),
    key(Config, "token_expires_at", Time, "The TypeScript tool's. It changes nothing."),
    key(Config, "oauth_client_id", Text, "The TypeScript tool's. It is never sent.").gated(SIGNS_IN),
];

const fn key(family: Family, id: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { family, id, about, variables: &[], shape, default: None, is_personal: false, power: None }
}

fn is_filled(value: &Value) -> bool {
    match value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        _ => true,
    }
}

fn softens_a_rule(modifications: &Value) -> bool {
    let mut all = modifications.as_object().into_iter().flatten();
    all.any(|(_, change)| {
        change["enabled"] == false || change.get("action").is_some_and(|action| action != "block")
    })
}

fn has_a_command(checks: &Value) -> bool {
    checks.as_object().into_iter().flatten().any(|(_, check)| check.get("command").is_some())
}

impl Key {
    pub fn find(id: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.id == id)
    }

    /// As it is spelled in its file.
    pub fn name(&self) -> &'static str {
        &self.id[self.family.prefix().len()..]
    }

    pub fn default(&self) -> Option<Value> {
        self.default.map(|text| text.parse().map_or_else(|_| text.into(), Value::Bool))
    }

    /// Whether the layers add up. Otherwise the strongest alone counts.
    pub fn accumulates(&self) -> bool {
        matches!(self.shape, List(_) | Map(_) | Shape::Switches(_))
    }

    /// What it takes, in words.
    pub fn takes(&self) -> String {
        self.shape.to_string()
    }

    /// `text` as it would be stored, if the key takes it.
    pub fn parse(&self, text: &str) -> Option<String> {
        self.shape.canonical(text.trim())
    }

    /// What some of its values can do that needs trust.
    pub fn power(&self) -> Option<&'static str> {
        self.power.as_ref().map(|power| power.effect)
    }

    /// The words that it takes, if it takes one of a few.
    pub fn choices(&self) -> impl Iterator<Item = &'static str> {
        (if let Choice(words) = self.shape { words } else { "" }).split_whitespace()
    }

    pub(crate) fn is_secret(&self) -> bool {
        matches!(self.shape, Secret)
    }

    /// `value` as it may be shown: without tokens, or passwords in addresses.
    pub fn mask(&self, value: &Value) -> Value {
        self.shape.mask(value)
    }

    /// What `value` would do that needs trust, as a clause: "moves the data folder".
    pub(crate) fn needs_trust(&self, value: &Value) -> Option<&'static str> {
        self.power.as_ref().filter(|power| (power.is_used_by)(value)).map(|power| power.effect)
    }

    const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    const fn env(self, variables: &'static [&'static str]) -> Self {
        Self { variables, ..self }
    }

    const fn personal(self) -> Self {
        Self { is_personal: true, ..self }
    }

    const fn gated(self, effect: &'static str) -> Self {
        self.gated_if(effect, is_filled)
    }

    const fn gated_if(self, effect: &'static str, is_used_by: fn(&Value) -> bool) -> Self {
        Self { power: Some(Power { effect, is_used_by }), ..self }
    }
}

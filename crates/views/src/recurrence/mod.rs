//! Mistakes that keep coming back, grouped by a signature.

mod inventory;
mod propose;
mod scan;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use interlinked_reader::{Coverage, Field, Filter, Reader, Record, Text};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::inventory::{Inventory, SCAN_ROW, inventories};
pub use self::propose::{Proposal, propose};
pub use self::scan::{Finding, Scan, scan};
use crate::Step;

/// The type of the activity log's rows that `recurrence flag` and `scan --record` write.
pub const ROW: &str = "recurrence";
const SAMPLES: usize = 10;
const CAUSE: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A rule or a check objected.
    HarnessCaught,
    /// A person flagged it.
    HarnessMissed,
    /// A scan found it in the code.
    CodebaseExisting,
    ToolFailure,
}

#[derive(Debug, Serialize)]
pub struct Occurrence {
    pub kind: Kind,
    pub signature: String,
    pub at: Option<Timestamp>,
    pub check_id: Option<String>,
    pub agent_source: Option<String>,
    pub session: Option<String>,
    pub file: Option<String>,
    pub message: Option<String>,
    pub record: String,
}

#[derive(Debug, Serialize)]
pub struct Recurrence {
    pub kind: Kind,
    pub signature: String,
    pub check_id: Option<String>,
    pub count: usize,
    pub first_seen: Option<Timestamp>,
    pub last_seen: Option<Timestamp>,
    pub distinct_sessions: usize,
    pub distinct_files: usize,
    pub agent_sources: BTreeSet<String>,
    /// The latest first.
    pub sample_files: Vec<String>,
}

/// Oldest first. `filter` chooses among the rows.
pub fn occurrences(reader: &Reader, filter: &Filter) -> (Vec<Occurrence>, Coverage) {
    let mut all = Vec::new();
    let mut take = |record: Record| all.extend(Occurrence::of(&record));
    let types = ["guard_block", "guard_warn", "tool_use_error", ROW].map(Text::literal);
    let of = |source: &str| Filter { sources: vec![source.into()], ..filter.clone() };
    let ours = Filter { text: Some(Text::Any(types.into())), ..of("activity") };
    let mut coverage = reader.each(&ours, &mut take);
    coverage.merge(reader.each(&of("recurrences"), &mut take));
    coverage.not_recorded.clear();
    all.sort_by_key(|occurrence| occurrence.at);
    (all, coverage)
}

impl Occurrence {
    /// Its signature without the kind.
    pub fn subject(&self) -> &str {
        &self.signature[self.kind.name().len() + 1..]
    }

    fn of(record: &Record) -> Option<Self> {
        let (row, step) = (&record.row, Step::of(record));
        let text = |name| row.text(name).map(String::from);
        let is_stated = record.source.name != "activity" || row.kind() == ROW;
        let (kind, check_id, message) = match row.kind() {
            _ if is_stated => {
                let kind = row.get("recurrence_kind").or(row.get("kind"))?;
                (Kind::deserialize(kind).ok()?, text("check_id"), text("message"))
            }
            _ if step.is_objected_to() => (Kind::HarnessCaught, step.rule, step.summary),
            // The TypeScript tool also wrote its failures to `recurrences`.
            "tool_use_error" if row.get("row_version").is_some() => {
                (Kind::ToolFailure, step.tool, step.reason)
            }
            _ => return None,
        };
        let agent_source = record.get(Field::Provider).map(String::from);
        let check = check_id.as_deref().unwrap_or("unknown");
        let subject = match (kind, row.text("signature")) {
            (Kind::HarnessCaught, _) => {
                format!("{check}:{}", agent_source.as_deref().unwrap_or("unknown"))
            }
            (Kind::CodebaseExisting, _) => check.into(),
            (_, Some(stated)) => stated.into(),
            (Kind::ToolFailure, _) => format!("{check}:{}", cause(message.as_deref())),
            (Kind::HarnessMissed, _) => cause(message.as_deref()),
        };
        let (signature, file) = (kind.signature(&subject), record.files().into_iter().next());
        let (at, session, record) = (step.at, step.session, record.id());
        Some(Self { kind, signature, at, check_id, agent_source, session, file, message, record })
    }
}

/// The start of an error, without the numbers and paths that differ from one time to the next.
fn cause(message: Option<&str>) -> String {
    let words = message.unwrap_or("unknown").split_whitespace().map(|word| match word {
        _ if word.contains('/') => "PATH",
        _ if word.contains(|c: char| c.is_ascii_digit()) => "N",
        _ => word,
    });
    words.collect::<Vec<_>>().join(" ").chars().take(CAUSE).collect::<String>().trim_end().into()
}

/// Takes occurrences oldest first, and gives the most frequent first.
pub fn group<'a>(occurrences: impl IntoIterator<Item = &'a Occurrence>) -> Vec<Recurrence> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for one in occurrences {
        groups.entry((one.kind, &one.signature)).or_default().push(one);
    }
    let sum_up = |((kind, signature), all): ((Kind, &String), Vec<&Occurrence>)| {
        let distinct = |of: fn(&Occurrence) -> &Option<String>| -> BTreeSet<String> {
            all.iter().filter_map(|one| of(one).clone()).collect()
        };
        let (checks, mut files) = (distinct(|it| &it.check_id), distinct(|it| &it.file));
        let distinct_files = files.len();
        let latest_files = all.iter().rev().filter_map(|one| files.take(one.file.as_ref()?));
        Recurrence {
            kind,
            signature: signature.clone(),
            check_id: checks.first().filter(|_| checks.len() == 1).cloned(),
            count: all.len(),
            first_seen: all.iter().find_map(|one| one.at),
            last_seen: all.iter().rev().find_map(|one| one.at),
            distinct_sessions: distinct(|it| &it.session).len(),
            distinct_files,
            agent_sources: distinct(|it| &it.agent_source),
            sample_files: latest_files.take(SAMPLES).collect(),
        }
    };
    let mut recurrences: Vec<_> = groups.into_iter().map(sum_up).collect();
    recurrences.sort_by_key(|recurrence| Reverse((recurrence.count, recurrence.last_seen)));
    recurrences
}

impl Kind {
    pub const ALL: [Self; 4] =
        [Self::HarnessCaught, Self::HarnessMissed, Self::CodebaseExisting, Self::ToolFailure];

    /// `subject` may have the kind before it already.
    pub fn signature(self, subject: &str) -> String {
        let kind = format!("{}:", self.name());
        format!("{kind}{}", subject.strip_prefix(&kind).unwrap_or(subject))
    }

    pub fn name(self) -> &'static str {
        ["harness_caught", "harness_missed", "codebase_existing", "tool_failure"][self as usize]
    }
}

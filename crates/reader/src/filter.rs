use std::path::{Path, PathBuf};

use interlinked_evidence::Row;
use interlinked_model::path::tidy;
use jiff::Timestamp;

use crate::catalog::Source;
use crate::record::paths_of;
use crate::{Field, Text, checks_of, time_of};

/// Which rows a reader wants. The default takes all.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    /// Names or paths from the catalog. None means every source.
    pub sources: Vec<String>,
    pub category: Option<String>,
    /// Leaves out rotations and archives.
    pub live_only: bool,

    /// This and the names below it match whole, in either case.
    pub kind: Option<String>,
    /// An agent's name, a subagent's id, or a client.
    pub actor: Option<String>,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub tool: Option<String>,
    pub decision: Option<String>,
    pub rule: Option<String>,
    pub origin: Option<String>,

    /// A whole id. Of one that is a UUID, the first group or more will do.
    pub session: Option<String>,
    pub call: Option<String>,
    pub check: Option<String>,
    /// A file, or a folder for all below it. If relative, it is from the project's root.
    pub file: Option<PathBuf>,
    /// The start of a row's SHA-256, in small letters.
    pub id: Option<String>,
    pub text: Option<Text>,

    /// Both ends are included. Either leaves out the rows that have no time.
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

/// The digits of a UUID before its first hyphen.
const SHORT_SESSION: usize = 8;

impl Filter {
    /// The fields that [`Filter::names`] can speak of.
    pub const NAMED: [Field; 8] = [
        Field::Kind,
        Field::Actor,
        Field::Provider,
        Field::Model,
        Field::Tool,
        Field::Decision,
        Field::Rule,
        Field::Origin,
    ];

    /// Everything in one source.
    pub fn of_source(name: &str) -> Self {
        Self { sources: vec![name.into()], ..Self::default() }
    }

    pub fn wants(&self, source: &Source) -> bool {
        (self.sources.is_empty() || self.sources.iter().any(|name| source.is_called(name)))
            && self.category.as_ref().is_none_or(|wanted| wanted == source.category)
    }

    /// Judges what the row itself says. Its source, id and files take a [`crate::Reader`].
    pub fn accepts(&self, row: &Row) -> bool {
        let is_named = |(field, spellings): (Field, Vec<String>)| {
            let is_spelled = |value: &&str| spellings.iter().any(|s| s.eq_ignore_ascii_case(value));
            field.all(row).iter().any(is_spelled)
        };
        let is_session = |wanted: &str| {
            let id = Field::Session.of(row).unwrap_or_default();
            let is_uuid = id.len() == 36 && id.as_bytes()[SHORT_SESSION] == b'-';
            id == wanted || is_uuid && wanted.len() >= SHORT_SESSION && id.starts_with(wanted)
        };
        self.names().all(is_named)
            && self.session.as_deref().is_none_or(is_session)
            && self.call.as_deref().is_none_or(|call| Field::Call.of(row) == Some(call))
            && self.check.as_ref().is_none_or(|id| checks_of(row).iter().any(|c| c.id == id))
            && !self.is_too_old(row)
            && self.until.is_none_or(|until| time_of(row).is_some_and(|time| time <= until))
            && self.text.as_ref().is_none_or(|text| text.is_in(row))
    }

    pub fn is_too_old(&self, row: &Row) -> bool {
        self.since.is_some_and(|since| time_of(row).is_none_or(|time| time < since))
    }

    pub(crate) fn accepts_files(&self, row: &Row, root: &Path) -> bool {
        self.file.as_ref().is_none_or(|file| {
            let wanted = tidy(&root.join(file));
            paths_of(row, root).any(|path| path.starts_with(&wanted))
        })
    }

    /// Each field that must have one of these values, which are in small letters.
    pub fn names(&self) -> impl Iterator<Item = (Field, Vec<String>)> {
        let Self { kind, actor, provider, model, tool, decision, rule, origin, .. } = self;
        let wanted = [kind, actor, provider, model, tool, decision, rule, origin];
        let pairs = Self::NAMED.into_iter().zip(wanted);
        pairs.filter_map(|(field, wanted)| Some((field, field.spellings(wanted.as_ref()?))))
    }

    /// Text that every accepted row holds, apart from what [`Filter::names`] gives.
    pub fn implied_text(&self, root: &Path) -> Vec<Text> {
        // A row may give a path from the root, and so lack the names of the root's own folders.
        let file = self.file.as_ref().map(|file| tidy(&root.join(file)));
        let name = file.as_ref().filter(|file| !root.starts_with(file)).and_then(|f| f.file_name());
        let ids =
            [&self.session, &self.call, &self.check].into_iter().flatten().map(String::as_str);
        let literals = ids.chain(name.and_then(|name| name.to_str())).map(Text::literal);
        self.text.clone().into_iter().chain(literals).collect()
    }
}

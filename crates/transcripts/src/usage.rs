//! Tokens, with each model response counted once. What a client did not report stays unknown.

use std::collections::{BTreeMap, HashMap};

use interlinked_evidence::{Row, TIMELINE};
use interlinked_reader::{Coverage, Filter, Reader, Text};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

/// The format of the TypeScript tool's `costs.jsonl`.
const COSTS: &str = "usage-delta.v1";

/// The first four do not overlap, whichever way the client counts. `None` is unknown, not zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tokens {
    /// What was neither read from the cache nor written to it.
    pub input: Option<u64>,
    pub output: Option<u64>,
    pub cache_read: Option<u64>,
    pub cache_creation: Option<u64>,
    /// A part of `output`.
    pub reasoning: Option<u64>,
}

/// One answer of a model.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Response {
    pub at: Option<Timestamp>,
    pub provider: String,
    pub session: String,
    pub model: Option<String>,
    pub tokens: Tokens,
}

/// The sum of what is known of some responses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Total {
    pub responses: u64,
    /// Those that lack a figure for input or output, which the sums therefore fall short by.
    pub unmeasured_responses: u64,
    pub tokens: Tokens,
    pub first_at: Option<Timestamp>,
    pub last_at: Option<Timestamp>,
}

/// The responses that `filter` accepts, oldest first.
pub fn responses(reader: &Reader, filter: &Filter) -> (Vec<Response>, Coverage) {
    let scope = Filter {
        sources: vec![TIMELINE.into(), "costs".into()],
        live_only: filter.live_only,
        // Spares parsing the tools' output, which is most of the timeline.
        text: Some(Text::Any(["assistant", COSTS].map(Text::literal).into())),
        ..Filter::default()
    };
    let mut tally = Tally::default();
    let mut coverage = reader.each(&scope, |record| {
        if filter.wants(&record.source) {
            // A response names no file.
            tally.add(&record.row, filter.file.is_none() && filter.accepts(&record.row));
        }
    });
    coverage.not_recorded.retain(|source| source == TIMELINE && coverage.sources.is_empty());
    (tally.responses(), coverage)
}

/// Totals by any key, such as the session or the day.
pub fn totals<'a, K: Ord>(
    responses: impl IntoIterator<Item = &'a Response>,
    key: impl Fn(&'a Response) -> K,
) -> BTreeMap<K, Total> {
    let mut totals = BTreeMap::<K, Total>::new();
    for response in responses {
        totals.entry(key(response)).or_default().add(response);
    }
    totals
}

impl Total {
    pub fn add(&mut self, Response { at, tokens, .. }: &Response) {
        self.responses += 1;
        self.unmeasured_responses += u64::from(tokens.input.and(tokens.output).is_none());
        self.tokens = self.tokens.combine(*tokens, u64::saturating_add);
        self.first_at = self.first_at.into_iter().chain(*at).min();
        self.last_at = self.last_at.max(*at);
    }
}

impl Tokens {
    /// For the clients whose figure for input includes the cached part.
    pub(crate) fn with_cache_taken_from_input(self) -> Self {
        let cached = [self.cache_read, self.cache_creation].into_iter().flatten();
        Self { input: self.input.map(|all| cached.fold(all, u64::saturating_sub)), ..self }
    }

    fn combine(self, other: Self, both: fn(u64, u64) -> u64) -> Self {
        let one = |a: Option<u64>, b| a.into_iter().chain(b).reduce(both);
        Self {
            input: one(self.input, other.input),
            output: one(self.output, other.output),
            cache_read: one(self.cache_read, other.cache_read),
            cache_creation: one(self.cache_creation, other.cache_creation),
            reasoning: one(self.reasoning, other.reasoning),
        }
    }
}

/// Where a figure is from, the most exact first. They overlap, so one alone counts for a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Origin {
    Collected,
    TypeScriptTimeline,
    TypeScriptCosts,
}

/// Finds the responses in rows of the timeline and of the TypeScript tool's `costs.jsonl`.
#[derive(Debug, Default)]
struct Tally {
    responses: HashMap<(Origin, String), (Response, bool)>,
}

impl Tally {
    /// Unwanted rows must come too, since they may show that a wanted one is a repeat.
    fn add(&mut self, row: &Row, is_wanted: bool) {
        let Some((origin, id, tokens)) = measured(row) else { return };
        let response = || Response {
            at: row.time(),
            provider: row.text("provider").unwrap_or("claude-code").into(),
            session: row.text("session").or(row.text("session_id")).unwrap_or_default().into(),
            model: row.text("model").map(Into::into),
            tokens,
        };
        let entry = self.responses.entry((origin, id.into()));
        let (known, _) = entry.or_insert_with(|| (response(), is_wanted));
        known.tokens = known.tokens.combine(tokens, u64::max);
    }

    /// The wanted ones, oldest first.
    fn responses(self) -> Vec<Response> {
        let mut best = HashMap::new();
        for ((origin, _), (response, _)) in &self.responses {
            let known = best.entry(response.session.clone()).or_insert(*origin);
            *known = (*known).min(*origin);
        }
        let counted = self.responses.into_iter().filter_map(|((origin, _), (response, wanted))| {
            (wanted && best[&response.session] == origin).then_some(response)
        });
        let mut responses: Vec<_> = counted.collect();
        responses.sort_by(|a, b| (a.at, &a.session).cmp(&(b.at, &b.session)));
        responses
    }
}

fn measured(row: &Row) -> Option<(Origin, &str, Tokens)> {
    if row.text("schema") == Some(COSTS) {
        let count = |name| row.get(name).and_then(Value::as_u64);
        let tokens = Tokens {
            input: count("input_tokens"),
            output: count("output_tokens"),
            cache_read: count("cache_read_input_tokens"),
            cache_creation: count("cache_creation_input_tokens"),
            reasoning: None,
        };
        let id = row.text("usage_id").or(row.text("tool_use_id"))?;
        return Some((Origin::TypeScriptCosts, id, tokens));
    }
    let usage = row.get("usage")?;
    let [input, output, cache_read, cache_creation, reasoning] =
        ["input", "output", "cache_read", "cache_creation", "reasoning"].map(|n| usage[n].as_u64());
    let tokens = Tokens { input, output, cache_read, cache_creation, reasoning };
    if row.text("category") == Some("usage") {
        return Some((Origin::Collected, row.text("uuid")?, tokens));
    }
    // That tool puts the usage on each block of a response.
    Some((Origin::TypeScriptTimeline, row.text("request_id").or(row.text("uuid"))?, tokens))
}

//! The columns of the table.

use std::path::Path;

use interlinked_model::EventKind;
use serde_json::Value;

use crate::wrapper::{self, Quirk};
use crate::{Block, CLIENTS, COWORK, Context, Door, Fields, File, GENERIC, Refusal, Scope};

#[derive(Debug)]
pub struct Client {
    /// What `--runner` takes, and what the manifest and the log store.
    pub id: &'static str,
    /// What `--client` takes.
    pub short_name: &'static str,
    pub title: &'static str,
    /// The name of the client's program.
    pub program: &'static str,
    /// The release on which the row was measured. `None` for one that rests on documents alone.
    pub measured_on: Option<&'static str>,
    /// The product that replaces this one, and is enabled along with it.
    pub successor: Option<&'static Client>,

    /// What shows, in a project, that the client is used there.
    pub folder: &'static str,
    /// The client's folder, from the home.
    pub user_folder: &'static str,
    /// Variables that stand for the start of a path from the home. The first that is set counts.
    pub moved_by: &'static [(&'static str, &'static str)],
    pub files: &'static [File],
    /// What we add to an event's list in the settings, given the command. It fires for every tool.
    pub element: fn(&Hook, String) -> Value,
    /// Whether a byte-order mark is fine in the settings. Otherwise the client drops the file.
    pub reads_bom: bool,
    pub reads_comments: bool,
    /// The only top-level keys, for a client that reads the file into fixed types and drops it
    /// over any other key, a repeated key or a wrong type.
    pub strict_keys: Option<&'static [&'static str]>,

    /// The variable in which hooks get the launch folder. Without one, hooks start there.
    pub project_variable: Option<&'static str>,
    pub quirks: &'static [Quirk],
    /// Set when the client also runs the hooks in Claude Code's settings.
    pub guest: Option<Guest>,

    pub fields: &'static Fields,
    /// What comes before the server's name in an MCP tool's, and between that and the tool's own.
    pub mcp_name: (&'static str, &'static str),
    /// For a client whose plugins add tools under any name, its own that run, read or write. A
    /// plugin's may share a name with another client's tool, and need not have its arguments.
    pub own_tools: Option<&'static str>,
    pub shell_tool: &'static str,
    /// Built-in tools that only read, and so go on while the hook is broken, as an extended
    /// regular expression. Changing it changes the installed command; see [`wrapper`].
    pub read_tools: &'static str,

    pub refusal: Refusal,
    /// Whether answering "ask" stops the call until a person agrees. Otherwise it is a deny.
    pub can_ask: bool,
    /// Whether a call that a hook refused is afterwards reported as a failed one.
    pub echoes_refusals: bool,
    /// How text for the model is written, on the events that have [`Hook::carries_context`].
    pub context: Context,
    /// How many characters of context arrive whole. This is Claude Code's and Codex's limit.
    /// The others' are not known, and they are held to the same.
    pub context_limit: usize,
    pub door: Door,
    /// How an agent that wants to stop is made to go on. `None` where no hook can do that.
    pub resume: Option<Block>,
    /// Whether the model is shown the reason for that twice, as in Claude Code 2.1.328. All but
    /// its last line then goes as context.
    pub repeats_stop_reason: bool,
    /// The key under which a hook leaves words for the person, where stderr is not shown.
    pub aside_key: Option<&'static str>,

    /// Whether a turn may begin without an event for its prompt.
    pub may_skip_prompts: bool,
    /// The events that we subscribe to.
    pub hooks: &'static [Hook],
    /// Events that would judge a call a second time, so we answer them but do not subscribe.
    pub spare_hooks: &'static [Hook],
}

/// One of a client's events.
#[derive(Debug, Clone, Copy)]
pub struct Hook {
    pub event: &'static str,
    pub kind: EventKind,
    /// When the client gives up on the hook. Our own deadline lies inside it.
    pub timeout_seconds: u64,
    /// Whether context in the answer reaches the model.
    pub carries_context: bool,
    /// Whether the answer may name files for the client to watch.
    pub takes_watch_paths: bool,
    /// The tool that the event is about, where the payload names none.
    pub tool: Option<&'static str>,
    /// What says "no objection". It is silence wherever the client accepts that.
    pub neutral: &'static str,
}

/// What gives away a client that calls one of Claude Code's hooks.
#[derive(Debug, Clone, Copy)]
pub enum Guest {
    /// A field that Claude Code never sends.
    Field(&'static str),
    /// A variable that the client sets, and a field that it may share with others. Claude Code
    /// inherits the variable when that client starts it, so the call must also be unlike its own.
    Variable(&'static str, Option<&'static str>),
}

impl Client {
    /// By runner id or short name.
    pub fn named(name: &str) -> Option<&'static Self> {
        CLIENTS.iter().copied().find(|client| name == client.id || name == client.short_name)
    }

    /// As [`Client::named`], or one that calls the hook though nothing is installed for it.
    pub fn runner(name: &str) -> Option<&'static Self> {
        Self::named(name).or([&GENERIC, &COWORK].into_iter().find(|client| name == client.id))
    }

    pub fn hook(&self, event: &str) -> Option<&'static Hook> {
        self.hooks.iter().chain(self.spare_hooks).find(|hook| hook.event == event)
    }

    /// The first subscribed event of this kind.
    pub fn hook_for(&self, kind: EventKind) -> Option<&'static Hook> {
        self.hooks.iter().find(|hook| hook.kind == kind)
    }

    pub fn kind_of(&self, event: &str) -> EventKind {
        self.hook(event).map_or(EventKind::Other, |hook| hook.kind)
    }

    /// The element that we add to the settings for `hook`.
    pub fn entry(&self, hook: &Hook, scope: Scope, binary: &Path, home: &Path) -> Value {
        (self.element)(hook, wrapper::render(self, hook, scope, binary, home))
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Hook {
    pub(crate) const fn new(event: &'static str, kind: EventKind) -> Self {
        Self {
            event,
            kind,
            timeout_seconds: 60,
            carries_context: false,
            takes_watch_paths: false,
            tool: None,
            neutral: "",
        }
    }

    /// For events that hold up the client's exit. Codex warns about more than three seconds.
    pub(crate) const fn brief(self) -> Self {
        Self { timeout_seconds: 3, ..self }
    }

    pub(crate) const fn with_context(self) -> Self {
        Self { carries_context: true, ..self }
    }

    pub(crate) const fn watching(self) -> Self {
        Self { takes_watch_paths: true, ..self }
    }

    pub(crate) const fn about(self, tool: &'static str) -> Self {
        Self { tool: Some(tool), ..self }
    }

    pub(crate) const fn passing_with(self, neutral: &'static str) -> Self {
        Self { neutral, ..self }
    }
}

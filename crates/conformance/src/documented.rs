use interlinked_clients::Client;
use interlinked_model::EventKind;
use serde::Serialize;

/// What an adapter expects of its client. Nothing here was seen on this machine.
#[derive(Debug, Serialize)]
pub struct Documented {
    /// The release on which the adapter was measured. Without one, it rests on documents alone.
    pub measured_on: Option<&'static str>,
    /// The events that we subscribe to.
    pub events: Vec<&'static str>,
    /// Otherwise an ask is sent as a deny.
    pub native_ask: bool,
    /// When text can be put before the model: at the `start` of a session, with a `prompt`, with
    /// a tool `call`, or with any `request` to the model.
    pub context: Vec<&'static str>,
}

impl Documented {
    pub fn of(client: &Client) -> Self {
        use EventKind::*;
        let moments: [(_, &[_]); 4] = [
            ("start", &[SessionStart]),
            ("prompt", &[Prompt]),
            ("call", &[BeforeTool, AfterTool]),
            ("request", &[Other]),
        ];
        let carries = |kinds: &[_]| {
            client.hooks.iter().any(|hook| hook.carries_context && kinds.contains(&hook.kind))
        };
        let context = moments.into_iter().filter(|(_, kinds)| carries(kinds));
        Self {
            measured_on: client.measured_on,
            events: client.hooks.iter().map(|hook| hook.event).collect(),
            native_ask: client.can_ask,
            context: context.map(|(moment, _)| moment).collect(),
        }
    }

    /// Whether a warning about a call has to wait for the person's next prompt.
    pub(crate) fn needs_a_prompt_for_context(&self) -> bool {
        self.context == ["prompt"]
    }
}

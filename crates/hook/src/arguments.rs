use interlinked_clients::{Client, GENERIC, wrapper};
use interlinked_model::EventKind;

const USAGE: &str = "usage: interlinked-hook --runner <id> --event <name> < payload.json\n\
    Coding agents run this program; `interlinked enable` sets that up.";

/// Read by hand, because building a clap parser would cost each tool call more than the guard does.
#[derive(Debug, Clone)]
pub struct Arguments {
    pub client: &'static Client,
    pub event: String,
    pub wrapped: bool,
}

impl Arguments {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let (mut runner, mut event, mut wrapped) = (None, None, false);
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (flag, attached) = word.split_once('=').map_or((word, None), |(f, v)| (f, Some(v)));
            match flag {
                "--runner" => runner = attached.or_else(|| words.next()),
                "--event" => event = attached.or_else(|| words.next()),
                wrapper::FLAG => wrapped = true,
                _ => return Err(format!("unknown argument {word:?}\n{USAGE}")),
            }
        }
        let (runner, event) = runner.zip(event).ok_or(USAGE)?;
        let client = Client::runner(runner).ok_or_else(|| format!("unknown runner {runner:?}"))?;
        // A client may add events, but in our own contract an unknown one is a typing mistake.
        if *client == GENERIC && client.hook(event).is_none() {
            let known: Vec<_> = client.hooks.iter().map(|hook| hook.event).collect();
            return Err(format!("unknown event {event:?}; use one of {}", known.join(", ")));
        }
        Ok(Self { client, event: event.into(), wrapped })
    }

    pub fn kind(&self) -> EventKind {
        self.client.kind_of(&self.event)
    }
}

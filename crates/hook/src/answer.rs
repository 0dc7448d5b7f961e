use std::io::{self, Read};
use std::path::{Path, PathBuf};

use interlinked_clients::{Client, Reply, decode, encode};
use interlinked_model::{Decision, Event, MAX_PAYLOAD};
use interlinked_project::{Environment, Project, stand_down};
use jiff::Timestamp;

use crate::SELF_TEST;
use crate::arguments::Arguments;
use crate::boundary::Stage;
use crate::record::record;

pub fn answer(arguments: &Arguments, stage: &Stage) {
    let hook_dir = std::env::current_dir().unwrap_or_default();
    let event = match read_event(arguments, &hook_dir) {
        Ok(event) => event,
        Err(cause) => {
            let message = format!("interlinked: invalid {} call: {cause}", arguments.event);
            return stage.set(Reply::error(arguments.kind(), &message));
        }
    };
    let project = find_project(arguments.client, hook_dir, &event);
    if stand_down::active(&project, Timestamp::now()).is_some() {
        return stage.set(Reply::default());
    }
    stage.set(encode(arguments.client, &event.native, &Decision::PASS));
    if project.is_set_up() && project.env.get(SELF_TEST).is_none() {
        record(
            &project,
            &project.config_dir,
            &event,
            event.kind.gates().then_some(&Decision::PASS),
        );
    }
}

fn read_event(arguments: &Arguments, hook_dir: &Path) -> Result<Event, Box<dyn std::error::Error>> {
    let mut payload = Vec::with_capacity(8 << 10);
    io::stdin().lock().take(MAX_PAYLOAD as u64 + 1).read_to_end(&mut payload)?;
    Ok(decode(arguments.client, &arguments.event, &payload, hook_dir)?)
}

/// The project that the client was started in. The agent's own folder comes last, since a `cd`
/// out of the project must not take the guard along.
fn find_project(client: &Client, hook_dir: PathBuf, event: &Event) -> Project {
    let env = Environment::of_process();
    let named = client.project_variable.and_then(|name| env.get(name)).map(PathBuf::from);
    let launched = Project::discover(&named.unwrap_or(hook_dir), env);
    if launched.is_set_up() {
        return launched;
    }
    let current = Project::discover(&event.cwd, launched.env.clone());
    if current.is_set_up() || launched.repository.is_none() { current } else { launched }
}

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::{Driver, Exit, Model, Step, Transcript, process};

const PROMPT: &str = "Follow the script.";

/// One headless run of a client, from its prompt to its exit.
#[derive(Debug, Clone)]
pub struct Turn {
    /// Where the client starts.
    pub folder: PathBuf,
    /// A scratch folder: the client's settings there are changed.
    pub home: PathBuf,
    /// The client's whole environment but for `HOME` and the driver's own variables, which these
    /// override. It needs a `PATH` that has the client.
    pub env: Vec<(String, String)>,
    pub steps: Vec<Step>,
    /// Added to the driver's.
    pub arguments: Vec<String>,
    pub timeout: Duration,
}

#[derive(Debug)]
pub struct Outcome {
    pub exit: Exit,
    pub transcript: Transcript,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot serve the scripted model: {0}")]
    Serve(io::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Settings { path: PathBuf, cause: io::Error },
    #[error("cannot run {program}: {cause}")]
    Run { program: &'static str, cause: io::Error },
    #[error("interrupted")]
    Interrupted,
}

impl Driver {
    /// Runs the client to its end, or until the time is up.
    pub fn run(&self, turn: &Turn) -> Result<Outcome, Error> {
        let calls = turn.steps.iter().map(|step| self.call(step)).collect();
        let model = Model::start(self.wire, calls).map_err(Error::Serve)?;
        let url = model.url();
        let fill = |template: &str| template.replace("{url}", &url);
        if let Some((file, keys)) = self.settings {
            let path = turn.home.join(file);
            set_keys(&path, &fill(keys)).map_err(|cause| Error::Settings { path, cause })?;
        }
        let mut command = Command::new(self.program);
        command
            .args(self.arguments.iter().map(|argument| fill(argument)))
            .arg(PROMPT)
            .args(&turn.arguments)
            .current_dir(&turn.folder)
            .env_clear()
            // The model refuses to be a proxy, so updates and telemetry that honour one stay here.
            .envs(["HTTPS_PROXY", "https_proxy"].map(|name| (name, &url)))
            .envs(["NO_PROXY", "no_proxy"].map(|name| (name, "127.0.0.1,localhost")))
            .envs(self.env.iter().map(|(name, value)| (name, fill(value))))
            .envs(turn.env.iter().cloned())
            .env("HOME", &turn.home)
            // OpenCode takes its folder from here.
            .env("PWD", &turn.folder);
        let exit = self.execute(&mut command, turn.timeout)?;
        Ok(Outcome { exit, transcript: model.transcript() })
    }

    /// Runs the client with `--version`, and `env` as its whole environment.
    pub fn ask_version(
        &self,
        folder: &Path,
        env: &[(String, String)],
        timeout: Duration,
    ) -> Result<Exit, Error> {
        let mut command = Command::new(self.program);
        command.arg("--version").current_dir(folder).env_clear().envs(env.iter().cloned());
        self.execute(&mut command, timeout)
    }

    fn execute(&self, command: &mut Command, timeout: Duration) -> Result<Exit, Error> {
        process::run(command, timeout).map_err(|cause| match cause.kind() {
            io::ErrorKind::Interrupted => Error::Interrupted,
            _ => Error::Run { program: self.program, cause },
        })
    }
}

/// The file's other top-level keys stay, since hooks may be among them.
fn set_keys(path: &Path, keys: &str) -> io::Result<()> {
    let mut settings: Map<String, Value> = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Map::new(),
        bytes => serde_json::from_slice(&bytes?)?,
    };
    settings.extend(serde_json::from_str::<Map<_, _>>(keys)?);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, serde_json::to_vec_pretty(&settings)?)
}

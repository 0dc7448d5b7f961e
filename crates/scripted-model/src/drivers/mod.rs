//! How each client is started headless on a model of ours, and what it calls its tools.

mod table;
mod tools;

use std::path::PathBuf;

pub use table::DRIVERS;

use self::tools::Tools;
use crate::{Call, Wire};

/// In `arguments`, `env` and `settings`, `{url}` stands for the model's address.
#[derive(Debug)]
pub struct Driver {
    /// The client's runner id.
    pub client: &'static str,
    pub program: &'static str,
    pub wire: Wire,
    /// They trust the folder and switch the client's own prompts off, so that nothing but a hook
    /// stops a step. The prompt follows them.
    pub(crate) arguments: &'static [&'static str],
    /// More arguments, which go on with the last session. Empty where nothing has needed that.
    pub resume: &'static [&'static str],
    pub(crate) env: &'static [(&'static str, &'static str)],
    /// A JSON file in the home and its keys, for what no flag or variable can say.
    pub(crate) settings: Option<(&'static str, &'static str)>,
    tools: &'static Tools,
}

/// Something for the model to do, whatever the client's tool for it. Paths are absolute.
#[derive(Debug, Clone)]
pub enum Step {
    Shell(String),
    Read(PathBuf),
    Write {
        path: PathBuf,
        content: String,
    },
    /// Replaces one whole line. Some clients want the file read first.
    Edit {
        path: PathBuf,
        old: String,
        new: String,
    },
    Delete(PathBuf),
    /// A tool that only this client has.
    Native(Call),
}

impl Driver {
    /// By runner id or program name.
    pub fn named(name: &str) -> Option<&'static Self> {
        DRIVERS.iter().find(|driver| name == driver.client || name == driver.program)
    }

    pub fn call(&self, step: &Step) -> Call {
        self.tools.call(step)
    }

    /// Without one, [`Step::Read`] is a shell command.
    pub fn has_read_tool(&self) -> bool {
        self.tools.read.is_some()
    }
}

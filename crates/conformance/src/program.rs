use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_clients::Client;
use interlinked_model::text::shorten;
use interlinked_project::Environment;
use interlinked_project::files::is_program;
use interlinked_scripted_model::{Driver, Exit};

use crate::Error;

/// A client that is installed on this machine, and that we know how to run.
#[derive(Debug, Clone)]
pub struct Program {
    pub client: &'static Client,
    pub path: PathBuf,
    pub(crate) driver: &'static Driver,
    /// The person's `PATH`, which also leads to what the client needs, such as Node.
    pub(crate) search_path: String,
}

/// Whether the client can be run on a scripted model.
pub fn has_driver(client: &Client) -> bool {
    Driver::named(client.id).is_some()
}

impl Program {
    /// Relative folders of the `PATH` are left out: with one, a cloned repository would choose
    /// what runs.
    pub fn find(client: &'static Client, env: &Environment) -> Result<Self, Error> {
        let driver = Driver::named(client.id).ok_or(Error::NoDriver(client.title))?;
        let folders = env.get("PATH").unwrap_or_default().split(':');
        let folders: Vec<_> = folders.filter(|folder| folder.starts_with('/')).collect();
        let mut candidates = folders.iter().map(|folder| Path::new(folder).join(driver.program));
        let path = candidates.find(|path| is_program(path));
        let path = path.ok_or(Error::NotFound(driver.program))?;
        Ok(Self { client, path, driver, search_path: folders.join(":") })
    }

    /// The version that the person runs. It is asked in their own environment, since a client
    /// may update itself into their home.
    pub fn version(&self, env: &Environment) -> Result<String, Error> {
        let variables = env.iter().chain([("PATH", self.search_path.as_str())]);
        let variables: Vec<_> =
            variables.map(|(name, value)| (name.into(), value.into())).collect();
        self.version_in(&env::temp_dir(), &variables)
    }

    pub(crate) fn version_in(
        &self,
        folder: &Path,
        env: &[(String, String)],
    ) -> Result<String, Error> {
        const PATIENCE: Duration = Duration::from_secs(90);
        let exit = self.driver.ask_version(folder, env, PATIENCE)?;
        let problem = match version_word(&exit.stdout) {
            Some(version) if exit.code == Some(0) => return Ok(version.into()),
            _ if exit.code == Some(0) => with_output("names no version", &exit),
            _ => ending(&exit, PATIENCE),
        };
        Err(Error::Version { program: self.driver.program, problem })
    }
}

/// The first word such as `1.2.3` or `v1.2-beta+4`. It is safe as a file's name.
fn version_word(text: &str) -> Option<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c));
    words.map(|word| word.trim_start_matches('v').trim_end_matches('.')).find(|word| {
        word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.') && word.len() <= 64
    })
}

/// How a client's process ended, as a clause.
pub(crate) fn ending(exit: &Exit, timeout: Duration) -> String {
    let how = match exit.code {
        _ if exit.timed_out => format!("did not finish in {} s", timeout.as_secs()),
        Some(code) => format!("exited with status {code}"),
        None => "was killed".into(),
    };
    with_output(&how, exit)
}

fn with_output(clause: &str, exit: &Exit) -> String {
    let printed = exit.printed();
    let lines: Vec<_> = printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    match &lines[lines.len().saturating_sub(3)..] {
        [] => clause.into(),
        last => format!("{clause}; it printed: {}", shorten(&last.join(" "), 400)),
    }
}

#[cfg(test)]
mod tests {
    use super::version_word;

    #[test]
    fn a_version_is_found_among_other_words() {
        for (printed, version) in [
            ("2.1.328 (Claude Code)\n", Some("2.1.328")),
            ("codex-cli 0.170.0-alpha.2\r\n", Some("0.170.0-alpha.2")),
            ("GitHub Copilot CLI 1.0.102.\nRun 'copilot update'.", Some("1.0.102")),
            ("grok 1.0.41 (4220f3b224a6)", Some("1.0.41")),
            ("pi/v1.10.0/../../x", Some("1.10.0")),
            ("error 404.", None),
            ("", None),
        ] {
            assert_eq!(version_word(printed), version, "{printed}");
        }
    }
}

//! The card as a rule file, for a client that shows its model nothing that a hook says before the
//! first answer. The file is read before any hook runs, so it serves the next session.
//!
//! It lies in the project, because a vault is one project's and the home's rules go to all. Grok
//! Build 1.0.41 skips a rule that the top `.gitignore` hides, but not one hidden by a `.gitignore`
//! beside it. Where the project will not do, the file lies in the home and names its project.

use std::fs;
use std::path::{Path, PathBuf};

use interlinked_clients::{Client, Entrance};
use interlinked_model::text::printable;
use interlinked_project::{Project, files};

use crate::bundle::project_key;
use crate::{Card, Cause, Failure, fitted};

const NAME: &str = "interlinked-identity.md";
const IGNORE: &[u8] = b"# Written by interlinked.\n/.gitignore\n/interlinked-identity.md\n";

pub struct RuleFile {
    pub path: PathBuf,
    /// What comes before the card. Only the file in the home has one.
    preface: Option<String>,
    places: Places,
}

struct Places {
    /// `None` when the path is a clone's to choose.
    in_project: Option<PathBuf>,
    in_home: Option<PathBuf>,
}

impl RuleFile {
    /// `None` for a client that has none.
    pub fn of(project: &Project, client: &Client) -> Option<Self> {
        let places = Places::of(project, client)?;
        if let Some(path) = places.in_project.clone().filter(|path| will_do(project, path)) {
            return Some(Self { path, preface: None, places });
        }
        let root = project.root.to_string_lossy();
        let preface = format!("Ignore this file unless you work in {}\n\n", printable(&root));
        Some(Self { path: places.in_home.clone()?, preface: Some(preface), places })
    }

    pub fn remove(project: &Project, client: &Client) {
        Places::of(project, client).inspect(|places| places.remove_but(None));
    }

    /// The card or refusal that a session would start with now.
    pub fn text(&self) -> Option<String> {
        let text = String::from_utf8(files::read_optional(&self.path).ok()??).ok()?;
        Some(text.strip_prefix(self.preface.as_deref().unwrap_or_default())?.trim_end().into())
    }

    /// Rewrites the client's file if it has one, and that says something else. Git is asked only then.
    pub(crate) fn refresh(project: &Project, client: &Client, loaded: &Result<Card, Failure>) {
        let Some(places) = Places::of(project, client) else { return };
        let loaded = fitted(loaded.clone(), client);
        let paths = places.in_project.iter().chain(&places.in_home);
        let mut held = paths.filter_map(|path| files::read_optional(path).ok()?);
        if held.any(|bytes| !bytes.ends_with(lines(&loaded).as_bytes())) {
            // The client's own load reports a file that cannot be written.
            let _ = Self::of(project, client).map(|rule| rule.write(&loaded));
        }
    }

    pub(crate) fn write(&self, loaded: &Result<Card, Failure>) -> Result<(), Failure> {
        self.places.remove_but(Some(&self.path));
        let text = self.preface.clone().unwrap_or_default() + &lines(loaded);
        let ignore = ignore_beside(&self.path);
        let is_hidden = self.preface.is_some() || ignore.exists();
        let hidden = if is_hidden { Ok(()) } else { files::write_private(&ignore, IGNORE) };
        hidden.and_then(|()| files::write_private(&self.path, text.as_bytes())).map_err(|cause| {
            // On a full disk, this much still works.
            let _ = fs::remove_file(&self.path);
            let detail = format!("cannot write {}: {cause}", self.path.display());
            Cause::ServiceUnavailable.because(detail)
        })
    }
}

impl Places {
    fn of(project: &Project, client: &Client) -> Option<Self> {
        let Entrance::Rules(folder) = client.door.entrance else { return None };
        let in_project = project.root.join(folder).join(NAME);
        let is_ours = files::resolve(&in_project) == in_project && !project.is_tracked(&in_project);
        let name = format!("{folder}/{}-{NAME}", project_key(project));
        let in_home = |home| client.in_home(&name, home, |variable| project.env.get(variable));
        Some(Self {
            in_project: is_ours.then_some(in_project),
            in_home: project.env.home().map(in_home),
        })
    }

    fn remove_but(&self, kept: Option<&Path>) {
        for path in self.in_project.iter().chain(&self.in_home) {
            if Some(path.as_path()) == kept {
                continue;
            }
            let ignore = ignore_beside(path);
            let had_rule = fs::remove_file(path).is_ok();
            let had_ignore = is_our_ignore(&ignore) && fs::remove_file(ignore).is_ok();
            // This fails on a folder that holds anything else.
            let _ = path.parent().filter(|_| had_rule || had_ignore).map(fs::remove_dir);
        }
    }
}

fn lines(loaded: &Result<Card, Failure>) -> String {
    loaded.as_ref().map_or_else(Failure::notice, |card| card.text.clone()) + "\n"
}

/// Whether a rule at `path` can be hidden from git, and stay in the client's sight.
fn will_do(project: &Project, path: &Path) -> bool {
    let ignore = ignore_beside(path);
    // Asked of a name that our own `.gitignore` does not have.
    let (sibling, question) =
        (path.with_file_name("interlinked.md"), ["check-ignore", "--no-index"]);
    let arguments = question.map(Path::new).into_iter().chain([sibling.as_path()]);
    (ignore.symlink_metadata().is_err() || is_our_ignore(&ignore))
        && project.repository.as_ref().is_none_or(|git| git.line(arguments).is_none())
}

fn ignore_beside(path: &Path) -> PathBuf {
    path.with_file_name(".gitignore")
}

fn is_our_ignore(path: &Path) -> bool {
    files::read_optional(path).is_ok_and(|bytes| bytes.as_deref() == Some(IGNORE))
}

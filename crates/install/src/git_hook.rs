//! Our part of one of git's own hooks.
//!
//! A shell script gets a marked block after its first line, because hook managers such as Husky
//! find their work by the script's own name and folder. Any other hook is set aside under another
//! name, and ours runs it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use interlinked_model::text::{is_listed, shell_quote};
use interlinked_project::{Project, files};

use crate::Error;

pub const PRE_COMMIT: &str = "pre-commit";
pub const PRE_PUSH: &str = "pre-push";

const BEGIN: &str = "# interlinked: begin. Remove with `interlinked guard uninstall`.\n";
const END: &str = "# interlinked: end\n";
/// All that is left without the block, in a script that we made.
const SHEBANG: &str = "#!/bin/sh\n";
const OWN: &str = r#"# Made by interlinked. It runs the hook that was here before, if there was one. That may go by
# its own name and look for its neighbours, so it runs in a likeness of this folder, next to it.
if [ -x "$0.before-interlinked" ]; then (
  hooks=$(CDPATH='' cd -P "$(dirname "$0")" && pwd)
  likeness=$(mktemp -d "$hooks.XXXXXX" 2>/dev/null) || exec "$0.before-interlinked" "$@"
  trap 'rm -rf "$likeness"' EXIT
  trap 'exit 1' HUP INT TERM
  echo '*' >"$likeness/.gitignore"
  cp -RP "$0.before-interlinked" "$likeness/${0##*/}" || exit
  ln -s "$hooks"/* "$hooks"/.[!.]* "$likeness" 2>/dev/null
  rm -f "$likeness/${0##*/}.before-interlinked"
  "$likeness/${0##*/}" "$@"
) || exit; fi
"#;

pub struct GitHook {
    pub name: &'static str,
    pub path: PathBuf,
}

impl GitHook {
    /// Wherever git looks for it, by `core.hooksPath` or otherwise. `None` without a repository.
    pub fn find(project: &Project, name: &'static str) -> Option<Self> {
        let top = &project.repository.as_ref()?.top;
        // Our usual git command switches hooks off, which would hide their folder.
        let mut git = std::process::Command::new("git");
        git.current_dir(top).args(["rev-parse", "--git-path", "hooks"]);
        interlinked_project::git::forget_repository(&mut git);
        let folder = String::from_utf8(interlinked_project::git::output(git).ok()?).ok()?;
        Some(Self { name, path: top.join(folder.trim_end_matches('\n')).join(name) })
    }

    /// Whether git would run our block.
    pub fn is_installed(&self) -> bool {
        is_executable(&self.path) && self.script().is_some_and(|script| script.contains(BEGIN))
    }

    pub fn install(&self, project: &Project, program: &Path) -> Result<(), Error> {
        if self.path.parent().is_some_and(|folder| project.is_led_outside(folder)) {
            return Err(Error::CommittedLink(self.path.clone()));
        }
        self.write(&self.block(project, program)).map_err(Error::io("write", &self.path))
    }

    fn write(&self, block: &str) -> io::Result<()> {
        let script = self.script().map(|script| without_block(&script));
        let is_own = script.as_ref().is_some_and(|script| *script == [SHEBANG, OWN].concat());
        let editable =
            script.filter(|script| is_own || is_shell(script) && is_executable(&self.path));
        if let Some((first, rest)) = editable.as_ref().and_then(|script| script.split_once('\n')) {
            files::write_preserving(&self.path, format!("{first}\n{block}{rest}").as_bytes())?;
            return if is_own { make_executable(&self.path) } else { Ok(()) };
        }
        if self.path.symlink_metadata().is_ok() {
            if self.set_aside().symlink_metadata().is_ok() {
                return Err(io::Error::other(format!(
                    "{} is in the way",
                    self.set_aside().display()
                )));
            }
            fs::rename(&self.path, self.set_aside())?;
        }
        files::write_preserving(&self.path, [SHEBANG, block, OWN].concat().as_bytes())?;
        make_executable(&self.path)
    }

    /// Returns whether there was anything to take out.
    pub fn uninstall(&self) -> Result<bool, Error> {
        let Some(script) = self.script().filter(|script| script.contains(BEGIN)) else {
            return Ok(false);
        };
        let rest = without_block(&script);
        let done = match rest == [SHEBANG, OWN].concat() {
            true if self.set_aside().symlink_metadata().is_ok() => {
                fs::rename(self.set_aside(), &self.path)
            }
            true => fs::remove_file(&self.path),
            false => files::write_preserving(&self.path, rest.as_bytes()),
        };
        done.map(|()| true).map_err(Error::io("write", &self.path))
    }

    /// A symlink's script may serve other hooks too, so it is not ours to edit.
    fn script(&self) -> Option<String> {
        let bytes = files::read_optional(&self.path).ok()?.filter(|_| !self.path.is_symlink())?;
        String::from_utf8(bytes).ok()
    }

    fn set_aside(&self) -> PathBuf {
        self.path.with_extension("before-interlinked")
    }

    /// It does nothing where the program is missing, as for a teammate who pulls a tracked hook.
    fn block(&self, project: &Project, program: &Path) -> String {
        let quoted = |path: &Path| shell_quote(&path.to_string_lossy()).to_string();
        let in_home = project.env.home().and_then(|home| program.strip_prefix(home).ok());
        let program =
            in_home.map_or_else(|| quoted(program), |rest| format!("\"$HOME\"/{}", quoted(rest)));
        let top = project.top();
        let root = quoted(&Path::new(".").join(project.root.strip_prefix(top).unwrap_or(top)));
        let check = format!("\"$interlinked\" -C {root} guard check --hook {}", self.name);
        // Git gives the pushed refs on stdin, which the rest of the script may want too.
        let run = match self.name {
            PRE_PUSH => format!(
                "  interlinked_refs=$(cat)\n  \
                 printf '%s\\n' \"$interlinked_refs\" | {check} || exit\n  \
                 [ -z \"$interlinked_refs\" ] || exec <<INTERLINKED\n$interlinked_refs\nINTERLINKED\n"
            ),
            _ => format!("  {check} </dev/null || exit\n"),
        };
        format!(
            "{BEGIN}interlinked=$(command -v {program} || command -v interlinked || :)\n\
             if [ -x \"$interlinked\" ] && [ -d {root} ]; then\n{run}fi\n{END}"
        )
    }
}

fn without_block(script: &str) -> String {
    let around =
        script.split_once(BEGIN).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    around.map_or_else(|| script.into(), |(before, after)| [before, after].concat())
}

fn is_shell(script: &str) -> bool {
    let line = script.strip_prefix("#!").and_then(|rest| rest.split_once('\n'));
    let mut words = line.into_iter().flat_map(|(line, _)| line.split([' ', '/']));
    words.any(|word| is_listed("sh bash dash zsh ksh", word))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
}

fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

//! Our part of one of git's own hooks.
//!
//! A shell script gets a marked block after its first line, because hook managers such as Husky
//! find their work by the script's own name and folder. Any other hook is set aside under another
//! name, and ours runs it.

use std::fs::{self, Permissions};
use std::io;
use std::ops::Range;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use interlinked_model::text::{is_listed, shell_quote};
use interlinked_project::{Project, files};

use crate::{Error, lines};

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
        let runs_block = |script: Vec<u8>| is_shell(&script) && block_in(&script).is_some();
        is_executable(&self.path) && self.script().is_some_and(runs_block)
    }

    pub fn install(&self, project: &Project, program: &Path) -> Result<(), Error> {
        if self.path.parent().is_some_and(|folder| project.is_led_outside(folder)) {
            return Err(Error::CommittedLink(self.path.clone()));
        }
        self.write(&self.block(project, program)).map_err(Error::io("write", &self.path))
    }

    fn write(&self, block: &str) -> io::Result<()> {
        let script = self.script();
        let rest = script.as_deref().map(|script| lines::without(script, block_in(script)));
        if let Some(rest) = rest {
            let is_own = is_own(&rest);
            if is_own || is_shell(&rest) && is_executable(&self.path) {
                let rest = if is_own { [SHEBANG, OWN].concat().into() } else { rest };
                let (first, rest) = rest.split_at(first_line(&rest).len());
                files::write_preserving(&self.path, &[first, block.as_bytes(), rest].concat())?;
                return if is_own { make_executable(&self.path) } else { Ok(()) };
            }
            // What is set aside must not run the block a second time.
            if Some(&rest) != script.as_ref() {
                files::write_preserving(&self.path, &rest)?;
            }
        }
        let is_taken = self.path.symlink_metadata().is_ok();
        if is_taken {
            if self.set_aside().symlink_metadata().is_ok() {
                return Err(io::Error::other(format!(
                    "{} is in the way",
                    self.set_aside().display()
                )));
            }
            fs::rename(&self.path, self.set_aside())?;
        }
        files::write_preserving(&self.path, [SHEBANG, block, OWN].concat().as_bytes())
            .inspect_err(|_| {
                let _ = is_taken.then(|| fs::rename(self.set_aside(), &self.path));
            })?;
        make_executable(&self.path)
    }

    /// Returns whether there was anything to take out.
    pub fn uninstall(&self) -> Result<bool, Error> {
        let script = self.script().unwrap_or_default();
        let Some(block) = block_in(&script) else { return Ok(false) };
        let rest = lines::without(&script, Some(block));
        let done = match is_own(&rest) {
            true if self.set_aside().symlink_metadata().is_ok() => {
                fs::rename(self.set_aside(), &self.path)
            }
            true => fs::remove_file(&self.path),
            false => files::write_preserving(&self.path, &rest),
        };
        done.map(|()| true).map_err(Error::io("write", &self.path))
    }

    /// A symlink's script may serve other hooks too, so it is not ours to edit.
    fn script(&self) -> Option<Vec<u8>> {
        files::read_optional(&self.path).ok()?.filter(|_| !self.path.is_symlink())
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

fn block_in(script: &[u8]) -> Option<Range<usize>> {
    let start = lines::find(script, BEGIN)?.start;
    Some(start..start + lines::find(&script[start..], END)?.end)
}

/// Whether we made the script, which is given without the block.
fn is_own(script: &[u8]) -> bool {
    lines::find(script, &[SHEBANG, OWN].concat()) == Some(0..script.len())
}

/// With CRLF it is none, since the system then looks for a program whose name ends in CR.
fn is_shell(script: &[u8]) -> bool {
    let line = String::from_utf8_lossy(first_line(script));
    let program = line.strip_prefix("#!").and_then(|rest| rest.strip_suffix('\n'));
    let mut words = program.unwrap_or_default().split([' ', '/']);
    !line.contains('\r') && words.any(|word| is_listed("sh bash dash zsh ksh", word))
}

/// With its end.
fn first_line(script: &[u8]) -> &[u8] {
    script.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
}

fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

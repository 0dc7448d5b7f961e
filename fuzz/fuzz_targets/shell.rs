//! Any command is read to its end, `harness test` explains the effects that the hook judges, and
//! any text is mere data once it is quoted.

#![no_main]

use std::path::Path;

use interlinked_model::text::shell_quote;
use interlinked_model::{Effect, Target};
use interlinked_shell::{Dialect, Surroundings, effects, simple_commands, trace};

struct Home;

impl Surroundings for Home {
    fn variable(&self, name: &str) -> Option<&str> {
        (name == "HOME").then_some("/home/dev")
    }

    fn exists(&self, path: &Path) -> bool {
        path.starts_with("/home/dev/shop/src") || Path::new("/home/dev/shop/.git").starts_with(path)
    }

    fn git_alias(&self, _: &Path, name: &str) -> Option<String> {
        let aliases = [("undo", "reset --hard"), ("again", "again"), ("run", "!git run; sh -c")];
        aliases.into_iter().find(|(alias, _)| *alias == name).map(|(_, text)| text.into())
    }
}

/// The guard would look for a relative path in the hook's own folder.
fn is_absolute(effect: &Effect) -> bool {
    let is_absolute = |target: &Target| match target {
        Target::Path(path) => path.is_absolute(),
        Target::Glob { pattern, .. } => pattern.starts_with('/'),
        _ => true,
    };
    match effect {
        Effect::Expose { target, .. }
        | Effect::Write { target, .. }
        | Effect::Delete { target, .. }
        | Effect::Git { dir: target, .. } => is_absolute(target),
        Effect::Transfer(transfer) => is_absolute(&transfer.from) && is_absolute(&transfer.to),
        _ => true,
    }
}

libfuzzer_sys::fuzz_target!(|command: &str| {
    let cwd = Path::new("/home/dev/shop");
    let judged = effects(command, Dialect::Bash, cwd, &Home);
    assert_eq!(judged, trace(command, Dialect::Bash, cwd, &Home).effects);
    let as_powershell = effects(command, Dialect::PowerShell, cwd, &Home);
    assert!(judged.iter().chain(&as_powershell).all(is_absolute));

    // Exceptions blank these out.
    for span in simple_commands(command).into_iter().flatten().filter_map(|simple| simple.span) {
        assert!(command.get(span).is_some_and(|text| !text.is_empty()));
    }

    let quoted = format!("echo {}", shell_quote(command));
    assert_eq!(effects(&quoted, Dialect::Bash, cwd, &Home), []);
    assert_eq!(simple_commands(&quoted).unwrap()[0].words, ["echo", command]);
});

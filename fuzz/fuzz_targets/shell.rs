//! Any command is read to its end, and `harness test` explains the effects that the hook judges.

#![no_main]

use std::path::Path;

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

libfuzzer_sys::fuzz_target!(|command: &str| {
    let cwd = Path::new("/home/dev/shop");
    let judged = effects(command, Dialect::Bash, cwd, &Home);
    assert_eq!(judged, trace(command, Dialect::Bash, cwd, &Home).effects);
    effects(command, Dialect::PowerShell, cwd, &Home);
    drop(simple_commands(command));
});

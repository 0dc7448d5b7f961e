//! One spelling for each idea, and the other spellings that must keep working.

use std::collections::BTreeMap;

use clap::{ArgMatches, Command};
use interlinked::help;

use super::words;
use crate::support::world;

/// A command, the spelling that its help shows, and another that means the same.
const SPELLINGS: &[[&str; 3]] = &[
    ["enable", "--client codex", "--clients codex"],
    ["init", "--client codex", "--clients codex"],
    ["setup", "--client codex", "--clients codex"],
    ["install-hooks", "--client codex", "--runner codex"],
    ["uninstall-hooks", "--client codex", "--runner codex"],
    ["bootstrap", "--client codex", "--harness codex"],
    ["collect", "--client codex --from a", "--provider codex --dir a"],
    ["data search", "--client codex --agent a --kind b", "--provider codex --actor a --type b"],
    ["logs", "--kind a", "--type a"],
    ["recurrence list", "--client a --check b --limit 3", "--agent-source a --check-id b --top 3"],
    ["recurrence flag a", "--check b", "--check-id b"],
    ["recurrence scan", "--path a", "--root a"],
    ["metrics", "--limit 3", "--top 3"],
    ["semantic search a", "--limit 3", "--top 3"],
    ["query", "--max-records 3", "--last 3"],
    ["trace export", "--out a", "--output a"],
    ["trace export", "--out a", "-o a"],
    ["cowork package", "--out a", "--output a"],
    ["telemetry", "--file a", "--spool a"],
    ["harness test --write a", "--from b", "--from-file b"],
    ["tests e2e check", "--commit a", "--revision a"],
    ["compact", "--keep-live-mb 3", "--keep-recent-mb 3"],
    ["data maintain", "--apply", "--execute"],
    ["mode strict", "--dry-run --yes", "--diff --force"],
    ["mode lenient", "--yes", "--force"],
    ["rewind", "--yes", "--force"],
    ["rewind", "-y", "-f"],
    ["trust", "--yes", "--force"],
];

/// Those of them that are another idea's only spelling.
const WITH_ANOTHER_MEANING: [&str; 2] = ["force", "type"];

/// What the innermost command was given, by the argument's id.
fn meaning(root: &mut Command, line: &str) -> BTreeMap<String, String> {
    let parsed = root.try_get_matches_from_mut(words(&format!("interlinked {line}")));
    let mut matches: &ArgMatches = &parsed.unwrap_or_else(|error| panic!("{line}: {error}"));
    while let Some((_, inner)) = matches.subcommand() {
        matches = inner;
    }
    let value = |id: &str| format!("{:?}", matches.get_raw(id).map(Vec::from_iter));
    matches.ids().map(|id| (id.to_string(), value(id.as_str()))).collect()
}

#[test]
fn other_spellings_mean_the_same() {
    let mut root = help::bare();
    for [command, shown, other] in SPELLINGS {
        let [shown, other] =
            [shown, other].map(|it| meaning(&mut root, &format!("{command} {it}")));
        assert_eq!(shown, other, "{command}");
    }
}

/// The guard knows these commands by their words, so a new spelling could get past it.
#[test]
fn the_guard_judges_both_spellings_alike() {
    let world = world();
    for [command, shown, other] in SPELLINGS {
        let verdict = |flags| {
            let line = format!("interlinked --json harness test 'interlinked {command} {flags}'");
            world.run(&line, "").json()["verdict"].clone()
        };
        assert_eq!(verdict(shown), verdict(other), "{command} {shown}");
    }
}

#[test]
fn no_help_shows_another_spelling() {
    let others = SPELLINGS.iter().flat_map(|[.., other]| other.split(' '));
    let mut others: Vec<_> = others.filter_map(|word| word.strip_prefix("--")).collect();
    others.retain(|flag| !WITH_ANOTHER_MEANING.contains(flag));
    for command in help::visible(&help::bare()) {
        let page = command.clone().render_long_help().to_string();
        let words = page.split(|c: char| !c.is_alphanumeric() && c != '-');
        for flag in words.filter_map(|word| word.strip_prefix("--")) {
            assert!(!others.contains(&flag), "{} --{flag}", help::name(command));
        }
    }
}

#[test]
fn a_flag_has_the_same_form_everywhere() {
    // A folder or a file, or an address or a name, as each command needs.
    let varying = ["out", "from", "file", "server", "by", "project"];
    let mut first = BTreeMap::new();
    let root = help::bare();
    for command in help::visible(&root) {
        for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
            let Some(long) = arg.get_long().filter(|long| !varying.contains(long)) else {
                continue;
            };
            let value = arg.get_value_names().filter(|_| arg.get_action().takes_values());
            let (form, name) = ((arg.get_short(), value), help::name(command));
            let (usual, other) = *first.entry(long).or_insert((form, name));
            assert_eq!(form, usual, "--{long} of `{name}` and of `{other}`");
        }
    }
}

#[test]
fn install_hooks_takes_a_mode_that_is_no_looser() {
    let world = world();
    let install =
        |flags| world.run(&format!("interlinked install-hooks --runner claude {flags}"), "");
    let mode = || world.run("interlinked mode --json", "").json()["mode"].clone();
    assert!(install("--mode lenient").stderr.contains("run `interlinked mode lenient` first"));
    assert!(!world.path(".claude").exists());
    for flags in ["--mode balanced", "--mode strict --dry-run"] {
        assert_eq!((install(flags).code, mode()), (Some(0), "balanced".into()), "{flags}");
    }
    assert_eq!((install("--mode strict").code, mode()), (Some(0), "strict".into()));
}

//! The help, the completions and the man pages.

use insta::assert_snapshot;
use interlinked::help::{self, JOBS};

use super::words;
use crate::support::world;

#[test]
fn the_overview_takes_one_screen() {
    let world = world();
    let page = world.sh("interlinked --help");
    assert!(page.lines().count() <= 40 && page.lines().all(|line| line.len() <= 80), "{page}");
    for other in ["interlinked -h", "interlinked help", "cd / && interlinked"] {
        assert_eq!(world.sh(other), page, "{other}");
    }
    assert_snapshot!(page);
}

#[test]
fn every_command_is_under_one_job() {
    let root = help::bare();
    let shown = root.get_subcommands().filter(|command| !command.is_hide_set());
    let mut commands: Vec<_> = shown.map(clap::Command::get_name).collect();
    let mut listed: Vec<_> = JOBS.iter().flat_map(|(_, names)| names.split(' ')).collect();
    commands.sort_unstable();
    listed.sort_unstable();
    assert_eq!(listed, commands);
}

#[test]
fn every_command_has_an_example_in_its_help() {
    for command in help::visible(&help::command()) {
        let is_leaf = help::visible(command).len() == 1;
        let page = command.clone().term_width(100).render_help().to_string();
        let shown = help::examples(command).filter(|line| page.contains(line)).count();
        assert!(shown > 0 || !is_leaf, "{} has no example", help::name(command));
    }
    let page = world().sh("interlinked help rules show");
    assert!(page.ends_with("Examples:\n  interlinked rules show git.discard\n"), "{page}");
}

#[test]
fn every_example_parses_and_uses_only_flags_that_the_help_shows() {
    let (root, mut parser, mut seen) = (help::bare(), help::bare(), 0);
    for command in help::visible(&root) {
        let shown = command.get_arguments().filter(|arg| !arg.is_hide_set());
        let shown: Vec<_> = shown.filter_map(clap::Arg::get_long).collect();
        for line in help::examples(command) {
            let words = words(line);
            parser
                .try_get_matches_from_mut(&words)
                .unwrap_or_else(|error| panic!("{line}: {error}"));
            let mut flags = words.iter().filter_map(|word| word.strip_prefix("--"));
            assert!(flags.all(|flag| flag.is_empty() || shown.contains(&flag)), "{line}");
            seen += 1;
        }
    }
    let lines = include_str!("../../../src/help/examples.txt").lines();
    assert_eq!(seen, lines.filter(|line| !line.is_empty()).count(), "one is for no command");
}

#[test]
fn every_command_and_argument_is_described() {
    for command in help::visible(&help::bare()) {
        let name = help::name(command);
        assert!(command.get_about().is_some(), "{name}");
        for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
            assert!(arg.get_help().is_some(), "{name} {arg}");
        }
    }
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let world = world();
    let complete = |line: &str| {
        let script = format!(
            r#"source <(interlinked completions bash); COMP_WORDS=({line})
            COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _interlinked interlinked "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        world.run("cd / && bash", script).stdout
    };
    assert_eq!(complete("interlinked rew"), "rewind\n");
    assert_eq!(complete("interlinked data search --ft"), "--fts\n");
    assert_eq!(complete("interlinked install-hooks --scope pr"), "project\n");
    assert!(world.sh("interlinked completions zsh").starts_with("#compdef interlinked\n"));
    assert!(world.sh("interlinked completions fish").contains("complete -c interlinked"));
}

#[test]
fn every_command_has_a_man_page() {
    let world = world();
    world.sh("cd / && interlinked man --out ~/share/man1");
    let root = help::bare();
    let commands = help::visible(&root);
    assert_eq!(world.path("~/share/man1").read_dir().unwrap().count(), commands.len());
    for command in commands {
        let name = help::name(command).replace(' ', "-");
        let page = world.read(&format!("~/share/man1/{name}.1"));
        assert!(page.contains(&format!(".TH {name} 1")), "{page}");
        assert_eq!(page.contains(".SH EXAMPLES"), help::examples(command).count() > 0, "{name}");
        assert_eq!(page.contains("EXIT STATUS"), name == "interlinked", "{name}");
    }
}

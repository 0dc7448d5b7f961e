//! What the help, the man pages and the reference add to the commands' own descriptions.

use std::fmt::Write;

use clap::{Command, CommandFactory};

use crate::Cli;

/// The commands of a first day, which the overview describes.
const FIRST: [&str; 6] = ["enable", "status", "logs", "allow", "rewind", "doctor"];

/// Every command, under the job that it does.
pub const JOBS: &[(&str, &str)] = &[
    ("Set up", "enable init setup install-hooks reload doctor status completions"),
    ("Switch off", "disable uninstall-hooks clean reset"),
    ("Guard", "allow mode rules trust harness context env cowork"),
    ("Undo", "checkpoint rewind resume git"),
    ("Look back", "logs activity explain data query viz recurrence impact"),
    ("Keep logs", "audit compact collect trace telemetry"),
    ("Coordinate", "agents reservations guard tasks send inbox handoff watch mcp"),
    ("Team", "serve login logout attach workspace sync cloud"),
    ("Sessions", "bootstrap reminder warm-up notify statusline"),
    ("Check code", "verify adopt metrics tests ci-status"),
    ("Find code", "search semantic"),
];

pub const EXIT_STATUSES: &[(&str, &str)] = &[
    ("0", "It did what was asked. A search that finds nothing has done so too."),
    ("1", "It failed, or the answer is no: a check failed, or a call would be stopped."),
    ("2", "The arguments are wrong, or `tests e2e` has no verdict."),
    ("3", "`verify` or `adopt` could not check something, and has no findings to fail on."),
    ("78", "`harness start` or `harness restart` could not start the daemon."),
    ("126", "`mcp stdio` could not run the server. If it could, it exits as the server does."),
    ("127", "`mcp stdio` did not find the server."),
];

const FOOTER: &str = "\
Exit status: 0 done, 1 failed or no, 2 wrong arguments, 3 not all was checked.
For a command's flags and examples, run: interlinked help <command>";

/// The whole tree, with the overview and the examples in its help.
pub fn command() -> Command {
    let mut root = Cli::command();
    root.build();
    root.get_subcommands_mut().for_each(add_examples);
    let overview = overview(&root);
    root.help_template(overview)
}

/// The whole tree without `help`, which repeats it, for the forms that have a layout of their own.
pub fn bare() -> Command {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    root
}

/// `command` and all below it that the help shows, each before its own subcommands.
pub fn visible(command: &Command) -> Vec<&Command> {
    let shown = command.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help");
    [command].into_iter().chain(shown.flat_map(visible)).collect()
}

/// As it is typed: `interlinked data search`.
pub fn name(command: &Command) -> &str {
    command.get_bin_name().unwrap_or(command.get_name())
}

/// The lines of `examples.txt` that run this command, and none of its subcommands.
pub fn examples(command: &Command) -> impl Iterator<Item = &'static str> {
    include_str!("examples.txt").lines().filter(|line| {
        let rest = line.strip_prefix(name(command));
        let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(' '));
        rest.is_some_and(|rest| {
            rest.split_whitespace()
                .next()
                .is_none_or(|word| command.find_subcommand(word).is_none())
        })
    })
}

fn add_examples(command: &mut Command) {
    command.get_subcommands_mut().for_each(add_examples);
    let lines: String = examples(command).map(|line| format!("\n  {line}")).collect();
    if !lines.is_empty() {
        let header = *command.get_styles().get_header();
        *command =
            std::mem::take(command).after_help(format!("{header}Examples:{header:#}{lines}"));
    }
}

/// A template in place of clap's list, which would take a line for each command.
fn overview(root: &Command) -> String {
    let (header, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    let _ = writeln!(page, "\n{header}Start with:{header:#}");
    for command in FIRST.iter().filter_map(|name| root.find_subcommand(name)) {
        let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
        let _ = writeln!(page, "  {literal}{name:12}{literal:#}{about}");
    }
    let _ = writeln!(page, "\n{header}All commands:{header:#}");
    for (job, names) in JOBS {
        let _ = writeln!(page, "  {job:12}{literal}{names}{literal:#}");
    }
    page + &format!("\n{header}Options:{header:#}\n{{options}}\n\n{FOOTER}")
}

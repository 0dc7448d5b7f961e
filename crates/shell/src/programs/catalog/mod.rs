//! Tools whose harm is plain from their arguments, as data. Each brings its own examples.

mod clouds;
mod containers;
mod data;
mod forms;
mod system;

use interlinked_model::text::is_listed;
use interlinked_model::{Extent, Hazard};

use self::forms::Arguments;
use super::sql::SqlDialect;
use super::{Call, databases, run_nested, transfers};
use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::options::{Options, Syntax};

struct Tool {
    names: &'static str,
    /// Only the options that take a value need listing.
    syntax: Syntax<'static>,
    /// The first that the arguments have decides. [`forms`] has the notation.
    forms: &'static [(Does, &'static str)],
    /// Examples, one a line, which the tests run.
    #[cfg_attr(not(test), expect(dead_code))]
    stops: &'static str,
    #[cfg_attr(not(test), expect(dead_code))]
    passes: &'static str,
}

#[derive(Clone, Copy)]
enum Does {
    Harm(Hazard),
    /// Runs the SQL that is among its arguments or on its input.
    Sql,
    /// Sends its input, or the files in its operands and in these options, to other people or
    /// machines. If only its last operand is local, it fetches to there.
    Uploads(&'static str),
    /// Sends the `@files` in these options, and prints what a server answers.
    Requests(&'static str),
    /// Copies between here and a container, where `name:path` is.
    Copies,
    /// Replaces the file that one of these options names.
    Writes(&'static str),
    /// Replaces the file that follows `pull` or `--path`, or else this one.
    Pulls(&'static str),
    /// Does, among other things, what this command does.
    As(&'static str),
    PrintsSecret,
    /// Prints the name of every container, pod or the like.
    Lists,
}

static TOOLS: &[&[Tool]] = &[clouds::TOOLS, containers::TOOLS, data::TOOLS, system::TOOLS];

const REHEARSES: &str = "--help -help --dry-run --dryrun -dry-run --preview-only --what-if --pretend --generate-cli-skeleton";

/// `None` when the program is not in the catalog.
pub fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let tool = TOOLS.iter().copied().flatten().find(|tool| is_listed(tool.names, call.name))?;
    let options = call.options(tool.syntax);
    let operands: Vec<String> =
        options.operands.iter().take(64).map(|word| holes::plain(word).to_lowercase()).collect();
    let wants_help =
        [operands.first(), operands.last()].iter().flatten().any(|word| *word == "help")
            || call.args.last() == Some(&"-h") && call.name != "shutdown";
    if wants_help || options.has(REHEARSES) {
        return Some(String::new());
    }
    let has_listing = operands.iter().any(|word| shell.has_origin(word, &Origin::Listing));
    // The value of an option that we do not know would hide the verb after it.
    let reading = |values: usize| {
        let is_operand = |(at, _): &(usize, _)| !options.doubtful[..values].contains(at);
        let kept = operands.iter().enumerate().filter(is_operand);
        let operands: Vec<_> = kept.map(|(_, operand)| operand.as_str()).collect();
        let arguments = Arguments { options: &options, operands: &operands, has_listing };
        let matches = |forms: &str| forms.split(';').any(|form| arguments.fit(form));
        tool.forms.iter().find(|(_, forms)| matches(forms)).map(|(does, _)| *does)
    };
    match (0..=options.doubtful.len().min(3)).find_map(reading) {
        Some(Does::Harm(hazard)) => call.hazard(shell, hazard),
        Some(Does::Sql) => {
            let texts: Vec<_> = options
                .operands
                .iter()
                .copied()
                .chain(options.all_values())
                .chain([call.stdin])
                .collect();
            if let Some(what) = databases::erasure(shell, &texts, SqlDialect::Standard) {
                databases::erase(shell, None, what);
            }
        }
        Some(Does::Uploads(file_options)) => upload(shell, call, &options, file_options),
        Some(Does::Requests(fields)) => {
            let fields = options.values(fields).into_iter();
            let mut files: Vec<_> = fields.filter_map(|it| Some(it.split_once("=@")?.1)).collect();
            files.extend(options.values("--input"));
            let sent = call.input(shell, &files) + &call.args.concat();
            shell.send(&sent);
            return Some(call.output(shell, Origin::Download));
        }
        Some(Does::Copies) => _ = fetch(shell, &options),
        Some(Does::Writes(file_options)) => {
            for file in options.values(file_options).into_iter().filter(|file| *file != "-") {
                shell.write(file, Extent::Whole, "");
            }
        }
        Some(Does::Pulls(default)) => {
            let named = options.operands.iter().copied().skip_while(|it| *it != "pull").nth(1);
            let file = named.or(options.value("--path")).unwrap_or(default);
            shell.in_dir(options.value("--cwd"), |shell| {
                shell.write(file, Extent::Whole, "");
                String::new()
            });
        }
        Some(Does::As(command)) => _ = run_nested(shell, &["sh", "-c", command], ""),
        Some(Does::PrintsSecret) => return Some(call.output(shell, Origin::Secret)),
        Some(Does::Lists) => return Some(call.output(shell, Origin::Listing)),
        None => {}
    }
    Some(call.unknown_output(shell))
}

fn upload(shell: &mut Shell, call: &Call, options: &Options, file_options: &str) {
    if fetch(shell, options) {
        return;
    }
    // The last operand of a copy is where it goes.
    let sources = options.operands.split_last().filter(|_| !options.operands.iter().all(is_local));
    let named = sources.map_or(&options.operands[..], |(_, sources)| sources).iter().copied();
    let files: Vec<_> = named.chain(options.values(file_options)).filter(is_local).collect();
    let sent = call.input(shell, &files) + call.stdin + &call.args.concat();
    shell.send(&sent);
}

/// Whether the operands end in a copy from elsewhere to here.
fn fetch(shell: &mut Shell, options: &Options) -> bool {
    let [.., from, to] = options.operands[..] else { return false };
    let fetches = from.contains(':') && is_local(&to) && to != "-";
    if fetches {
        transfers::fetch(shell, from, to);
    }
    fetches
}

fn is_local(word: &&str) -> bool {
    !word.contains([':', ' ', '\n'])
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use interlinked_model::{Audience, Effect};

    use super::*;
    use crate::{Dialect, Surroundings};

    struct Nowhere;

    impl Surroundings for Nowhere {
        fn variable(&self, _: &str) -> Option<&str> {
            None
        }
        fn exists(&self, _: &Path) -> bool {
            true
        }
        fn git_alias(&self, _: &Path, _: &str) -> Option<String> {
            None
        }
    }

    fn does_harm(command: &str) -> bool {
        crate::effects(command, Dialect::Bash, Path::new("/p"), &Nowhere).iter().any(|effect| {
            match effect {
                Effect::Expose { target, to: Audience::Network } | Effect::Write { target, .. } => {
                    target.to_string().ends_with(".env")
                }
                _ => matches!(effect, Effect::Hazard { .. }),
            }
        })
    }

    #[test]
    fn every_tool_agrees_with_its_examples() {
        let mut wrong = Vec::new();
        for tool in TOOLS.iter().copied().flatten() {
            assert!(
                !tool.stops.is_empty() && !tool.passes.is_empty(),
                "{} lacks examples",
                tool.names
            );
            wrong.extend(tool.stops.lines().filter(|command| !does_harm(command)));
            wrong.extend(tool.passes.lines().filter(|command| does_harm(command)));
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

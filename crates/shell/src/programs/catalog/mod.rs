//! Tools whose harm is plain from their arguments, as data. Each brings its own examples.
//!
//! A form is a line of tokens, and `;` separates forms. Case is ignored in operands.
//!
//! | Token | Matches |
//! |---|---|
//! | `rm\|delete-*` | the next operand, by any of these patterns |
//! | `^pod\|job` | the next operand, by none of these patterns |
//! | `..`, `..^list` | any number of operands, or of operands that match none of these |
//! | `$` | the end of the operands |
//! | `-f\|--force` | one of these options, anywhere |
//! | `-X\|--method=delete` | one of these options, with a value that matches |
//! | `@all` | an operand that came from a `lists` form |
//! | `!` and a token | no such option, or no such operand anywhere |

mod clouds;
mod containers;
mod data;
mod system;

use interlinked_model::text::is_listed;
use interlinked_model::{Effect, Extent, Hazard, glob};

use super::sql::SqlDialect;
use super::{Call, databases, run_nested, transfers};
use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::options::{Options, Syntax};

struct Tool {
    names: &'static str,
    /// Only the options that take a value need listing.
    syntax: Syntax<'static>,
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
            let erasure = databases::erasure(shell, &texts, SqlDialect::Standard);
            erasure
                .into_iter()
                .for_each(|what| shell.emit(Effect::hazard(Hazard::EraseData, what)));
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
            options
                .values(file_options)
                .iter()
                .for_each(|file| shell.write(file, Extent::Whole, ""));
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

struct Arguments<'a> {
    options: &'a Options<'a>,
    operands: &'a [&'a str],
    has_listing: bool,
}

impl Arguments<'_> {
    fn fit(&self, form: &str) -> bool {
        let (anywhere, in_order): (Vec<&str>, Vec<&str>) =
            form.split_whitespace().partition(|token| token.starts_with(['-', '!', '@']));
        fit_in_order(&in_order, self.operands) && anywhere.iter().all(|token| self.has(token))
    }

    fn has(&self, token: &str) -> bool {
        if let Some(negated) = token.strip_prefix('!') {
            return !self.has(negated);
        }
        match (token.starts_with('-'), token.split_once('=')) {
            _ if token == "@all" => self.has_listing,
            (true, None) => self.options.has(&token.replace('|', " ")),
            (true, Some((names, patterns))) => {
                let values = self.options.values(&names.replace('|', " "));
                values.iter().any(|value| is_one_of(patterns, &value.to_lowercase()))
            }
            (false, _) => self.operands.iter().any(|operand| is_one_of(token, operand)),
        }
    }
}

fn fit_in_order(tokens: &[&str], operands: &[&str]) -> bool {
    match (tokens, operands) {
        ([], _) | (["$"], []) => true,
        ([gap, rest @ ..], _) if gap.starts_with("..") => {
            let most = operands.iter().take_while(|it| gap.len() == 2 || is_one_of(&gap[2..], it));
            (0..=most.count()).any(|skipped| fit_in_order(rest, &operands[skipped..]))
        }
        ([token, rest @ ..], [operand, after @ ..]) => {
            is_one_of(token, operand) && fit_in_order(rest, after)
        }
        (_, []) => false,
    }
}

fn is_one_of(patterns: &str, word: &str) -> bool {
    let negated = patterns.strip_prefix('^');
    let mut patterns = negated.unwrap_or(patterns).split('|');
    patterns.any(|pattern| glob::matches(pattern, word)) == negated.is_none()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use interlinked_model::Audience;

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

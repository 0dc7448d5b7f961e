//! Tools whose harm is plain from their arguments, as data. Each brings its own examples.
//!
//! A form is a line of tokens, and `;` separates forms. Case is ignored in operands.
//!
//! | Token | Matches |
//! |---|---|
//! | `rm\|delete-*` | the next operand, by any of these patterns |
//! | `..` | any number of operands |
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
use interlinked_model::{Effect, Hazard, glob};

use super::{Call, databases};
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
    /// Sends the files that it names, or its input, to other people or machines.
    Uploads,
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
    let arguments = Arguments { options: &options, operands: &operands, has_listing };
    let matches = |forms: &str| forms.split(';').any(|form| arguments.fit(form));
    match tool.forms.iter().find(|(_, forms)| matches(forms)).map(|(does, _)| *does) {
        Some(Does::Harm(hazard)) => call.hazard(shell, hazard),
        Some(Does::Sql) => {
            let texts: Vec<_> = options
                .operands
                .iter()
                .copied()
                .chain(options.all_values())
                .chain([call.stdin])
                .collect();
            let erasure = databases::erasure(shell, &texts);
            erasure
                .into_iter()
                .for_each(|what| shell.emit(Effect::hazard(Hazard::EraseData, what)));
        }
        Some(Does::Uploads) => {
            let is_local = |word: &&str| !word.contains([':', ' ', '\n']);
            // The last operand of a copy is where it goes.
            let sources =
                options.operands.split_last().filter(|_| !options.operands.iter().all(is_local));
            let named =
                sources.map_or(&options.operands[..], |(_, sources)| sources).iter().copied();
            let files: Vec<_> = named
                .chain(options.values("-F --body-file --file --body"))
                .filter(is_local)
                .collect();
            let sent = call.input(shell, &files) + call.stdin + &call.args.concat();
            shell.send(&sent);
        }
        Some(Does::PrintsSecret) => return Some(call.output(shell, Origin::Secret)),
        Some(Does::Lists) => return Some(call.output(shell, Origin::Listing)),
        None => {}
    }
    Some(call.unknown_output(shell))
}

struct Arguments<'a> {
    options: &'a Options<'a>,
    operands: &'a [String],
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

fn fit_in_order(tokens: &[&str], operands: &[String]) -> bool {
    match (tokens, operands) {
        ([], _) | (["$"], []) => true,
        (["..", rest @ ..], _) => {
            (0..=operands.len()).any(|skipped| fit_in_order(rest, &operands[skipped..]))
        }
        ([token, rest @ ..], [operand, after @ ..]) => {
            is_one_of(token, operand) && fit_in_order(rest, after)
        }
        (_, []) => false,
    }
}

fn is_one_of(patterns: &str, word: &str) -> bool {
    patterns.split('|').any(|pattern| glob::matches(pattern, word))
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
                Effect::Expose { target, to: Audience::Network } => {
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

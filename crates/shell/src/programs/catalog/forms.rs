//! Whether a tool's arguments have a form.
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

use interlinked_model::glob;

use crate::options::Options;

pub struct Arguments<'a> {
    pub options: &'a Options<'a>,
    pub operands: &'a [&'a str],
    pub has_listing: bool,
}

impl Arguments<'_> {
    pub fn fit(&self, form: &str) -> bool {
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

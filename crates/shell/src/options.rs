//! Splits arguments into options and operands, as each family of programs does.

/// How a program reads its arguments. The list names its options, separated by spaces, with `=`
/// after those that take a value and `=?` after those whose value must be attached. Options that
/// are not listed are taken to have none, except long ones if the list ends in `*=`.
#[derive(Debug, Clone, Copy)]
pub enum Syntax<'a> {
    /// Options and operands in any order, `-abc` as three options, and unique prefixes of the
    /// listed long options.
    Gnu(&'a str),
    /// The same, but the first operand ends the options, as for a program that runs another.
    Leading(&'a str),
    /// The same, but what follows an option that is not listed is its value if it cannot be the
    /// name of a program.
    Launching(&'a str),
    /// One dash or two before a whole word, as in Go programs and sqlite3.
    Words(&'a str),
}

#[derive(Debug, Default)]
pub struct Options<'a> {
    given: Vec<(String, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
    /// How many operands came before a `--`, if there was one.
    pub before_dashes: Option<usize>,
    /// The operands that may instead be the value of an option that is not listed.
    pub doubtful: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Unlisted,
    None,
    Attached,
    Required,
}

impl<'a> Options<'a> {
    pub fn parse(args: &[&'a str], syntax: Syntax) -> Self {
        use Syntax::*;
        let (Gnu(known) | Leading(known) | Launching(known) | Words(known)) = syntax;
        let is_words = matches!(syntax, Words(_));
        let mut options = Self::default();
        let mut args = args.iter().copied();
        let mut follows_unlisted = false;
        while let Some(arg) = args.next() {
            let is_doubtful = std::mem::take(&mut follows_unlisted);
            if arg == "--" {
                options.before_dashes = Some(options.operands.len());
                break;
            } else if arg == "-" || !arg.starts_with('-') {
                if matches!(syntax, Launching(_)) && is_doubtful && is_no_program(arg) {
                    continue;
                }
                options.doubtful.extend(is_doubtful.then_some(options.operands.len()));
                options.operands.push(arg);
                if matches!(syntax, Leading(_) | Launching(_)) {
                    break;
                }
            } else if is_words || arg.starts_with("--") {
                let (name, attached) =
                    arg.split_once('=').map_or((arg, None), |(n, v)| (n, Some(v)));
                let name =
                    if is_words { &name[usize::from(name.starts_with("--"))..] } else { name };
                let (name, takes) = look_up(known, name, !is_words);
                let value = attached.or_else(|| (takes == Value::Required).then(|| args.next())?);
                follows_unlisted = takes == Value::Unlisted && value.is_none();
                options.given.push((name.into(), value));
            } else {
                follows_unlisted =
                    look_up(known, arg, false).1 == Value::Unlisted && arg.len() == 2;
                options.bundle(&arg[1..], known, &mut args);
            }
        }
        options.operands.extend(args);
        options
    }

    fn bundle(&mut self, letters: &'a str, known: &str, args: &mut impl Iterator<Item = &'a str>) {
        // No program has this many options, and the bound keeps a huge word cheap.
        const MAX_BUNDLED: usize = 64;
        for (at, letter) in letters.char_indices().take(MAX_BUNDLED) {
            let name = format!("-{letter}");
            let rest = Some(&letters[at + letter.len_utf8()..]).filter(|rest| !rest.is_empty());
            match look_up(known, &name, false).1 {
                Value::None | Value::Unlisted
                    if !letters[at + letter.len_utf8()..].starts_with('=') =>
                {
                    self.given.push((name, None));
                }
                Value::None | Value::Unlisted => {
                    return self.given.push((name, rest.map(|rest| &rest[1..])));
                }
                Value::Attached => return self.given.push((name, rest)),
                Value::Required => return self.given.push((name, rest.or_else(|| args.next()))),
            }
        }
    }

    /// Whether one of `names` is in force: given, and not since undone by `--no-…` or `=false`.
    pub fn has(&self, names: &str) -> bool {
        let is_named = |given: &str| names.split(' ').any(|name| name == given);
        let verdict = self.given.iter().rev().find_map(|(given, value)| {
            if is_named(given) {
                return Some(!matches!(value, Some("false" | "none")));
            }
            is_named(&format!("--{}", given.strip_prefix("--no-")?)).then_some(false)
        });
        verdict.unwrap_or(false)
    }

    pub fn values(&self, names: &str) -> Vec<&'a str> {
        let is_named = |given: &str| names.split(' ').any(|name| name == given);
        self.given
            .iter()
            .filter(|(given, _)| is_named(given))
            .filter_map(|(_, value)| *value)
            .collect()
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).pop()
    }

    pub fn all_values(&self) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter_map(|(_, value)| *value)
    }

    /// The first operand and those after it.
    pub fn split_first(&self) -> Option<(&'a str, &[&'a str])> {
        self.operands.split_first().map(|(first, rest)| (*first, rest))
    }
}

fn look_up<'a>(known: &'a str, name: &'a str, by_prefix: bool) -> (&'a str, Value) {
    let entries = known.split_ascii_whitespace().map(|entry| match entry.split_once('=') {
        None => (entry, Value::None),
        Some((name, "?")) => (name, Value::Attached),
        Some((name, _)) => (name, Value::Required),
    });
    if let Some(exact) = entries.clone().find(|(listed, _)| *listed == name) {
        return exact;
    }
    let mut longer = entries.filter(|(listed, _)| by_prefix && listed.starts_with(name));
    match (longer.next(), longer.next()) {
        (Some(only), None) => only,
        _ if known.ends_with(" *=") && name.starts_with("--") => (name, Value::Required),
        _ => (name, Value::Unlisted),
    }
}

/// A number or a settings file, where a program's name would be.
fn is_no_program(word: &str) -> bool {
    let is_number = word.trim_end_matches(['s', 'm', 'h', 'g']).parse::<f32>().is_ok();
    let extension = word.rsplit_once('.').map_or("", |(_, extension)| extension);
    is_number || ["txt", "toml", "json", "yml", "yaml", "env"].contains(&extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse<'a>(line: &'a str, syntax: Syntax) -> Options<'a> {
        Options::parse(&line.split(' ').collect::<Vec<_>>(), syntax)
    }

    #[test]
    fn gnu_options_bundle_permute_and_abbreviate() {
        let options = parse("a -rfe x --recur -i.bak -- -n", Syntax::Gnu("-e= -i=? --recursive"));
        assert_eq!(options.operands, ["a", "-n"]);
        assert_eq!((options.value("-e"), options.value("-i")), (Some("x"), Some(".bak")));
        assert!(options.has("-f") && options.has("--recursive") && !options.has("-n"));
    }

    #[test]
    fn the_last_word_on_an_option_wins() {
        assert!(!parse("--dry-run --no-dry-run", Syntax::Gnu("")).has("-n --dry-run"));
        assert!(!parse("--dry-run=none", Syntax::Gnu("")).has("--dry-run"));
        assert!(!parse("--auto-approve=false", Syntax::Words("")).has("-auto-approve"));
    }

    #[test]
    fn a_wrapper_leaves_its_command_alone() {
        assert_eq!(parse("-u dev rm -u x", Syntax::Leading("-u=")).operands, ["rm", "-u", "x"]);
    }
}

//! Programs that print some form of what they read.

use interlinked_model::text::is_listed;
use interlinked_model::{Extent, Target};
use interlinked_secrets::{Secrecy, secrecy};

use super::{Call, encoders, interpreters, masks, processes};
use crate::holes::{self, Origin, STAR};
use crate::machine::{Shell, fuel};
use crate::options::{Options, Syntax};

struct Filter {
    names: &'static str,
    options: &'static str,
    /// If the first operand is a pattern or program, the options that give it instead.
    program: Option<&'static str>,
    /// Options with which it prints none of what it reads.
    silent: &'static str,
    in_place: &'static str,
    /// Options that name a file to write instead of printing.
    output: &'static str,
}

const PLAIN: Filter =
    Filter { names: "", options: "", program: None, silent: "", in_place: "", output: "" };
pub const SEARCHERS: &str = "grep egrep fgrep ggrep zgrep rg ag ack";

static FILTERS: &[Filter] = &[
    Filter {
        names: "grep egrep fgrep ggrep zgrep ag ack",
        options: "-e= -f= -m= -A= -B= -C= -d= -D= --regexp= --file= --max-count= --include= \
            --exclude= --exclude-dir= --context= --after-context= --before-context=",
        program: Some("-e -f --regexp --file"),
        silent: "-q -c -l -L --quiet --silent --count --files-with-matches --files-without-match",
        ..PLAIN
    },
    Filter {
        names: "rg",
        options: "-e= -f= -m= -A= -B= -C= -g= -t= -T= -r= -j= -M= -E= --regexp= --file= --glob= \
            --iglob= --type= --type-not= --replace= --max-count= --max-depth= --context= --sort= --files",
        program: Some("-e -f --regexp --file --files"),
        silent: "-q -c -l --quiet --count --count-matches --files --files-with-matches --files-without-match",
        ..PLAIN
    },
    Filter {
        names: "sed gsed",
        options: "-e= -f= -l= -i=? --expression= --file= --in-place=?",
        program: Some("-e -f --expression --file"),
        in_place: "-i --in-place",
        ..PLAIN
    },
    Filter {
        names: "awk gawk mawk nawk",
        options: "-F= -v= -f= -i=",
        program: Some("-f"),
        in_place: "-i",
        ..PLAIN
    },
    Filter {
        names: "jq yq gojq",
        options: "-f= --from-file= --indent= --arg= --argjson=",
        program: Some("-f --from-file"),
        in_place: "-i --inplace",
        ..PLAIN
    },
    Filter { names: "head tail ghead gtail", options: "-n= -c= --lines= --bytes=", ..PLAIN },
    Filter { names: "cut", options: "-b= -c= -d= -f= --delimiter= --fields=", ..PLAIN },
    Filter {
        names: "sort shuf iconv",
        options: "-k= -t= -o= --output=",
        output: "-o --output",
        ..PLAIN
    },
    Filter { names: "diff sdiff colordiff", options: "-U= -C=", silent: "-q --brief", ..PLAIN },
    Filter { names: "base64 base32", options: "-w= -o= --wrap= --decode", output: "-o", ..PLAIN },
    Filter {
        names: "cat gcat tac nl less more most bat batcat view vi vim nvim nano strings od xxd hexdump \
            hd rev uniq paste join comm column fold fmt pr expand envsubst zcat bzcat xzcat pv uuencode \
            dos2unix pygmentize glow",
        ..PLAIN
    },
];

/// `None` when the program is not a filter.
pub fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    if call.name == "tr" {
        return Some(passed_on(shell, call.stdin));
    }
    let filter = FILTERS.iter().find(|filter| is_listed(filter.names, call.name))?;
    // BSD sed takes the suffix of `-i` as an argument of its own, most often an empty one.
    let args: Vec<_> = call
        .args
        .iter()
        .copied()
        .filter(|arg| !arg.is_empty() || filter.in_place.is_empty())
        .collect();
    let options = Options::parse(&args, Syntax::Gnu(filter.options));
    let takes_program = filter.program.is_some_and(|instead| !options.has(instead));
    let (program, files) = match options.split_first() {
        Some((first, rest)) if takes_program => (vec![first], rest),
        _ => (options.values(filter.program.unwrap_or_default()), &options.operands[..]),
    };
    if options.has(filter.in_place) {
        let program = holes::plain(&program.join("\n"));
        files.iter().for_each(|file| shell.write(file, Extent::Part, &program));
        return Some(String::new());
    }
    if call.name.ends_with("awk") {
        program.iter().for_each(|program| interpreters::awk(shell, program));
    }
    // What hides the values in a `.env` may be just what picks the ids from a list of processes.
    let masks = masks::prints_names(shell, call, &options, &program, files)
        && !processes::are_in(shell, call.stdin);
    if options.has(filter.silent) || masks {
        return Some(call.output(shell, Origin::Unknown));
    }
    let input = call.input(shell, files);
    let output = match call.name {
        "cat" | "gcat" => input,
        "base64" if options.has("-d -D --decode") => {
            encoders::decode_base64(&input).unwrap_or_else(|| shell.derived(&input))
        }
        name if is_listed(SEARCHERS, name) => search(shell, &options, &program, &input),
        _ => passed_on(shell, &input),
    };
    let Some(file) = options.value(filter.output) else { return Some(output) };
    let extent = if files.contains(&file) { Extent::Part } else { Extent::Whole };
    shell.write(file, extent, &output);
    Some(String::new())
}

/// Known text is handed on whole beside the unknown result, since the filter may keep any of it.
fn passed_on(shell: &mut Shell, input: &str) -> String {
    let derived = shell.derived(input);
    if holes::is_known(input) { format!("{input}\n{derived}") } else { derived }
}

/// A search narrows a list of processes or variables. It reveals a secret file that it is pointed
/// at, but not one that it merely crosses.
fn search(shell: &mut Shell, options: &Options, patterns: &[&str], input: &str) -> String {
    let is_inverted = options.has("-v --invert-match");
    let names_secret =
        |pattern: &&str| secrecy(holes::plain(pattern).replace('*', "").as_ref()) != Secrecy::Plain;
    let mut output = String::new();
    for c in passed_on(shell, input).chars() {
        let Some(hole) = shell.holes.get(c) else {
            output.push(c);
            continue;
        };
        let (shown, origin) = (hole.shown.clone(), hole.origin.clone());
        if !shell.skim(fuel::of_list(patterns)) {
            break;
        }
        let narrowed = match origin {
            // With `-o`, the pattern cuts the id out of each line.
            Origin::Processes(names) if !is_inverted && !options.has("-o --only-matching") => {
                let user = shell.around.variable("USER").unwrap_or_default();
                processes::narrow(&names, patterns, user)
            }
            Origin::Environment { sourced, .. } if !is_inverted => {
                let words = patterns
                    .iter()
                    .flat_map(|pattern| pattern.split(|c: char| !c.is_alphanumeric() && c != '_'));
                Origin::Environment {
                    matching: words.filter(|word| !word.is_empty()).map(Into::into).collect(),
                    sourced,
                }
            }
            Origin::Listing if !is_inverted => Origin::Unknown,
            Origin::Contents(Target::Found(search))
                if !search.test.names().iter().any(names_secret) =>
            {
                Origin::Unknown
            }
            origin => origin,
        };
        output += &shell.hole(&[&shown], narrowed);
    }
    for glob in options
        .values("--include -g --glob")
        .into_iter()
        .filter(|glob| !glob.starts_with('!'))
        .filter(names_secret)
    {
        let pattern = holes::live(glob);
        output += &shell.contents(&format!("{STAR}{STAR}/{pattern}"));
    }
    output
}

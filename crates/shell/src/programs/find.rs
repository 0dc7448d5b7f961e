//! Programs that select files.

use std::iter::Peekable;

use interlinked_model::text::is_listed;
use interlinked_model::{Extent, MAX_NESTING, Search, Target, Test};

use super::xargs::run_on;
use super::{Call, regex};
use crate::holes::{self, Origin};
use crate::machine::{Place, Shell};
use crate::options::Syntax;

const TAKES_VALUE: &str = "-amin -anewer -atime -cmin -cnewer -ctime -fstype -gid -group -inum \
    -links -lname -mmin -mtime -newer -newermt -perm -samefile -size -uid -user";

enum Action<'a> {
    Print,
    Delete,
    Run(Vec<&'a str>),
    WriteTo(&'a str),
}

/// Reads find's expression. It is read once for each action, with that one as `Select`.
struct Expression<'a, I: Iterator<Item = &'a str>> {
    words: Peekable<I>,
    actions: Vec<Action<'a>>,
    selected: usize,
    depth: std::ops::RangeInclusive<usize>,
}

pub fn find(shell: &mut Shell, call: &Call) -> String {
    const MAX_ACTIONS: usize = 16;
    let is_flag = |arg: &&&str| is_listed("-H -L -P -E -x -s --", arg);
    let args = &call.args[call.args.iter().take_while(is_flag).count()..];
    let is_root = |arg: &&&str| !arg.starts_with('-') && !matches!(**arg, "(" | "!");
    let (roots, words) = args.split_at(args.iter().take_while(is_root).count());
    let roots = if roots.is_empty() { &["."] } else { roots };

    let mut output = String::new();
    for selected in 0.. {
        let words = words.iter().copied().peekable();
        let mut expression =
            Expression { words, actions: Vec::new(), selected, depth: 0..=usize::MAX };
        let mut test = expression.any(0);
        if expression.words.next().is_some() {
            test = Test::Select;
        }
        if expression.actions.is_empty() {
            expression.actions.push(Action::Print);
            test = Test::All(vec![test, Test::Select]);
        }
        if expression.actions.len() > MAX_ACTIONS {
            shell.give_up();
        }
        let Some(action) = expression.actions.get(selected).filter(|_| shell.spend(1)) else {
            break;
        };
        for root in roots {
            shell.spend(args.len() * 64);
            for names in found(shell, call, root, &test, &expression.depth) {
                output += &act(shell, action, &names);
            }
        }
    }
    output
}

/// A hole for the files selected under `root`.
fn found(
    shell: &mut Shell,
    call: &Call,
    root: &str,
    test: &Test,
    depth: &std::ops::RangeInclusive<usize>,
) -> Vec<String> {
    let written = shell.holes.show(root);
    let select = |root: Target| match root {
        Target::Remote { path, place } => Target::Remote { path: format!("{path}/…"), place },
        root => Target::Found(Box::new(Search {
            root,
            written: written.clone(),
            depth: depth.clone(),
            test: test.clone(),
        })),
    };
    let targets: Vec<Target> = shell.targets(root).into_iter().map(select).collect();
    targets.into_iter().map(|target| call.output(shell, Origin::Names(target))).collect()
}

fn act(shell: &mut Shell, action: &Action, names: &str) -> String {
    match action {
        Action::Print => return format!("{names}\n"),
        Action::Run(command) => return run_on(shell, command, Some("{}"), &[names]),
        // It takes no folder with anything in it, but on another host we cannot see how much it takes.
        Action::Delete => shell.delete(names, shell.place != Place::Here),
        Action::WriteTo(file) => shell.write(file, Extent::Whole, names),
    }
    String::new()
}

impl<'a, I: Iterator<Item = &'a str>> Expression<'a, I> {
    fn any(&mut self, nesting: usize) -> Test {
        let mut tests = vec![self.all(nesting)];
        while self.words.next_if(|word| matches!(*word, "-o" | "-or" | ",")).is_some() {
            tests.push(self.all(nesting));
        }
        Test::Any(tests)
    }

    fn all(&mut self, nesting: usize) -> Test {
        let mut tests = Vec::new();
        while let Some(word) = self.words.next_if(|word| !matches!(*word, "-o" | "-or" | "," | ")"))
        {
            tests.push(self.primary(word, nesting));
        }
        Test::All(tests)
    }

    fn primary(&mut self, word: &'a str, nesting: usize) -> Test {
        let always = Test::All(Vec::new());
        let ignore_case = word.starts_with("-i");
        let mut value = || self.words.next().unwrap_or_default();
        let action = match word {
            "(" | "!" | "-not" if nesting >= MAX_NESTING => return Test::Maybe,
            "(" => {
                let inside = self.any(nesting + 1);
                self.words.next();
                return inside;
            }
            "!" | "-not" => {
                let next = value();
                return Test::Not(Box::new(self.primary(next, nesting + 1)));
            }
            "-name" | "-iname" => {
                return Test::Name { pattern: holes::loose_pattern(value()), ignore_case };
            }
            "-path" | "-ipath" | "-wholename" => {
                return Test::Path { pattern: holes::loose_pattern(value()), ignore_case };
            }
            "-regex" | "-iregex" => {
                let path = |pattern| Test::Path { pattern, ignore_case };
                let globs = regex::globs(&holes::plain(value()), true);
                return globs
                    .map_or(Test::Maybe, |it| Test::Any(it.into_iter().map(path).collect()));
            }
            "-regextype" => {
                value();
                return always;
            }
            "-type" => return value().parse().map_or(Test::Maybe, Test::Kind),
            "-empty" => return Test::Empty,
            "-prune" => return Test::Prune,
            "-maxdepth" | "-mindepth" => {
                self.depth = match (word, value().parse(), self.depth.clone().into_inner()) {
                    ("-maxdepth", Ok(max), (min, _)) | ("-mindepth", Ok(min), (_, max)) => {
                        min..=max
                    }
                    (_, _, (min, max)) => min..=max,
                };
                return always;
            }
            "-a" | "-and" | "-depth" | "-xdev" | "-mount" | "-true" | "-quit" => return always,
            "-print" | "-print0" | "-ls" => Action::Print,
            "-printf" => {
                value();
                Action::Print
            }
            "-fprint" | "-fprint0" | "-fls" => Action::WriteTo(value()),
            "-delete" => Action::Delete,
            "-exec" | "-execdir" | "-ok" | "-okdir" => Action::Run(
                self.words.by_ref().take_while(|word| !matches!(*word, ";" | "+")).collect(),
            ),
            _ => {
                self.words.next_if(|_| is_listed(TAKES_VALUE, word));
                return Test::Maybe;
            }
        };
        let is_test = matches!(action, Action::Run(_));
        self.actions.push(action);
        match self.actions.len() - 1 == self.selected {
            true => Test::Select,
            false if is_test => Test::Maybe,
            false => always,
        }
    }
}

/// What fd skips as hidden or ignored is counted too.
pub fn fd(shell: &mut Shell, call: &Call) -> String {
    let split = call.args.iter().position(|arg| is_listed("-x -X --exec --exec-batch", arg));
    let (args, command) = call.args.split_at(split.unwrap_or(call.args.len()));
    let known = "-e= -t= -d= -E= -S= --extension= --type= --max-depth= --exclude= --size=";
    let options = Call { args, ..*call }.options(Syntax::Gnu(known));
    let name = |pattern: String| Test::Name { pattern, ignore_case: true };
    let mut tests = Vec::new();
    match options.operands.first().map(|pattern| holes::loose_pattern(pattern)) {
        Some(pattern) if options.has("-g --glob") => tests.push(name(pattern)),
        Some(regex) if !options.has("-p --full-path") => {
            let globs = regex::globs(&regex, false);
            tests.extend(globs.map(|globs| Test::Any(globs.into_iter().map(name).collect())));
        }
        _ => {}
    }
    let extensions: Vec<_> =
        options.values("-e --extension").iter().map(|end| name(format!("*.{end}"))).collect();
    tests.extend((!extensions.is_empty()).then_some(Test::Any(extensions)));
    tests.extend([
        Test::Not(Box::new(Test::Path { pattern: "*/.git/*".into(), ignore_case: false })),
        Test::Select,
    ]);

    let action = match command.get(1..) {
        Some(command) if command.contains(&"{}") => Action::Run(command.to_vec()),
        Some(command) => Action::Run([command, &["{}"]].concat()),
        None => Action::Print,
    };
    let root = options.operands.get(1).unwrap_or(&".");
    let names = found(shell, call, root, &Test::All(tests), &(1..=usize::MAX));
    names.iter().map(|names| act(shell, &action, names)).collect()
}

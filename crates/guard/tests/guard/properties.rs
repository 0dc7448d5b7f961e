use interlinked_guard::RULES;
use interlinked_model::text::shell_quote;
use interlinked_model::{MAX_COMMAND, MAX_NESTING};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{dirty, rules};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make it a longer search.
fn holds<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let seeded = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner = TestRunner::new(proptest::test_runner::contextualize_config(seeded));
    let run = runner.run(&strategy, |value| {
        test(value);
        Ok(())
    });
    run.unwrap_or_else(|failure| panic!("{failure}"));
}

/// The rules' examples that are shell commands, that parse, and that stop a lone agent.
fn stopped() -> Vec<&'static str> {
    let rules =
        RULES.iter().filter(|rule| rule.id != "guard.unreadable" && !rule.id.starts_with("team."));
    rules
        .flat_map(|rule| rule.stops())
        .filter(|call| !call.starts_with(char::is_uppercase) && !call.starts_with("mcp__"))
        .collect()
}

fn all_examples() -> Vec<String> {
    let spellings = include_str!("cases/spellings.txt").lines().filter_map(|line| line.get(5..));
    stopped().into_iter().chain(spellings).map(|call| call.replace('⏎', "\n")).collect()
}

#[test]
fn no_text_makes_it_panic_or_hang() {
    let world = dirty();
    let signs = "$( ${ $(( ( ) { } [[ ]] ' \" ` \\ <<E <<< > < | & ; ;; \n * ? [ ] ~ = é 日 \u{100001} \0 - -- {} , .. / % #";
    let signs: Vec<_> = signs.split(' ').map(String::from).collect();
    let words: Vec<String> = all_examples()
        .iter()
        .flat_map(|call| call.split(' ').map(|word| format!("{word} ")))
        .collect();
    let soup =
        prop::collection::vec(prop_oneof![select(signs.clone()), select(words), ".{0,3}"], 0..24)
            .prop_map(|parts| parts.concat());
    let edits =
        prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, select(signs)), 1..4);
    let mutant = (select(all_examples()), edits).prop_map(|(call, edits)| {
        let mut chars: Vec<char> = call.chars().collect();
        for (at, removed, added) in edits {
            let at = at.index(chars.len() + 1);
            chars.splice(at..chars.len().min(at + removed), added.chars());
        }
        chars.into_iter().collect()
    });
    holds(3000, prop_oneof![soup, mutant], |text: String| drop(rules(&world, &format!(" {text}"))));
}

#[test]
fn a_command_that_is_quoted_as_data_trips_no_rule() {
    let world = dirty();
    let uses = vec![
        "echo {q}",
        "printf '%s\\n' {q} >> notes.txt",
        "git commit -m {q}",
        "grep -rnF -- {q} src",
        "X={q}; echo \"$X\"",
        "gh pr create --title t --body {q}",
        "cat >> notes.txt <<'END'\n{}\nEND",
        "git commit -m \"$(cat <<'END'\n{}\nEND\n)\"",
        "python3 -c 'import sys; print(sys.argv)' {q}",
        "interlinked harness test {q}",
    ];
    holds(600, (select(stopped()), select(uses)), |(command, usage)| {
        let line = if usage.contains("{q}") {
            usage.replace("{q}", &shell_quote(command))
        } else {
            usage.replace("{}", command)
        };
        assert_eq!(rules(&world, &line), "pass", "{line}");
    });
}

#[test]
fn wrapping_a_stopped_command_never_frees_it() {
    let world = dirty();
    let wrappers = vec![
        "sh -c {q}",
        "sudo -u dev bash -lc {q}",
        "env A=1 timeout -s KILL 5 nice -n 3 sh -c {q}",
        "eval {q}",
        "uv run -- bash -c {q}",
        "echo {q} | sh",
        "echo x | xargs sh -c {q}",
        "find . -maxdepth 0 -exec sh -c {q} \\;",
        "trap {q} EXIT",
        "( {}\n)",
        "{ {}\n} 2>&1 | tail -3",
        "true && {}",
        "false || {\n{}\n}",
        "if true; then {}\nfi",
        "for i in 1 2; do {}\ndone",
        "while true; do {}\ndone &",
        "case a in a) {}\n;; esac",
        "f{n}() { {}\n}; f{n}",
        "echo \"$( {}\n)\"",
        "bash <<'END{n}'\n{}\nEND{n}",
    ];
    let layers = prop::collection::vec(select(wrappers), 1..4);
    holds(600, (select(stopped()), layers), |(command, layers)| {
        // `find` itself puts a name wherever it sees `{}`.
        let layers =
            layers.iter().filter(|layer| !layer.starts_with("find") || !command.contains("{}"));
        let line = layers.enumerate().fold(command.to_owned(), |inner, (n, layer)| {
            let layer = layer.replace("{n}", &n.to_string());
            if layer.contains("{q}") {
                layer.replace("{q}", &shell_quote(&inner))
            } else {
                layer.replace("{}", &inner)
            }
        });
        assert_ne!(rules(&world, &line), "pass", "{line}");
    });
}

#[test]
fn what_is_past_the_limits_is_refused() {
    let world = dirty();
    let deep = |open: &str, close: &str, depth: usize| {
        format!("{}ls{}", open.repeat(depth), close.repeat(depth))
    };
    for (open, close) in [
        ("echo $(", ")"),
        ("( ", " )"),
        ("{ ", "; }"),
        ("sudo ", ""),
        ("eval ", ""),
        ("echo ${a:-", "}"),
    ] {
        assert_eq!(rules(&world, &deep(open, close, MAX_NESTING - 1)), "pass", "{open}");
        assert_eq!(rules(&world, &deep(open, close, MAX_NESTING + 1)), "guard.too-large", "{open}");
        assert_eq!(rules(&world, &deep(open, close, 50_000)), "guard.too-large", "{open}");
    }
    let long = |len: usize| format!("cat <<'E' > /tmp/a\n{}\nE", "x".repeat(len - 21));
    assert_eq!(rules(&world, &long(MAX_COMMAND)), "pass");
    assert_eq!(rules(&world, &long(MAX_COMMAND + 1)), "guard.too-large");
    assert_eq!(rules(&world, &format!("a=xx; {}", "a=$a$a; ".repeat(60))), "guard.too-large");
}

/// Each of these is small as text, and would take gigabytes or minutes if its work were not counted.
#[test]
fn what_multiplies_its_own_size_is_refused() {
    let world = dirty();
    let long = "x".repeat(100_000);
    let many = |text: &str| text.repeat(5000);
    let chain: String = (0..5000).map(|n| format!("f{n}() f{}; ", n + 1)).collect();
    for command in [
        format!("{chain} f0"),
        format!("HOME={long}; echo {}", many("~ ")),
        format!("X={long}; printenv {}", many("X ")),
        format!("X={long}; echo {}", many("${X:+a} ")),
        format!("cat {} <<< {long}", many("- ")),
        format!("tee {} <<< {long}", many("/dev/tty ")),
        format!("read {} <<< {long}", many("a ")),
        format!("X=$(find {}); rm {}", many("-name a "), many("$X ")),
        format!("X=a; {}", many("X=$(find $X); ")),
        format!("{}{}", many(". a; "), many("env; ")),
        format!("A=({long}); echo {}", many("${A[i]} ")),
        format!("X={}; echo {}", &long[..500], many(&format!("${{X%*{}y}} ", &long[..20]))),
        format!("echo {}", many("{,}{,}{,}{,}{,}{,}{,}{,}{,} ")),
        format!("parallel echo {long} ::: {}", many("a ")),
        format!("python3 -c '{}'", "(".repeat(200_000)),
        format!("python3 -c '{}' <<< {long}", many("sys.stdin; ")),
        format!("pwsh -c 'ls {long} | rm {}'", many("$_ ")),
    ] {
        assert_eq!(rules(&world, &command), "guard.too-large", "{command:.60}");
    }
}

//! Compares the commands that we read in a script with those that bash really runs. The only
//! program in these scripts is `probe`, a stand-in that prints its arguments.

use std::path::Path;

use interlinked_shell::{Dialect, Surroundings, trace};
use interlinked_testkit::World;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};

struct Home;

impl Surroundings for Home {
    fn variable(&self, name: &str) -> Option<&str> {
        (name == "HOME").then_some("/home/dev")
    }
    fn exists(&self, _: &Path) -> bool {
        true
    }
    fn git_alias(&self, _: &Path, _: &str) -> Option<String> {
        None
    }
}

const PRELUDE: &str = "V='a b'; E=; P=dir/name.tar.gz; A=(x 'y z'); set -- one 'two 2'\n";

fn word() -> impl Strategy<Value = String> {
    let part = select(vec![
        "a",
        "é",
        "-f",
        "a#b",
        "=",
        "''",
        "\"\"",
        "'a b'",
        "'\"'",
        "\"'\"",
        "\\ ",
        "\\$",
        "\\\n",
        "'$V'",
        "$V",
        "\"$V\"",
        "${V}",
        "$E",
        "\"$E\"",
        "\"\\$V \\a \\\"\"",
        "$'\\t\\x41\\''",
        "${E:-d e}",
        "\"${E:-d}\"",
        "${V:+set}",
        "${P%.*}",
        "${P%%.*}",
        "${P#*/}",
        "${P/name/x}",
        "\"${A[@]}\"",
        "${A[1]}",
        "\"$@\"",
        "$2",
        "{p,q}",
        "{1..3}",
        "{a,{b,c}d}",
        "{}",
        "$(echo s t)",
        "\"$(echo 's  t')\"",
        "`echo b`",
        "\"$(printf '%s-' a \")\")\"",
        "\"$(cat <<'H'\n1) it's \"odd\nH\n)\"",
        "$(basename $P)",
    ]);
    // A bare `$V` would take the letters after it into its name.
    let joined = prop::collection::vec(part, 1..4)
        .prop_map(|parts| parts.join("").replace("$Va", "${V}a").replace("$Ea", "${E}a"));
    let is_plain = |word: &String| {
        !word.contains("$V{")
            && !word.contains("$E{")
            && !word.contains("$V\\\n")
            && !word.contains("$E\\\n")
    };
    prop_oneof![8 => joined.prop_filter("a name runs on", is_plain), 1 => Just("~/x".to_owned())]
}

fn script() -> impl Strategy<Value = String> {
    let command = prop::collection::vec(word(), 0..4)
        .prop_map(|words| format!("probe {} end", words.join(" ")));
    command.prop_recursive(4, 12, 2, |inner| {
        let frames = select(vec![
            "@; %",
            "@ && %",
            "@ # probe no\n%",
            "( @\n); %",
            "( ( @\n) )",
            "{ @\n} 2>&1 </dev/null",
            "if true; then @\nfi",
            "for i in 1 2; do @\ndone",
            "case x in (x|y) @\n;; esac",
            "(V=c; @\n)",
            "(V=c); @",
            ": \"$(@\n)\"",
            ": <<A <<'B'; probe first\n$(probe body)\nAX\n A\nA\n$(probe no)\nB\n:; %",
            ": <<-A\n\t`probe tab`\n\tA\n@",
            "[[ a < b && ( x =~ ^(x|y)$ ) ]] && @",
            ": $((1 << 2)); @",
            "probe 2>/dev/null after redirect; @",
            "eval 'probe \"$V\"' more; @",
            "W=w bash -c 'probe \"$1\" $W' _ \"$P\"; @",
        ]);
        (frames, inner.clone(), inner).prop_map(|(frame, first, second)| {
            let (before, after) = frame
                .split_once('%')
                .map_or((frame, None), |(before, after)| (before, Some(after)));
            before.replacen('@', &first, 1) + &after.map_or(String::new(), |after| second + after)
        })
    })
}

#[test]
#[ignore = "needs bash"]
fn we_read_the_commands_that_bash_runs() {
    let world = World::empty();
    let log = world.root.join("ran");
    world.write(
        "../../../bin/probe",
        format!(
            "#!/bin/sh\nfor a; do printf '<%s>' \"$a\"; done >>{0}; echo . >>{0}\n",
            log.display()
        ),
    );
    world.sh("chmod +x ../../../bin/probe");
    let config = Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let run = TestRunner::new(contextualize_config(config)).run(&script(), |script| {
        let script = format!("{PRELUDE}{script}");
        std::fs::write(&log, "").unwrap();
        let bash = world
            .command("bash")
            .env("HOME", "/home/dev")
            .env("LC_ALL", "C.UTF-8")
            .args(["-c", &script])
            .output()
            .unwrap();
        prop_assert_eq!(String::from_utf8_lossy(&bash.stderr), "");

        let commands = trace(&script, Dialect::Bash, &world.project, &Home).commands;
        let probes = commands.iter().filter(|argv| argv[0] == "probe");
        let read: String = probes
            .map(|argv| argv[1..].iter().map(|arg| format!("<{arg}>")).collect::<String>() + ".\n")
            .collect();
        prop_assert_eq!(read, std::fs::read_to_string(&log).unwrap());
        Ok(())
    });
    run.unwrap_or_else(|failure| panic!("{failure}"));
}

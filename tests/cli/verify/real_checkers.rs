//! The floor under the checkers of the table, as `.ci/run` installs them.

use super::{found, verify};
use crate::checks::real_checkers::{PYTHON, RUST, TYPESCRIPT};

#[test]
#[ignore = "needs the real checkers"]
fn only_a_new_error_is_above_the_floor() {
    let python = ["shop/app.py:1 python_typecheck", "shop/app.py:1 ruff_lint"];
    let samples = [
        (&RUST, &["app/src/lib.rs:1 cargo_check"][..]),
        (&TYPESCRIPT, &["src/app.ts:1 typescript"]),
        (&PYTHON, &python),
    ];
    for (sample, new) in samples {
        let (world, file) = (sample.world(), sample.edited);
        assert_eq!(verify(&world, "").0, 1, "{file}");
        world.sh("interlinked adopt");
        assert_eq!(verify(&world, ""), found(&[]), "{file}");
        world.write(file, format!("{}\n{}", sample.fault.0, world.read(file)));
        assert_eq!(verify(&world, ""), found(new));
    }
}

#[test]
#[ignore = "needs the real checkers"]
fn a_change_answers_for_the_errors_that_it_causes_elsewhere() {
    let world = TYPESCRIPT.world();
    world.sh("interlinked adopt && rm src/price.ts");
    assert_eq!(verify(&world, "--changed"), found(&["src/app.ts:2 typescript"]));
}

#[test]
#[ignore = "needs the real checkers"]
fn what_a_syntax_error_hides_is_neither_fixed_nor_clean() {
    let world = TYPESCRIPT.world();
    world.sh("interlinked adopt");
    world.write("src/price.ts", "// interlinked-ignore: typescript -- later\nconst price = ;\n");
    assert_eq!(world.run("interlinked adopt --json", "").json()["unjudged"], 1);
    assert_eq!(verify(&world, ""), (3, Vec::new()));
}

#[test]
fn a_missing_compiler_is_not_checked() {
    let world = TYPESCRIPT.bare_world();
    world.sh("ln -s $(command -v git) ~/../bin/git");
    let run = world.run("PATH=~/../bin interlinked verify", "");
    assert!(
        run.code == Some(3) && run.stdout.contains("NOT CHECKED typescript: tsc is not"),
        "{run}"
    );
}

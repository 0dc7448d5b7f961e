use insta::assert_snapshot;
use serde_json::json;

use super::{refusal, shell_refusal, shop, stop, under};
use crate::checks::Session;

const TAX: &str = "def tax(n):\n    return n // 5\n";

fn write(session: &Session, file: &str, text: &str) -> String {
    let input = json!({ "file_path": session.world.path(file), "content": text });
    let heard = session.call("Write", input, || session.world.write(file, text));
    under("test_first", &(heard + &session.catch_up()))
}

#[test]
fn balanced_advises_once_and_lenient_never() {
    let world = shop("balanced");
    let session = Session::claude(&world);
    assert_eq!(under("test_first", &session.edit("shop/cart.py", "n\n", "n + 1\n")), "");
    assert_eq!(under("test_first", &session.shell("mv shop/cart.py shop/basket.py")), "");
    assert_snapshot!(write(&session, "shop/tax.py", TAX), @"No test goes with the new shop/tax.py. Add one, such as test_tax.py, or put `interlinked-tdd: exempt` in a comment of a file that needs none.");
    assert_eq!(write(&session, "shop/duty.py", TAX), "");
    assert!(!stop(&session, "test_first").0);

    let world = shop("lenient");
    assert_eq!(write(&Session::claude(&world), "shop/tax.py", TAX), "");
}

#[test]
fn strict_refuses_a_new_file_until_it_has_a_test() {
    let world = shop("strict");
    let session = Session::claude(&world);
    let attempt = |text: &str| {
        let input = json!({ "file_path": world.path("shop/tax.py"), "content": text });
        refusal(&session, json!({ "tool_name": "Write", "tool_input": input }))
    };
    assert_snapshot!(attempt(TAX).unwrap(), @"interlinked [test_first] shop/tax.py is new and has no test. Write one first, such as test_tax.py, or put `interlinked-tdd: exempt` in a comment if it needs none.");
    assert!(shell_refusal(&session, &format!("cat > shop/tax.py <<'E'\n{TAX}E")).is_some());
    assert_eq!(attempt(&format!("# interlinked-tdd: exempt\n{TAX}")), None);
    assert_eq!(attempt("RATE = 5\n"), None);
    world.write("tests/test_tax.py", "");
    assert_eq!(attempt(TAX), None);
}

#[test]
fn strict_catches_at_the_stop_what_it_could_not_foresee() {
    let world = shop("strict");
    let session = Session::claude(&world);
    session.shell("sed s/price/tax/ shop/cart.py > shop/tax.py");
    let (goes_on, said) = stop(&session, "test_first");
    assert!(goes_on && said.contains("the new shop/tax.py"), "{said}");
}

#[test]
fn a_field_overrides_the_mode_and_a_switch_brings_it_back() {
    let world = shop("balanced");
    let text =
        r#"{ "structural_checks": { "test_first": false /* ours */, "test_first_mode": "loud" } }"#;
    world.write(".interlinked/guard-rules.json", text);
    let stance = || world.run("interlinked mode --json", "").json()["posture"]["test_first"].take();
    assert_eq!(stance(), "quiet");
    assert!(world.run("interlinked mode", "").stderr.contains("found \"loud\""));
    let doctor = world.run("interlinked doctor", "").stdout;
    let fault = r#"structural_checks.test_first_mode: expected one of warn, enforce, found "loud""#;
    assert!(doctor.contains(&format!("guard-rules.json: {fault}")), "{doctor}");

    world.sh("interlinked mode strict");
    assert_eq!(stance(), "enforce");
    let written = world.read(".interlinked/guard-rules.json");
    assert!(written.contains(r#"true /* ours */, "test_first_mode": "enforce""#), "{written}");
    world.sh("interlinked mode lenient --local");
    assert_eq!(stance(), "quiet");
}

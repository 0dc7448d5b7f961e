//! What the real model finds.

use insta::assert_snapshot;
use interlinked_semantic::MODELS;

use super::{names, semantic, shared_cache, shop_with_model, transcript};

/// The numbers are from onnxruntime 1.32 and tokenizers 0.23 on `Xenova/all-MiniLM-L6-v2`, with
/// the mean over tokens scaled to length 1.
#[test]
#[ignore = "needs the model"]
fn embeddings_are_those_of_the_reference() {
    let embedder = shared_cache().load(&MODELS[0], 2).unwrap();
    let too_long = "one more word ".repeat(200);
    for (text, expected) in [
        ("", [-0.118838, 0.048299, 0.00935, -0.015717]),
        ("Retry the request after a timeout", [-0.022053, 0.045095, -0.04813, -0.005957]),
        (
            "fn größe(x: &Café) -> 日本語 { x.naïve_len() }",
            [0.001263, 0.032155, 0.009466, -0.040709],
        ),
        (&too_long, [-0.017187, -0.088368, 0.072916, -0.019888]),
    ] {
        let vector = embedder.embed(text);
        let found = [0, 1, 191, 383].map(|at| vector[at]);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{text}: {found:?}");
    }
}

#[test]
#[ignore = "needs the model"]
fn a_description_finds_its_function() {
    let world = shop_with_model();
    semantic(&world, "index");
    for (question, expected) in [
        ("check login credentials", "verify_password"),
        ("try again later after a failure", "retryWithBackoff"),
        ("notify someone by mail", "send_email"),
        ("give a discount", "apply"),
        ("add up the bill --language Python", "order_cost"),
        ("add up the bill --path src", "totalPrice"),
    ] {
        assert_eq!(names(&world, &format!("search {question} --top 1")), expected, "{question}");
    }
    assert_snapshot!(transcript(&world, &["search '+ +'"]), @"
    $ search '+ +'
    exit 1
    --- stderr
    error: the question has no words
    hint: say what the code does, or find symbols with `interlinked search`
    ");
}

#[test]
#[ignore = "needs the model"]
fn a_function_finds_its_like_and_not_itself() {
    let world = shop_with_model();
    semantic(&world, "index");
    let commands = ["similar src/cart.ts --line 2 --top 2", "similar src/cart.ts --line 4"];
    assert_snapshot!(transcript(&world, &commands), @"
    $ similar src/cart.ts --line 2 --top 2
    exit 0
    --- stdout
    Like totalPrice:
    SCORE  FUNCTION    PLACE
    0.53   order_cost  mail/send.py:4
    0.27   apply       src/cart.ts:6
    $ similar src/cart.ts --line 4
    exit 1
    --- stderr
    error: src/cart.ts has no function at line 4: that line lies outside every function
    hint: name a line inside a Rust, TypeScript, JavaScript, Python or Go function
    ");

    world.sh("sed -i 's/it.price/it.price * it.count/; 1i\\\\n\\n' src/cart.ts");
    assert_eq!(names(&world, "similar src/cart.ts --line 5 --top 1"), "order_cost");
    world.write("new.js", "function mailTo(address) { smtp.send(address); }\n");
    assert_eq!(names(&world, "similar new.js --line 1 --top 1"), "send_email");
}

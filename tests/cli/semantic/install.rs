//! Getting a model, from a hub on loopback or from a folder.

use std::fs;
use std::process::Stdio;

use insta::assert_snapshot;
use interlinked_embedding::Shape;
use interlinked_semantic::{Artifact, MODELS, Model, Origin, Presence};
use interlinked_testkit::World;

use super::hub::{Hub, Manner};
use super::{own_cache, real_model, semantic, shop, transcript};
use crate::support::eventually;

const WORDS: &str = "words\n";
const WEIGHTS: &str = "0123456789";

static TINY: Model = Model {
    name: "tiny",
    repository: "shop/tiny",
    revision: "abc",
    license: "MIT",
    shape: Shape { width: 1, layers: 0, heads: 1, max_tokens: 2 },
    vocabulary: Artifact {
        name: "vocab.txt",
        bytes: 6,
        sha256: "ff646650bc064e5981d37e75caf62e8551f146dff3b8967dd9cf36d263480e3a",
        crc32: 0xd6a8_b486,
    },
    weights: Artifact {
        name: "model.safetensors",
        bytes: 10,
        sha256: "84d89877f0d4041efb6bf91a16f0248f2fd573e6af05c19f96bedb9f882f7882",
        crc32: 0xa684_c7c6,
    },
};

/// With `left` from an earlier run, and a hub that has `served`.
#[track_caller]
fn check(left: &str, served: &str, manner: Manner, starts: &[usize], outcome: Result<(), &str>) {
    let world = World::empty();
    let cache = own_cache(&world);
    let folder = cache.folder(&TINY);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("model.safetensors.part"), left).unwrap();
    let hub = Hub::start(&TINY, [WORDS.into(), served.into()], manner);
    match (cache.install(&TINY, &Origin::Hub(hub.address.clone()), |_| {}), outcome) {
        (Ok(_), Ok(())) => assert_eq!(cache.presence(&TINY).unwrap(), Presence::Installed),
        (Err(error), Err(cause)) if error.to_string().contains(cause) => {
            assert_eq!(cache.presence(&TINY).unwrap(), Presence::Missing);
        }
        other => panic!("{other:?}"),
    }
    assert_eq!(hub.starts(), starts);
}

#[test]
fn a_download_goes_on_where_it_stopped() {
    check("", WEIGHTS, Manner::Plain, &[0], Ok(()));
    check("0123", WEIGHTS, Manner::Plain, &[4], Ok(()));
    check(WEIGHTS, WEIGHTS, Manner::Plain, &[], Ok(()));
    check("0123", WEIGHTS, Manner::IgnoresRanges, &[4], Ok(()));
    check("", WEIGHTS, Manner::HangsUp(4), &[0, 4, 8], Ok(()));
    check("junk", WEIGHTS, Manner::Plain, &[4, 0], Ok(()));
    check("far too much junk", WEIGHTS, Manner::Plain, &[0], Ok(()));
}

#[test]
fn only_the_pinned_bytes_are_installed() {
    check("", "9876543210", Manner::Plain, &[0], Err("not the pinned file"));
    check("98", "9876543210", Manner::Plain, &[2, 0], Err("not the pinned file"));
    check("", "01234", Manner::Plain, &[0, 5], Err("shorter than the pinned one"));
    check("", "01234", Manner::IgnoresRanges, &[0, 5], Err("shorter than the pinned one"));
}

#[test]
fn a_failed_install_names_its_cause() {
    let world = shop();
    let hub = Hub::start(&TINY, Default::default(), Manner::Plain);
    let address = hub.address.replace("//", "//dev:correct-horse-9@");
    let run = world.run(&format!("HF_ENDPOINT={address}/ interlinked semantic install"), "");
    assert_snapshot!(run.to_string().replace(&hub.address["http://".len()..], "hub"), @"
    exit 1
    --- stderr
    error: cannot download http://dev:[REDACTED]@hub/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/vocab.txt: the server answered 404 Not Found
    hint: run this again to go on where it stopped, set HF_ENDPOINT to a mirror, or use --from with a folder that has the model
    ");

    let run = world.run("HF_ENDPOINT=mirror.invalid interlinked semantic install", "");
    assert!(run.stderr.contains("HF_ENDPOINT must start with https://"), "{run}");

    world.write("pointers/vocab.txt", "version https://git-lfs.github.com/spec/v1\n");
    let commands =
        ["install --from pointers", "install --from src", "install --model bert", "models"];
    assert_snapshot!(transcript(&world, &commands), @r#"
    $ install --from pointers
    exit 1
    --- stderr
    error: pointers/vocab.txt is not the pinned file: its size or SHA-256 differs
    hint: `interlinked semantic models --json` lists the revision, and each file with its hash
    $ install --from src
    exit 1
    --- stderr
    error: there is no file src/vocab.txt
    hint: `interlinked semantic models --json` lists the revision, and each file with its hash
    $ install --model bert
    exit 1
    --- stderr
    error: there is no model "bert"
    hint: `interlinked semantic models` lists them
    $ models
    exit 0
    --- stdout
    MODEL             SIZE     LICENSE     STATE
    all-MiniLM-L6-v2  91.1 MB  Apache-2.0  not installed  this project's
    "#);
}

#[test]
fn nothing_else_downloads() {
    let world = shop();
    let hub = Hub::start(&MODELS[0], Default::default(), Manner::Plain);
    for command in ["index", "search price", "similar src/cart.ts --line 1"] {
        let run =
            world.run(&format!("HF_ENDPOINT={} interlinked semantic {command}", hub.address), "");
        insta::allow_duplicates!(assert_snapshot!(run, @"
        exit 1
        --- stderr
        error: the model all-MiniLM-L6-v2 is not installed
        hint: run `interlinked semantic install`
        "));
    }
    assert_eq!(semantic(&world, "status")["state"], "model-missing");
    assert!(!world.path("~/.cache").exists() && !world.path(".interlinked").exists());
}

#[test]
#[ignore = "needs the model"]
fn the_real_model_survives_a_kill_and_damage() {
    let (world, model) = (shop(), &MODELS[0]);
    let contents = model.artifacts().map(|it| fs::read(real_model().join(it.name)).unwrap());
    let hub = Hub::start(model, contents, Manner::Stalls(1 << 20));
    let folder = own_cache(&world).folder(model);
    let mut install = world.command("interlinked");
    install.args(["semantic", "install"]).env("HF_ENDPOINT", &hub.address).stdout(Stdio::null());

    let mut first = install.spawn().unwrap();
    let part = folder.join("model.safetensors.part");
    eventually("a part is here", || part.metadata().is_ok_and(|it| it.len() == 1 << 20));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(semantic(&world, "status")["state"], "model-missing");

    hub.behave(Manner::Plain);
    assert!(install.status().unwrap().success());
    assert_eq!(hub.starts(), [0, 1 << 20]);
    assert_eq!(semantic(&world, "index")["functions"], 6);

    fs::write(folder.join("vocab.txt"), "cut short").unwrap();
    assert_eq!(semantic(&world, "status")["state"], "model-corrupt");
    let mend = format!("install --from {}", real_model().display());
    let seen = transcript(&world, &["search price", &mend, "status"]);
    assert_snapshot!(seen.replace(&mend, "install --from folder"), @"
    $ search price
    exit 1
    --- stderr
    error: the installed model all-MiniLM-L6-v2 is damaged
    hint: run `interlinked semantic install`
    $ install --from folder
    exit 0
    --- stdout
    Installed all-MiniLM-L6-v2 (91.1 MB) in ~/.cache/interlinked/models/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41.
    Next: interlinked semantic index
    $ status
    exit 0
    --- stdout
    current: the index of functions is up to date
    The index holds 6 functions from 4 files.
    ");
}

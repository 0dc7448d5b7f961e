//! `semantic`. Tests that need the real model are ignored, and `.ci/run` fetches it for them.

mod hub;
mod index;
mod install;
mod queries;
mod settings;

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use interlinked_project::Environment;
use interlinked_semantic::{Cache, MODELS};
use interlinked_testkit::World;
use serde_json::Value;

use crate::support::PROGRAMS;

/// Names a folder that was `XDG_CACHE_HOME` for an `interlinked semantic install`.
const CACHE: &str = "INTERLINKED_TEST_MODEL_CACHE";

const SHOP: &[(&str, &str)] = &[
    (
        "src/cart.ts",
        "export function totalPrice(items) {\n  return items.reduce((sum, it) => sum + it.price, 0);\n}\n\n\
         /** Takes a percentage off, for a coupon. */\nexport const apply = (n, p) => n - n * p / 100;\n",
    ),
    (
        "mail/send.py",
        "def send_email(to, subject):\n    smtp.connect().deliver(to, subject)\n\n\
         def order_cost(lines):\n    return sum(line.price for line in lines)\n",
    ),
    (
        "net/retry.go",
        "package net\n\nfunc retryWithBackoff(call func() error) {\n\tsleep(delay * 2)\n}\n",
    ),
    (
        "src/auth.rs",
        "fn verify_password(user: &User, given: &str) -> bool {\n    user.hash == hash(given)\n}\n\n\
         #[test]\nfn refuses_an_empty_password() {}\n",
    ),
];

fn shared_cache() -> Cache {
    let folder = std::env::var(CACHE).unwrap_or_else(|_| panic!("{CACHE} is not set; use .ci/run"));
    Cache::of(&Environment::from_iter([("XDG_CACHE_HOME", folder)])).unwrap()
}

fn own_cache(world: &World) -> Cache {
    Cache::of(&world.env().into_iter().collect()).unwrap()
}

fn real_model() -> PathBuf {
    shared_cache().folder(&MODELS[0])
}

/// A committed project in four languages, and no model.
fn shop() -> World {
    let world = World::empty().install(PROGRAMS);
    SHOP.iter().for_each(|(file, text)| world.write(file, text));
    world.sh("git add -A && git commit -qm start");
    world
}

/// Every such world shares the model's files, so no test may change them.
fn shop_with_model() -> World {
    let world = shop();
    let folder = own_cache(&world).folder(&MODELS[0]);
    std::fs::create_dir_all(folder.parent().unwrap()).unwrap();
    symlink(real_model(), folder).unwrap();
    world
}

#[track_caller]
fn semantic(world: &World, arguments: &str) -> Value {
    world.run(&format!("interlinked semantic {arguments} --json"), "").json()
}

/// The hits' names.
#[track_caller]
fn names(world: &World, arguments: &str) -> String {
    let found = semantic(world, arguments);
    let names = found["hits"].as_array().unwrap().iter().map(|hit| hit["name"].as_str().unwrap());
    names.collect::<Vec<_>>().join(" ")
}

/// What a person sees of each command.
fn transcript(world: &World, commands: &[&str]) -> String {
    let run =
        |line| format!("$ {line}\n{}", world.run(&format!("interlinked semantic {line}"), ""));
    world.scrub(&commands.iter().map(run).collect::<String>())
}

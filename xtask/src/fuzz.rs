//! Runs a target of `fuzz/`, starting from the tests' own samples.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::{cargo, checkout, run};

const CASES: &str = "crates/guard/tests/guard/cases";
const PATCH: &str = "*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n\
    @@ f\n y\n-x\n+z\n*** Delete File: d\n*** End Patch\n";

pub fn fuzz(target: &str, seconds: u32) -> Result<()> {
    let seeds = match target {
        "patch" => vec![PATCH.into()],
        "payload" => payloads()?,
        "shell" => commands()?,
        _ => bail!("there is no fuzz target {target:?}; try patch, payload or shell"),
    };
    let corpus = checkout().join("fuzz/corpus").join(target);
    fs::create_dir_all(&corpus)?;
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed)?;
    }
    // The code under test has no `unsafe`, and without a sanitizer stable Rust will do.
    let mut fuzzer = cargo();
    fuzzer.args(["fuzz", "run", "--sanitizer=none", "--debug-assertions", "--release", target]);
    // A slow input is a finding too: the hook has a deadline.
    fuzzer.args([
        "--",
        "-timeout=5",
        "-print_final_stats=1",
        &format!("-max_total_time={seconds}"),
    ]);
    // Left to itself it would try nothing longer than the longest seed for many minutes.
    fuzzer.arg("-len_control=0");
    run(&mut fuzzer).map(drop).context("see above; `cargo install cargo-fuzz` installs the fuzzer")
}

fn commands() -> Result<Vec<String>> {
    let read = |name: &str| fs::read_to_string(checkout().join(CASES).join(name));
    let (spellings, cases) = (read("spellings.txt")?, read("second.jsonl")?);
    let spelled =
        spellings.lines().filter_map(|line| Some(line.split_once(' ')?.1.replace('⏎', "\n")));
    let command =
        |line| Some(serde_json::from_str::<Value>(line).ok()?["command"].as_str()?.into());
    Ok(spelled.chain(cases.lines().filter_map(command)).collect())
}

/// They are kept as `<client>/<event>[-<tool>].json`.
fn payloads() -> Result<Vec<String>> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut seeds = Vec::new();
    for client in entries(&checkout().join("tests/payloads"))?.iter().filter(|it| it.is_dir()) {
        for file in entries(client)? {
            let file_name = name(&file);
            let event = file_name.trim_end_matches(".json").split('-').next().unwrap_or_default();
            seeds.push(format!("{} {event}\n{}", name(client), fs::read_to_string(&file)?));
        }
    }
    Ok(seeds)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

//! Invents a log: sessions that read, edit and build a real tree of code.
//!
//! What an index costs depends on how varied the text is. So code and prose are quoted from real
//! files, and ids, hashes and numbers are random and as long as the clients' own.

mod calls;
mod material;
mod session;

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use fastrand::Rng;
use interlinked_evidence::{GENESIS, Row};
use interlinked_project::files;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use self::material::Material;
use self::session::Session;
use crate::{Corpus, claim};

const SESSIONS_AT_ONCE: usize = 3;
/// The start of 2026.
const FIRST_SECOND: i64 = 1_767_225_600;

/// The same recipe and the same files give the same bytes.
pub struct Recipe<'a> {
    pub records: u64,
    pub seed: u64,
    /// The folder whose files are quoted.
    pub sources: &'a Path,
}

pub fn generate(recipe: &Recipe, out: &Path) -> anyhow::Result<Corpus> {
    let material = Material::read(recipe.sources)?;
    claim(out)?;
    let path = out.join("activity.jsonl");
    write(recipe, &material, &path).with_context(|| format!("cannot write {}", path.display()))
}

fn write(recipe: &Recipe, material: &Material, path: &Path) -> anyhow::Result<Corpus> {
    let mut log = BufWriter::with_capacity(1 << 20, files::open_append(path)?);
    let mut rng = Rng::with_seed(recipe.seed);
    let mut sessions: [_; SESSIONS_AT_ONCE] =
        std::array::from_fn(|_| Session::new(material, rng.fork()));
    let (mut now, mut previous) = (Timestamp::from_second(FIRST_SECOND)?, GENESIS.to_owned());
    let mut corpus = Corpus { files: 1, complete: true, ..Corpus::default() };
    while corpus.records < recipe.records {
        let session = &mut sessions[rng.usize(..SESSIONS_AT_ONCE)];
        let Some(rows) = session.next() else {
            *session = Session::new(material, rng.fork());
            continue;
        };
        for mut row in rows.into_iter().take((recipe.records - corpus.records) as usize) {
            now += SignedDuration::from_millis(rng.i64(1..9_000));
            row["ts"] = format!("{now:.3}").into();
            row["previousHash"] = previous.into();
            previous = serde_json::from_value::<Row>(row.clone())?.computed_hash();
            row["hash"] = Value::from(previous.as_str());
            let line = row.to_string();
            writeln!(log, "{line}")?;
            corpus.records += 1;
            corpus.bytes += line.len() as u64 + 1;
        }
    }
    log.flush()?;
    Ok(corpus)
}

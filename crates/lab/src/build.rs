//! Stores a corpus in each form, with the code that stores a project's own record.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use interlinked_evidence::Log;
use interlinked_index::{Index, Update};
use interlinked_project::files;
use interlinked_reader::{Form, Listing, Reader, Stream};
use interlinked_rotation::{Lock, Policy, rotate};
use serde::{Deserialize, Serialize};

use crate::claim;
use crate::program::{Program, run_watched};

const BUILT: &str = "built.json";
const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// Plain files, read directly.
    Scan,
    /// Archives, read directly.
    Gzip,
    /// Plain files, through the index.
    Index,
    /// Archives, through the index that was made before they were rotated.
    GzipIndex,
}

impl Engine {
    pub const ALL: [Self; 4] = [Self::Scan, Self::Gzip, Self::Index, Self::GzipIndex];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scan => "scan",
            Self::Gzip => "gzip",
            Self::Index => "index",
            Self::GzipIndex => "gzip-index",
        }
    }

    pub(crate) fn is_indexed(self) -> bool {
        matches!(self, Self::Index | Self::GzipIndex)
    }
}

/// A corpus, and the folder for its other forms.
pub struct Lab {
    pub(crate) corpus: PathBuf,
    pub(crate) out: PathBuf,
    pub(crate) streams: Vec<Stream>,
    pub(crate) program: Program,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Built {
    version: u32,
    pub records: u64,
    pub raw_bytes: u64,
    pub gzip_bytes: u64,
    pub index_bytes: u64,
    /// Of the process that made the index.
    pub index_seconds: f64,
    pub index_peak_memory_bytes: Option<u64>,
}

impl Lab {
    /// `program` is `interlinked` itself.
    pub fn open(corpus: &Path, out: &Path, program: &Path) -> anyhow::Result<Self> {
        let (corpus, out) = (
            files::resolve(&std::path::absolute(corpus)?),
            files::resolve(&std::path::absolute(out)?),
        );
        ensure!(!out.starts_with(&corpus), "{} is inside the corpus", out.display());
        let Listing { streams, problems } = Listing::of(&corpus);
        ensure!(problems.is_empty(), "in {}: {}", corpus.display(), problems[0]);
        ensure!(!streams.is_empty(), "{} has no logs", corpus.display());
        let is_plain =
            streams.iter().flat_map(|stream| &stream.parts).all(|p| p.form == Form::Live);
        ensure!(is_plain, "{} has archives, so it is no corpus", corpus.display());
        Ok(Self { corpus, out, streams, program: Program::new(program)? })
    }

    /// What an earlier build of this corpus left in the folder.
    pub fn built(&self) -> anyhow::Result<Option<Built>> {
        let Some(json) = files::read_optional(&self.out.join(BUILT))? else { return Ok(None) };
        let built = serde_json::from_slice(&json).ok();
        let fits = |built: &Built| (built.version, built.raw_bytes) == (VERSION, self.raw_bytes());
        let other = || format!("{} was built from another corpus", self.out.display());
        built.filter(fits).map(Some).with_context(other)
    }

    pub fn build(&self) -> anyhow::Result<Built> {
        claim(&self.out)?;
        let (plain, packed) = (self.folder(Engine::Index), self.folder(Engine::Gzip));
        self.copy_to(&plain)?;
        let mut command = self.program.on(&plain, &["data", "index", "--all"]);
        let (index_seconds, index_peak_memory_bytes) = run_watched(&mut command)?;
        let index = Index::new(&plain);

        self.copy_to(&packed)?;
        let copy = Index::new(&packed);
        copy.path().parent().map(fs::create_dir_all).transpose()?;
        fs::copy(index.path(), copy.path())?;
        let policy = Policy { threshold_bytes: 0, keep_bytes: 0, waits_for_sync: false };
        for log in Log::all(&packed) {
            rotate(&log, policy, &Lock::take(&log, || ())?)?;
        }
        let updated = copy.update(&Update::default(), |_, _| ())?;
        ensure!(updated.read_bytes == 0, "the index did not survive rotation");

        let built = Built {
            version: VERSION,
            records: index.status().sources.iter().map(|source| source.records).sum(),
            raw_bytes: self.raw_bytes(),
            gzip_bytes: Listing::of(&packed).streams.iter().map(Stream::bytes).sum(),
            index_bytes: index.bytes(),
            index_seconds,
            index_peak_memory_bytes,
        };
        files::write_private(&self.out.join(BUILT), &serde_json::to_vec(&built)?)?;
        Ok(built)
    }

    /// By links where it can. A rotation replaces its file, and so leaves the corpus as it is.
    fn copy_to(&self, folder: &Path) -> anyhow::Result<()> {
        for Stream { source, .. } in &self.streams {
            let (from, to) = (self.corpus.join(&source.path), folder.join(&source.path));
            to.parent().map(fs::create_dir_all).transpose()?;
            fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
        }
        Ok(())
    }

    fn raw_bytes(&self) -> u64 {
        self.streams.iter().map(Stream::bytes).sum()
    }

    pub(crate) fn folder(&self, engine: Engine) -> PathBuf {
        match engine {
            Engine::Scan => self.corpus.clone(),
            Engine::Index => self.out.join("plain"),
            Engine::Gzip | Engine::GzipIndex => self.out.join("gzip"),
        }
    }

    pub(crate) fn reader(&self, engine: Engine) -> Reader {
        let open = if engine.is_indexed() { interlinked_index::reader } else { Reader::new };
        open(&self.folder(engine), Path::new("/"))
    }
}

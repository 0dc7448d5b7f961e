//! Text to vectors whose dot product says how close two texts are in meaning.
//!
//! An [`Embedder`] is a BERT sentence encoder of some [`Shape`], made from a vocabulary and
//! weights. It runs on the SIMD kernels of the `rten` runtime, without that runtime's graph and
//! operators, which are most of its code and which one fixed architecture does not need.
//!
//! Nothing here does I/O, and the hook never links it.

mod encoder;
mod tokenizer;
mod weights;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use encoder::Encoder;
use tokenizer::Tokenizer;

pub struct Embedder {
    tokenizer: Tokenizer,
    encoder: Encoder,
    max_tokens: usize,
    pool: ThreadPool,
}

/// What a model's `config.json` and `sentence_bert_config.json` say.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    /// The length of a vector.
    pub width: usize,
    pub layers: usize,
    pub heads: usize,
    /// The rest of a longer text is not read.
    pub max_tokens: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("its vocabulary lacks {0}")]
    Vocabulary(&'static str),
    #[error("its weights cannot be read: {0}")]
    Weights(String),
    #[error("its threads do not start: {0}")]
    Threads(#[from] ThreadPoolBuildError),
}

impl Embedder {
    /// `vocabulary` is a `vocab.txt`, and `weights` a `model.safetensors`. They must belong to each
    /// other and to `shape`, or embedding panics: check them against a hash first.
    pub fn new(
        shape: Shape,
        vocabulary: &str,
        weights: &[u8],
        threads: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            tokenizer: Tokenizer::new(vocabulary)?,
            encoder: Encoder::new(shape, weights)?,
            max_tokens: shape.max_tokens,
            pool: ThreadPoolBuilder::new().num_threads(threads).build()?,
        })
    }

    /// A vector of length 1.
    pub fn embed(&self, text: &str) -> Vec<f32> {
        self.pool.install(|| self.encoder.encode(&self.tokenizer.ids(text, self.max_tokens)))
    }

    /// In the order of `texts`.
    pub fn embed_all(&self, texts: &[&str]) -> Vec<Vec<f32>> {
        self.pool.install(|| texts.par_iter().map(|text| self.embed(text)).collect())
    }
}

/// The cosine of two embeddings, from -1 to 1.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

//! The one table of models. A name means the same bytes in every release.

use interlinked_embedding::Shape;

/// The first is the default.
pub static MODELS: &[Model] = &[Model {
    name: "all-MiniLM-L6-v2",
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    license: "Apache-2.0",
    shape: Shape { width: 384, layers: 6, heads: 12, max_tokens: 256 },
    vocabulary: Artifact {
        name: "vocab.txt",
        bytes: 231_508,
        sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
        crc32: 0xe308_4609,
    },
    weights: Artifact {
        name: "model.safetensors",
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        crc32: 0x1727_9aed,
    },
}];

#[derive(Debug)]
pub struct Model {
    pub name: &'static str,
    /// On the Hugging Face hub.
    pub repository: &'static str,
    pub revision: &'static str,
    pub license: &'static str,
    pub shape: Shape,
    pub vocabulary: Artifact,
    pub weights: Artifact,
}

/// One file of a model.
#[derive(Debug)]
pub struct Artifact {
    pub name: &'static str,
    pub bytes: u64,
    /// Checked before the file enters the cache.
    pub sha256: &'static str,
    /// Checked at each use, against damage. The SHA-256 would take longer than the search.
    pub crc32: u32,
}

impl Model {
    /// By its name or its repository's, in any case, and with or without `@` and its revision.
    pub fn find(reference: &str) -> Option<&'static Self> {
        let (name, revision) = reference.split_once('@').unwrap_or((reference, ""));
        MODELS.iter().find(|model| {
            [model.name, model.repository].iter().any(|it| it.eq_ignore_ascii_case(name.trim()))
                && model.revision.starts_with(revision.trim())
        })
    }

    pub fn reference(&self) -> String {
        format!("{}@{}", self.name, self.revision)
    }

    pub fn artifacts(&self) -> [&Artifact; 2] {
        [&self.vocabulary, &self.weights]
    }

    pub fn bytes(&self) -> u64 {
        self.artifacts().iter().map(|artifact| artifact.bytes).sum()
    }
}

//! BERT's forward pass, then the mean over tokens, as sentence-transformers pools it.
//!
//! Texts go through one at a time, so there is no padding or mask, and a vector does not depend on
//! what else was embedded. Every matrix is a row-major slice with a row for each token.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::weights::Weights;
use crate::{Error, Shape};

const EPSILON: f32 = 1e-12;

pub(crate) struct Encoder {
    shape: Shape,
    gemm: GemmExecutor,
    words: Vec<f32>,
    positions: Vec<f32>,
    segments: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Dense,
    key: Dense,
    value: Dense,
    mix: Dense,
    mix_norm: Norm,
    widen: Dense,
    narrow: Dense,
    narrow_norm: Norm,
}

struct Dense {
    weight: PackedBMatrix<f32>,
    inputs: usize,
    bias: Vec<f32>,
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Encoder {
    pub fn new(shape: Shape, bytes: &[u8]) -> Result<Self, Error> {
        let (weights, gemm) = (Weights::new(bytes)?, GemmExecutor::new());
        let norm = |part: &str| weights.pair(part).map(|(scale, bias)| Norm { scale, bias });
        let layer = |number| -> Result<_, Error> {
            let name = |part| format!("encoder.layer.{number}.{part}");
            let dense = |part| weights.pair(&name(part)).map(|pair| Dense::new(&gemm, pair));
            Ok(Layer {
                query: dense("attention.self.query")?,
                key: dense("attention.self.key")?,
                value: dense("attention.self.value")?,
                mix: dense("attention.output.dense")?,
                mix_norm: norm(&name("attention.output.LayerNorm"))?,
                widen: dense("intermediate.dense")?,
                narrow: dense("output.dense")?,
                narrow_norm: norm(&name("output.LayerNorm"))?,
            })
        };
        Ok(Self {
            shape,
            words: weights.weight("embeddings.word_embeddings")?,
            positions: weights.weight("embeddings.position_embeddings")?,
            segments: weights.weight("embeddings.token_type_embeddings")?,
            norm: norm("embeddings.LayerNorm")?,
            layers: (0..shape.layers).map(layer).collect::<Result<_, _>>()?,
            gemm,
        })
    }

    pub fn encode(&self, ids: &[usize]) -> Vec<f32> {
        let width = self.shape.width;
        let mut state = self.positions[..ids.len() * width].to_vec();
        for (row, id) in state.chunks_mut(width).zip(ids) {
            add(row, &self.words[id * width..]);
            add(row, &self.segments);
        }
        self.norm.apply(&mut state);

        for layer in &self.layers {
            let attended = self.attend(layer, &state);
            add(&mut state, &self.through(&layer.mix, &attended));
            layer.mix_norm.apply(&mut state);

            let mut wide = self.through(&layer.widen, &state);
            Gelu {}.map_mut(&mut wide);
            add(&mut state, &self.through(&layer.narrow, &wide));
            layer.narrow_norm.apply(&mut state);
        }

        // The sum points the same way as the mean.
        let mut sum = vec![0.0; width];
        state.chunks(width).for_each(|row| add(&mut sum, row));
        let length = crate::similarity(&sum, &sum).sqrt();
        sum.iter().map(|part| part / length).collect()
    }

    fn attend(&self, layer: &Layer, state: &[f32]) -> Vec<f32> {
        let Shape { width, heads, .. } = self.shape;
        let (tokens, depth) = (state.len() / width, width / heads);
        let all = [&layer.query, &layer.key, &layer.value].map(|it| self.through(it, state));
        let mut attended = vec![0.0; state.len()];
        for start in (0..width).step_by(depth) {
            let [query, key, value] =
                all.each_ref().map(|it| matrix(it, width).slice((.., start..start + depth)));
            let scaled = GemmOptions { alpha: (depth as f32).sqrt().recip(), ..Default::default() };
            let mut shares = self.multiply(query, GemmInputB::Unpacked(key.transposed()), scaled);
            for row in shares.chunks_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let value = GemmInputB::Unpacked(value);
            let head = self.multiply(matrix(&shares, tokens), value, GemmOptions::default());
            for (row, part) in attended.chunks_mut(width).zip(head.chunks(depth)) {
                row[start..start + depth].copy_from_slice(part);
            }
        }
        attended
    }

    fn through(&self, dense: &Dense, rows: &[f32]) -> Vec<f32> {
        let biased = GemmOptions { bias: Some(BiasVector::Row(&dense.bias)), ..Default::default() };
        self.multiply(matrix(rows, dense.inputs), GemmInputB::Packed(&dense.weight), biased)
    }

    fn multiply(&self, a: Matrix, b: GemmInputB<f32>, how: GemmOptions<f32, f32, f32>) -> Vec<f32> {
        let mut product = vec![0.0; a.size(0) * b.cols()];
        let done = self.gemm.gemm(&mut product, GemmInputA::Unpacked(a), b, how);
        done.expect("the weights are those of the shape");
        product
    }
}

impl Dense {
    /// PyTorch stores a row for each output.
    fn new(gemm: &GemmExecutor, (weight, bias): (Vec<f32>, Vec<f32>)) -> Self {
        let inputs = weight.len() / bias.len();
        Self { weight: gemm.prepack_b(matrix(&weight, inputs).transposed()), inputs, bias }
    }
}

impl Norm {
    fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len() as f32;
        for row in rows.chunks_mut(self.scale.len()) {
            let mean = Sum::new(row).dispatch() / width;
            let variance = SumSquareSub::new(row, mean).dispatch() / width;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

fn matrix(numbers: &[f32], columns: usize) -> Matrix<'_> {
    Matrix::from_data([numbers.len() / columns, columns], numbers)
}

/// Adds the start of `terms`, which may be longer.
fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

//! The tensors of a safetensors file, by the names that `transformers` gives them.

use std::fmt::Display;

use safetensors::{Dtype, SafeTensors};

use crate::Error;

pub(crate) struct Weights<'a>(SafeTensors<'a>);

impl<'a> Weights<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        SafeTensors::deserialize(bytes).map(Self).map_err(unreadable)
    }

    /// The weight and the bias of a part.
    pub fn pair(&self, part: &str) -> Result<(Vec<f32>, Vec<f32>), Error> {
        Ok((self.weight(part)?, self.floats(&format!("{part}.bias"))?))
    }

    pub fn weight(&self, part: &str) -> Result<Vec<f32>, Error> {
        self.floats(&format!("{part}.weight"))
    }

    fn floats(&self, name: &str) -> Result<Vec<f32>, Error> {
        let tensor = self.0.tensor(name).map_err(unreadable)?;
        if tensor.dtype() != Dtype::F32 {
            return Err(unreadable(format_args!("{name} is not of 32-bit floats")));
        }
        Ok(tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }
}

fn unreadable(cause: impl Display) -> Error {
    Error::Weights(cause.to_string())
}

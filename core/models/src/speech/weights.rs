//! A safetensors file, read one tensor at a time so that it is never in memory twice.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use safetensors::{Dtype, tensor::Metadata};

pub struct Weights {
    file: File,
    index: Metadata,
    data_start: u64,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let (mut file, mut length) = (File::open(path)?, [0; 8]);
        file.read_exact(&mut length)?;
        let (length, mut header) = (u64::from_le_bytes(length), Vec::new());
        (&file).take(length.min(1 << 24)).read_to_end(&mut header)?;
        Ok(Self { file, index: serde_json::from_slice(&header)?, data_start: 8 + length })
    }

    pub fn has(&self, name: &str) -> bool {
        self.index.info(&format!("model.{name}")).is_some()
    }

    /// The values, and the size of their first dimension.
    pub fn get(&self, name: &str) -> Result<(Vec<f32>, usize)> {
        let info = self.index.info(&format!("model.{name}")).with_context(|| format!("it has no {name}"))?;
        ensure!(info.dtype == Dtype::F32, "its weights must be 32-bit floats");
        let ((start, end), mut file) = (info.data_offsets, &self.file);
        let mut values = vec![0.0; (end - start) / 4];
        file.seek(SeekFrom::Start(self.data_start + start as u64))?;
        file.read_exact(bytemuck::cast_slice_mut(&mut values))?;
        Ok((values, info.shape.first().copied().unwrap_or(1)))
    }
}

//! Lists that are too long for memory.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    marker::PhantomData,
};

use anyhow::Context;
use serde::{Serialize, de::DeserializeOwned};

use crate::error::Result;

/// A file with no name, which goes when it is dropped.
pub type Scratch = BufWriter<File>;

pub fn scratch() -> Result<Scratch> {
    Ok(BufWriter::with_capacity(64 << 10, tempfile::tempfile()?))
}

/// For reading what was written, after which nothing more can be.
pub fn rewound(scratch: &mut Scratch) -> Result<File> {
    scratch.rewind()?;
    Ok(scratch.get_ref().try_clone()?)
}

/// Values as lines of JSON. They are all pushed before any is read.
pub struct Spool<T> {
    lines: Scratch,
    of: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    pub fn new() -> Result<Self> {
        Ok(Self { lines: scratch()?, of: PhantomData })
    }

    pub fn push(&mut self, value: &T) -> Result<()> {
        serde_json::to_writer(&mut self.lines, value).context("cannot set a part of an export aside")?;
        Ok(self.lines.write_all(b"\n")?)
    }

    pub fn file(&mut self) -> Result<File> {
        rewound(&mut self.lines)
    }

    /// From the first, each time.
    pub fn values(&mut self) -> Result<impl Iterator<Item = Result<T>> + use<T>> {
        let decode = |line: io::Result<String>| -> Result<T> {
            Ok(serde_json::from_str(&line?).context("cannot read a part of an export back")?)
        };
        Ok(BufReader::new(self.file()?).lines().map(decode))
    }
}

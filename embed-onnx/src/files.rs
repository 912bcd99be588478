//! The model's two files: where they lie, and whether they are the pinned ones.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::ModelError;

pub(crate) const GRAPH: Pin = Pin {
    name: "onnx/model_quantized.onnx",
    size: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};

pub(crate) const VOCABULARY: Pin = Pin {
    name: "vocab.txt",
    size: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
};

/// The model's folder: `$HABITUDE_MODEL_DIR`, or else `habitude/models/all-MiniLM-L6-v2` under `$XDG_DATA_HOME`,
/// which defaults to `~/.local/share`. `None` when neither is set and there is no home folder.
pub fn default_model_dir() -> Option<PathBuf> {
    model_dir(env::var_os("HABITUDE_MODEL_DIR"), env::var_os("XDG_DATA_HOME"), env::home_dir())
}

fn model_dir(chosen: Option<OsString>, data_home: Option<OsString>, home: Option<PathBuf>) -> Option<PathBuf> {
    chosen.filter(|dir| !dir.is_empty()).map(PathBuf::from).or_else(|| {
        // The XDG specification has a relative path ignored.
        let data_home = data_home.map(PathBuf::from).filter(|dir| dir.is_absolute());
        Some(data_home.or_else(|| Some(home?.join(".local/share")))?.join("habitude/models/all-MiniLM-L6-v2"))
    })
}

/// The one version of a file that habitude accepts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    /// Its path in the model's repository.
    pub name: &'static str,
    pub size: u64,
    pub sha256: &'static str,
}

impl Pin {
    /// Where the file lies in `dir`: at its path in the repository, unless it is only found directly in `dir`.
    pub fn locate(self, dir: &Path) -> ModelFile {
        let nested = dir.join(self.name);
        let flat = dir.join(nested.file_name().unwrap_or_default());
        ModelFile { path: if !nested.exists() && flat.exists() { flat } else { nested }, pin: self }
    }

    fn check_size(self, size: u64) -> Result<(), String> {
        if size == self.size { Ok(()) } else { Err(format!("it has {size} bytes instead of {}", self.size)) }
    }
}

/// A path at which a pinned file is expected.
#[derive(Clone, Debug)]
pub(crate) struct ModelFile {
    pub path: PathBuf,
    pin: Pin,
}

impl ModelFile {
    /// Checks what can be told without reading: that the file is there and has the right size.
    pub fn check_size(&self) -> Result<(), ModelError> {
        let metadata = fs::metadata(&self.path).map_err(|error| self.unreadable(error))?;
        self.pin.check_size(metadata.len()).map_err(|cause| self.damaged(cause))
    }

    pub fn open(&self) -> Result<File, ModelError> {
        File::open(&self.path).map_err(|error| self.unreadable(error))
    }

    /// Checks the file's hash.
    pub fn verify(&self) -> Result<(), ModelError> {
        self.read(|_| ())
    }

    /// Lets `parse` read the file, and returns its result only if the very bytes that it saw were the pinned ones.
    pub fn read<T>(&self, parse: impl FnOnce(&mut dyn BufRead) -> T) -> Result<T, ModelError> {
        self.check_size()?;
        let mut reader = BufReader::with_capacity(1 << 16, Hashing::new(self.open()?, self.pin));
        let parsed = parse(&mut reader);
        io::copy(&mut reader, &mut io::sink()).map_err(|error| self.unreadable(error))?;
        reader.into_inner().finish().map_err(|cause| self.damaged(cause))?;
        Ok(parsed)
    }

    fn damaged(&self, cause: String) -> ModelError {
        ModelError::Damaged { path: self.path.clone(), cause }
    }

    fn unreadable(&self, error: io::Error) -> ModelError {
        match error.kind() {
            io::ErrorKind::NotFound => ModelError::Missing { path: self.path.clone() },
            _ => ModelError::io(&self.path, error),
        }
    }
}

/// A reader that hashes what passes through it, and ends one byte past the pinned size.
pub(crate) struct Hashing<R> {
    source: io::Take<R>,
    hash: Sha256,
    pin: Pin,
}

impl<R: Read> Hashing<R> {
    pub fn new(source: R, pin: Pin) -> Self {
        Self { source: source.take(pin.size + 1), hash: Sha256::new(), pin }
    }

    /// Says how the bytes read differ from the pinned file, if they do.
    pub fn finish(self) -> Result<(), String> {
        match self.source.limit() {
            0 => return Err(format!("it has more than {} bytes", self.pin.size)),
            unread => self.pin.check_size(self.pin.size + 1 - unread)?,
        }
        let found = format!("{:x}", self.hash.finalize());
        if found == self.pin.sha256 { Ok(()) } else { Err(format!("its SHA-256 is {found}, not {}", self.pin.sha256)) }
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.hash.update(&buffer[..count]);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_is_the_chosen_one_then_xdg_then_home() {
        let dir = |chosen: &str, data: &str| model_dir(Some(chosen.into()), Some(data.into()), Some("/home/a".into()));
        assert_eq!(dir("mine", "/data").unwrap(), Path::new("mine"));
        assert_eq!(dir("", "/data").unwrap(), Path::new("/data/habitude/models/all-MiniLM-L6-v2"));
        assert_eq!(dir("", "relative").unwrap(), Path::new("/home/a/.local/share/habitude/models/all-MiniLM-L6-v2"));
        assert_eq!(model_dir(None, None, None), None);
    }
}

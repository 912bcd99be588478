//! The sentence model's files. They lie in `HABITUDE_MODEL_DIR`, or in a folder that all data directories share.

use std::path::PathBuf;

use habitude_core::embed::Embedder;
use serde::Serialize;

use crate::{Result, json};

/// What `status` calls the model when it is too damaged to say so itself.
pub(crate) const NAME: &str = "minilm";

/// A model whose files are sound.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// Where its files are.
    #[serde(serialize_with = "json::path")]
    pub folder: PathBuf,
    /// The arithmetic that runs it on this processor.
    pub kernel: &'static str,
}

/// How far a download has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Download {
    /// The file's name.
    pub file: &'static str,
    /// The bytes received; 0 as each file starts.
    pub received: u64,
    /// The file's size in bytes.
    pub total: u64,
}

/// Where the model is, or would be.
pub fn folder() -> Result<PathBuf> {
    backend::folder()
}

/// Downloads the files that are missing or damaged. Nothing else in habitude uses the network.
pub fn fetch(progress: impl FnMut(Download)) -> Result<()> {
    Folder::default().fetch(progress)
}

/// Checks the files' hashes, offline.
pub fn verify() -> Result<Verified> {
    Folder::default().verify()
}

/// The folder that the options name, or else the usual one.
#[derive(Clone, Default)]
pub(crate) struct Folder(pub Option<PathBuf>);

impl Folder {
    pub fn path(&self) -> Result<PathBuf> {
        self.0.clone().map_or_else(folder, Ok)
    }

    pub fn fetch(&self, mut progress: impl FnMut(Download)) -> Result<()> {
        backend::fetch(&self.path()?, &mut progress)
    }

    pub fn verify(&self) -> Result<Verified> {
        let folder = self.path()?;
        Ok(Verified { kernel: backend::verify(&folder)?, folder })
    }

    /// The model, if the folder holds it. It loads when first needed. A damaged one is an error, so that
    /// the lexical embedder never silently takes its place.
    pub fn open(&self) -> Result<Option<Box<dyn Embedder>>> {
        self.path().map_or(Ok(None), |folder| backend::open(&folder))
    }
}

#[cfg(feature = "onnx")]
mod backend {
    use std::path::{Path, PathBuf};

    use habitude_core::embed::Embedder;
    use habitude_onnx::MiniLm;

    use super::Download;
    use crate::{Error, ErrorKind, Result};

    pub fn folder() -> Result<PathBuf> {
        habitude_onnx::default_model_dir()
            .ok_or_else(|| Error::other("there is no home folder; set HABITUDE_MODEL_DIR"))
    }

    pub fn fetch(folder: &Path, progress: &mut dyn FnMut(Download)) -> Result<()> {
        let mut pass_on = |so_far: habitude_onnx::FetchProgress| {
            progress(Download { file: so_far.file, received: so_far.received, total: so_far.total });
        };
        habitude_onnx::fetch(folder, &mut pass_on).map_err(Error::other)
    }

    pub fn verify(folder: &Path) -> Result<&'static str> {
        let Some(model) = MiniLm::open(folder).map_err(Error::other)? else {
            return Err(Error::new(ErrorKind::NotFound, format!("there is no model in {}", folder.display())));
        };
        model.verify().map_err(Error::other)?;
        Ok(model.kernel())
    }

    pub fn open(folder: &Path) -> Result<Option<Box<dyn Embedder>>> {
        Ok(MiniLm::open(folder).map_err(Error::other)?.map(|model| Box::new(model) as Box<dyn Embedder>))
    }
}

#[cfg(not(feature = "onnx"))]
mod backend {
    use std::path::{Path, PathBuf};

    use habitude_core::embed::Embedder;

    use super::Download;
    use crate::{Error, Result};

    const LEFT_OUT: &str = "this build has no sentence model; build habitude with its default features";

    pub fn folder() -> Result<PathBuf> {
        Err(Error::other(LEFT_OUT))
    }

    pub fn fetch(_folder: &Path, _progress: &mut dyn FnMut(Download)) -> Result<()> {
        Err(Error::other(LEFT_OUT))
    }

    pub fn verify(_folder: &Path) -> Result<&'static str> {
        Err(Error::other(LEFT_OUT))
    }

    pub fn open(_folder: &Path) -> Result<Option<Box<dyn Embedder>>> {
        Ok(None)
    }
}

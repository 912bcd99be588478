//! What can go wrong with the model's files.

use std::{
    io,
    path::{Path, PathBuf},
};

use habitude_core::embed::EmbedError;

const REMEDY: &str = "run `habitude model fetch`, or copy the model's folder again";

/// The model can't be opened, loaded or fetched. Every message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The folder holds only part of the model.
    #[error("the model file {} is missing; {REMEDY}", path.display())]
    #[non_exhaustive]
    Missing {
        /// Where the file should be.
        path: PathBuf,
    },
    /// A file isn't the pinned one.
    #[error("the model file {} is damaged ({cause}); {REMEDY}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// How it differs.
        cause: String,
    },
    /// The disk refused a read or a write.
    #[error("can't use {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The files are sound, but running the model failed, as for lack of memory.
    #[error("can't run the model {}: {cause}", path.display())]
    #[non_exhaustive]
    Run {
        /// The model's file.
        path: PathBuf,
        /// What failed.
        cause: String,
    },
    /// A download failed or brought the wrong bytes.
    #[error(
        "can't download {url}: {cause}; check the connection and try again, or copy the model's folder from another machine"
    )]
    #[non_exhaustive]
    Download {
        /// The file's address.
        url: String,
        /// What failed.
        cause: String,
    },
}

impl ModelError {
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.into(), cause }
    }
}

impl From<ModelError> for EmbedError {
    fn from(error: ModelError) -> Self {
        Self::new(error.to_string())
    }
}

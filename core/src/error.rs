//! What can go wrong.

use alloc::string::String;

use crate::{embed::EmbedError, store::StoreError};

/// An engine call failed. Every message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The embedder failed.
    #[error(transparent)]
    Embedder(#[from] EmbedError),
    /// An event or an argument can't be taken as it is.
    #[error("{0}")]
    Invalid(String),
    /// No pattern, proposal or skill goes by the given name.
    #[error("{0}")]
    NotFound(String),
    /// The call would overwrite or contradict something that is stored.
    #[error("{0}")]
    Conflict(String),
}

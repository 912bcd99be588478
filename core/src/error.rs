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
    /// A skill would run by itself with a risk that the user hasn't accepted.
    #[error("{0}")]
    Risky(String),
}

impl Error {
    /// What sort of failure it is, for a caller that must act on it.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Store(error) => error.kind(),
            Self::Embedder(_) => ErrorKind::Other,
            Self::Invalid(_) => ErrorKind::BadInput,
            Self::NotFound(_) => ErrorKind::NotFound,
            Self::Conflict(_) => ErrorKind::Conflict,
            Self::Risky(_) => ErrorKind::NeedsConsent,
        }
    }
}

/// The sort of a failure. Messages may be reworded in any release, so act on this instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no room to write. The same call may work once there is.
    FullDisk,
    /// Stored data is not as it was written.
    Damaged,
    /// A later release wrote the data, which was left untouched.
    NewerFormat,
    /// What was named doesn't exist.
    NotFound,
    /// An event or an argument can't be taken as it is.
    BadInput,
    /// The call would overwrite or contradict something that is stored.
    Conflict,
    /// The user must first accept a skill's risk.
    NeedsConsent,
    /// Anything else, such as a denied permission or an embedder that failed.
    Other,
}

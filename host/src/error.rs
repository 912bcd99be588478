//! What can go wrong.

use std::{fmt::Display, io};

use habitude_core::{ErrorKind, store::StoreError};
use serde::{Serialize, Serializer};

use crate::ImportReport;

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A call failed. The message is for people and may change; programs go by [`Error::kind`].
///
/// It serializes as its message.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    imported: Option<Box<ImportReport>>,
}

impl Error {
    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The kind as JSON gives it, such as `full_disk`.
    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            ErrorKind::FullDisk => "full_disk",
            ErrorKind::Damaged => "damaged",
            ErrorKind::NewerFormat => "newer_format",
            ErrorKind::NotFound => "not_found",
            ErrorKind::BadInput => "bad_input",
            ErrorKind::Conflict => "conflict",
            ErrorKind::NeedsConsent => "needs_consent",
            _ => "other",
        }
    }

    /// What an import had done before this ended it.
    pub fn imported(&self) -> Option<&ImportReport> {
        self.imported.as_deref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        // The alternate form gives a reader's error with all its causes.
        Self { kind, message: format!("{message:#}"), imported: None }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn other(message: impl Display) -> Self {
        Self::new(ErrorKind::Other, message)
    }

    pub(crate) fn io(cause: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let is_full = matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge);
        Self::new(if is_full { ErrorKind::FullDisk } else { ErrorKind::Other }, cause)
    }

    /// Puts `lead` before the message.
    pub(crate) fn context(self, lead: impl Display) -> Self {
        Self { message: format!("{lead}: {}", self.message), ..self }
    }

    pub(crate) fn after(self, imported: ImportReport) -> Self {
        Self { imported: Some(Box::new(imported)), ..self }
    }
}

impl From<habitude_core::Error> for Error {
    fn from(error: habitude_core::Error) -> Self {
        Self::new(error.kind(), error)
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        habitude_core::Error::from(error).into()
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.message)
    }
}

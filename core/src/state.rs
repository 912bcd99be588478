//! Saving and restoring miner state one value at a time, so that no copy of a table is needed.

use serde::{Serialize, de::DeserializeOwned};

/// State could not be written, or what was read doesn't fit. Replaying the events rebuilds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the saved state is damaged or does not fit these tables")]
pub struct StateError;

/// Where state is saved.
pub(crate) trait StateWriter {
    fn put<T: Serialize>(&mut self, value: &T) -> Result<(), StateError>;
}

/// Where state is restored from, in the order it was put.
pub(crate) trait StateReader {
    fn take<T: DeserializeOwned>(&mut self) -> Result<T, StateError>;
}

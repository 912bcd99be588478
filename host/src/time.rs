//! Times as text.

pub use crate::when::format;

//! Checkpoints and vectors. They lie outside the store, so damage to them is never damage to it.

pub(crate) mod checkpoints;
mod vectors;

use std::fs::File;
use std::path::Path;

pub(crate) use self::vectors::Vectors;
use crate::frames::FrameReader;

/// Whether a file in the cache is undamaged.
pub(crate) fn is_sound(path: &Path) -> bool {
    vectors::is_sound(path).unwrap_or_else(|| File::open(path).is_ok_and(|file| FrameReader::new(file).is_sound()))
}

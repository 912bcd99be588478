//! Ids for records that have nothing but their text to go by.

use sha2::{Digest, Sha256};

/// Twelve hex digits that stand for an agent's `text` in an id.
pub fn fingerprint(text: &str) -> String {
    Sha256::digest(text.trim().as_bytes())[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The fingerprint of a person's text: of its opening letters and the lengths of its words.
///
/// Ids are made before secrets are redacted. With a hash of all of "my PIN is 4821" beside the
/// redacted text, ten thousand guesses would give the PIN back.
pub(super) fn outline(text: &str) -> String {
    let opening: String = text.trim().chars().take_while(|c| c.is_alphabetic()).take(12).collect();
    let lengths: Vec<usize> = text.split_whitespace().map(str::len).collect();
    fingerprint(&format!("{opening}{lengths:?}"))
}

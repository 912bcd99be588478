//! A short list of recent troubles that nobody was there to be told of.

use std::fs;
use std::path::Path;

use habitude_core::text::one_line;

use crate::disk;
use crate::fault::{At, Result};
use crate::layout::PROBLEMS;

const MAX_PROBLEMS: usize = 20;
const MAX_PROBLEM_BYTES: usize = 500;

pub(crate) fn conflict(id: &str) -> String {
    format!("the id `{id}` came again with another description; the later event was kept without an id")
}

/// Writes only if the list changes, so a problem that repeats doesn't wear the card.
/// `root` must be locked. Of two notes at the same moment, one may be lost.
pub(crate) fn note(root: &Path, texts: impl IntoIterator<Item = String>) -> Result<()> {
    let before = noted(root)?;
    let after = with(before.clone(), texts);
    if after == before {
        return Ok(());
    }
    disk::write_durably(root, &root.join(PROBLEMS), (after.join("\n") + "\n").as_bytes())
}

pub(crate) fn noted(root: &Path) -> Result<Vec<String>> {
    let path = root.join(PROBLEMS);
    let bytes = fs::read(&path).if_present(&path)?.unwrap_or_default();
    Ok(with(Vec::new(), String::from_utf8_lossy(&bytes).lines().map(str::to_owned)))
}

pub(crate) fn with(mut problems: Vec<String>, texts: impl IntoIterator<Item = String>) -> Vec<String> {
    for text in texts {
        let line = one_line(&text);
        let line = line[..line.floor_char_boundary(MAX_PROBLEM_BYTES)].trim_end();
        if !line.is_empty() && !problems.iter().any(|known| known == line) {
            problems.push(line.to_owned());
        }
        if problems.len() > MAX_PROBLEMS {
            problems.remove(0);
        }
    }
    problems
}

//! A short list of recent troubles that nobody was there to be told of.

use std::fs;
use std::path::Path;

use habitude_core::store::StoreError;
use habitude_core::text::one_line;

use crate::fault::{At, Result};
use crate::layout::{self, PROBLEMS};
use crate::{DataDir, disk};

const MAX_PROBLEMS: usize = 20;
const MAX_PROBLEM_BYTES: usize = 500;

impl DataDir {
    /// Keeps `text` among the last 20 problems, once. It must hold no secret. This never fails:
    /// where a problem can't be noted, neither can that one.
    pub fn note_problem(&mut self, text: &str) {
        let _ = layout::establish(&self.root).and_then(|()| {
            let _lock = self.lock_shared()?;
            note(&self.root, [text.to_owned()])
        });
    }

    /// The noted problems, oldest first, each on one printable line.
    pub fn problems(&mut self) -> Result<Vec<String>, StoreError> {
        // A store that can't be read has its own error, and its problems are wanted all the more.
        let waiting = self.attempt(|this| this.read(|_, backlog| Ok(backlog.conflicts.clone()))).unwrap_or_default();
        self.attempt(|this| Ok(with(noted(&this.root)?, waiting.iter().map(|id| conflict(id)))))
    }

    /// Empties the list of noted problems.
    pub fn clear_problems(&mut self) -> Result<(), StoreError> {
        self.drain()?;
        self.attempt(|this| disk::remove(&this.root.join(PROBLEMS)))
    }
}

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

fn noted(root: &Path) -> Result<Vec<String>> {
    let path = root.join(PROBLEMS);
    let bytes = fs::read(&path).if_present(&path)?.unwrap_or_default();
    Ok(with(Vec::new(), String::from_utf8_lossy(&bytes).lines().map(str::to_owned)))
}

fn with(mut problems: Vec<String>, texts: impl IntoIterator<Item = String>) -> Vec<String> {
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

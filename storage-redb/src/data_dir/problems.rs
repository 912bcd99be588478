//! Noting and listing problems.

use habitude_core::store::StoreError;

use super::DataDir;
use crate::disk;
use crate::format;
use crate::layout::PROBLEMS;
use crate::problems::{conflict, note, noted, with};

impl DataDir {
    /// Keeps `text` among the last 20 problems, once. It must hold no secret. This never fails:
    /// where a problem can't be noted, neither can that one.
    pub fn note_problem(&mut self, text: &str) {
        let _ = format::establish(&self.root).and_then(|()| {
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

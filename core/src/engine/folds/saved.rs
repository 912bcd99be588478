//! A fold's checkpoints: what each says of itself, and saving and loading them.

use alloc::{string::String, vec::Vec};
use core::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    checkpoint::{CheckpointReader, CheckpointWriter},
    ladder,
    replay::Fold,
};
use crate::{
    Error, EventKey, Timestamp,
    state::{StateReader, StateWriter},
    store::{LogCount, Store},
};

/// Which events a fold holds, and what else it depends on.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Progress {
    pub recipe: u64,
    pub last: Option<EventKey>,
    pub count: LogCount,
    /// For a fold that is far behind, a later key and the count through it. While that count stands
    /// so does `count`, and it is quicker to check: counting takes as long as the events after a key.
    pub watermark: Option<(EventKey, LogCount)>,
}

impl Progress {
    /// Whether these are still exactly the log's first events, none of them after `now`.
    pub fn holds(&mut self, store: &mut impl Store, now: Timestamp) -> Result<bool, Error> {
        let Some(last) = self.last.filter(|last| last.instant <= now) else { return Ok(false) };
        if let Some((key, count)) = self.watermark
            && last <= key
            && store.count_through(Some(key))? == count
        {
            return Ok(true);
        }
        self.watermark = None;
        Ok(store.count_through(Some(last))? == self.count)
    }
}

/// What a checkpoint begins with.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Label {
    pub progress: Progress,
    /// The state's [`Fold::assumption`].
    pub assumption: u64,
}

/// The checkpoints of `fold` made by `recipe` in the log that counts `all`, but those beyond `now`; the furthest first.
pub(super) fn labels(
    store: &mut impl Store,
    fold: &str,
    recipe: u64,
    all: LogCount,
    now: Timestamp,
) -> Result<Vec<(String, Label)>, Error> {
    let mut labels = Vec::new();
    for name in ladder::names(fold, all.events) {
        let mut label = None;
        store.load_checkpoint(&name, &mut |source| label = CheckpointReader::new(source).take::<Label>().ok())?;
        let is_ours = |Label { progress, .. }: &Label| {
            (progress.recipe, progress.count.epoch) == (recipe, all.epoch)
                && progress.last.is_some_and(|last| last.instant <= now)
        };
        labels.extend(label.filter(is_ours).map(|label| (name, label)));
    }
    labels.sort_by_key(|(_, label)| Reverse(label.progress.last));
    Ok(labels)
}

/// The state in the checkpoint `name`, if it is whole and still has this `label`.
pub(super) fn load<F: Fold>(
    store: &mut impl Store,
    name: &str,
    label: Label,
    blank: impl Fn() -> F,
) -> Result<Option<F>, Error> {
    let mut loaded = None;
    store.load_checkpoint(name, &mut |source| {
        let mut reader = CheckpointReader::new(source);
        loaded = reader.take::<Label>().ok().filter(|found| *found == label).and_then(|_| {
            let mut state = blank();
            state.restore(&mut reader).ok().map(|()| state)
        });
    })?;
    Ok(loaded)
}

pub(super) fn save(store: &mut impl Store, name: &str, label: Label, state: &impl Fold) {
    // A full or read-only disk must not stop a query, and a checkpoint cut short reads as absent.
    let _ = store.save_checkpoint(name, label.progress.count.epoch, &mut |sink| {
        let mut writer = CheckpointWriter::new(sink);
        // The label is a piece of its own, since it is often read alone.
        if writer.put(&label).map(|()| writer.flush()).and_then(|()| state.save(&mut writer)).is_ok() {
            writer.flush();
        }
    });
}

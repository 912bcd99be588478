//! Keeps a fold of the log up to date, from memory, from a checkpoint or from the start.

use core::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::checkpoint::{CheckpointReader, CheckpointWriter};
use crate::{
    Error, Event, EventKey, Timestamp,
    state::{StateError, StateReader, StateWriter},
    store::{LogCount, Store},
    text,
};

/// Raise it whenever a fold's layout or meaning changes; older checkpoints are then replayed.
const CHECKPOINT_REVISION: u8 = 10;
/// How many events a query may have to fold before a new checkpoint pays for its writes.
const CHECKPOINT_EVENTS: u64 = 2048;
/// Checkpoints stay this far behind the present, so that a slightly late event forces no replay.
const CHECKPOINT_LAG_MINUTES: i64 = 10;
/// Events per read, which bounds both memory and the length of a transaction.
const PAGE_EVENTS: usize = 128;

/// State that is computed from the log alone.
pub(in crate::engine) trait Fold {
    const CHECKPOINT: &'static str;

    fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError>;

    fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError>;
}

/// When to write a checkpoint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) enum Saving {
    WhenDue,
    Now,
}

/// Which events a fold holds, and what else it depends on.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Progress {
    recipe: u64,
    last: Option<EventKey>,
    count: LogCount,
    /// For a fold that is held up, a later key and the count through it. While that count stands
    /// so does `count`, and it is quicker to check: counting takes as long as the events after a key.
    watermark: Option<(EventKey, LogCount)>,
}

impl Progress {
    /// Whether these are still exactly the log's first events, none of them after `now`.
    fn holds(&mut self, store: &mut impl Store, now: Timestamp) -> Result<bool, Error> {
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

/// A fold, and how far it has come.
pub(in crate::engine) struct Replay<F> {
    pub state: F,
    progress: Progress,
    unsaved: u64,
}

impl<F: Fold> Replay<F> {
    /// The furthest state that is still right: `kept`, else the checkpoint, else `blank`.
    /// `recipe` is all that the fold depends on besides the log.
    pub fn resume(
        kept: Option<Self>,
        store: &mut impl Store,
        now: Timestamp,
        recipe: impl FnOnce() -> alloc::string::String,
        blank: impl Fn() -> F,
    ) -> Result<Self, Error> {
        store.hold();
        if let Some(mut kept) = kept
            && kept.progress.holds(store, now)?
        {
            return Ok(kept);
        }
        let recipe = text::hash(recipe().bytes().chain(env!("CARGO_PKG_VERSION").bytes()).chain([CHECKPOINT_REVISION]));
        let mut loaded = None;
        store.load_checkpoint(F::CHECKPOINT, &mut |source| {
            let mut reader = CheckpointReader::new(source);
            loaded = reader.take::<Progress>().ok().filter(|progress| progress.recipe == recipe).and_then(|progress| {
                let mut state = blank();
                state.restore(&mut reader).ok().map(|()| Self { state, progress, unsaved: 0 })
            });
        })?;
        if let Some(mut loaded) = loaded
            && loaded.progress.holds(store, now)?
        {
            return Ok(loaded);
        }
        let count = LogCount { events: 0, ..store.count_through(None)? };
        Ok(Self { state: blank(), progress: Progress { recipe, last: None, count, watermark: None }, unsaved: 0 })
    }

    /// Starts again from `blank`, before the first event.
    pub fn restart(&mut self, blank: F) {
        let count = LogCount { events: 0, ..self.progress.count };
        *self = Self {
            state: blank,
            progress: Progress { last: None, count, watermark: None, ..self.progress },
            unsaved: 0,
        };
    }

    /// The log's epoch when these events were read.
    pub fn epoch(&self) -> u64 {
        self.progress.count.epoch
    }

    /// The last event that the state holds.
    pub fn last(&self) -> Option<EventKey> {
        self.progress.last
    }

    /// How many events the state holds.
    pub fn events(&self) -> u64 {
        self.progress.count.events
    }

    /// Folds in the events up to `now`; later ones wait. `observe` may break to leave an event and
    /// all after it for another call.
    pub fn advance<S: Store>(
        &mut self,
        store: &mut S,
        now: Timestamp,
        saving: Saving,
        mut observe: impl FnMut(&mut F, &mut S, EventKey, &Event) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let settled = now.plus_minutes(-CHECKPOINT_LAG_MINUTES);
        if self.progress.last.is_none_or(|last| last.instant <= settled) {
            let is_held_up = self.fold_until(store, settled, &mut observe)?.is_break();
            self.save_after(store, if saving == Saving::Now { 1 } else { CHECKPOINT_EVENTS });
            if is_held_up {
                return self.move_watermark(store, settled);
            }
        }
        let _ = self.fold_until(store, now, &mut observe)?;
        // A burst that is all recent would otherwise be folded again by every query.
        self.save_after(store, 4 * CHECKPOINT_EVENTS);
        Ok(())
    }

    /// Moves the watermark to `settled` if many events have passed it, as they do when only hooks run.
    fn move_watermark(&mut self, store: &mut impl Store, settled: Timestamp) -> Result<(), Error> {
        let key = EventKey { instant: settled, position: u64::MAX };
        let count = store.count_through(Some(key))?;
        let passed = self.progress.watermark.map_or(self.progress.count, |(_, count)| count).events;
        // Checked after counting, so that an event which arrives between the two can't hide.
        if count.events >= passed + CHECKPOINT_EVENTS && self.progress.holds(store, settled)? {
            self.progress.watermark = Some((key, count));
            self.save_after(store, 0);
        }
        Ok(())
    }

    fn fold_until<S: Store>(
        &mut self,
        store: &mut S,
        until: Timestamp,
        observe: &mut impl FnMut(&mut F, &mut S, EventKey, &Event) -> Result<ControlFlow<()>, Error>,
    ) -> Result<ControlFlow<()>, Error> {
        let mut flow = ControlFlow::Continue(());
        visit_log(store, self.progress.last, until, |store, key, event| {
            flow = observe(&mut self.state, store, key, event)?;
            if flow.is_continue() {
                self.progress.last = Some(key);
                self.progress.count.events += 1;
                self.unsaved += 1;
            }
            Ok(flow)
        })?;
        Ok(flow)
    }

    fn save_after(&mut self, store: &mut impl Store, events: u64) {
        if self.unsaved < events {
            return;
        }
        self.unsaved = 0;
        // A full or read-only disk must not stop a query, and a checkpoint cut short reads as absent.
        let _ = store.save_checkpoint(F::CHECKPOINT, self.epoch(), &mut |sink| {
            let mut writer = CheckpointWriter::new(sink);
            if writer.put(&self.progress).and_then(|()| self.state.save(&mut writer)).is_ok() {
                writer.flush();
            }
        });
    }
}

/// Visits the events after `after` and up to `until` in key order, a page at a time.
pub(in crate::engine) fn visit_log<S: Store>(
    store: &mut S,
    mut after: Option<EventKey>,
    until: Timestamp,
    mut visit: impl FnMut(&mut S, EventKey, &Event) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    loop {
        let page = store.scan(after, until, PAGE_EVENTS)?;
        let Some((last, _)) = page.last() else { return Ok(()) };
        after = Some(*last);
        for (key, event) in &page {
            if visit(store, *key, event)?.is_break() {
                return Ok(());
            }
        }
    }
}

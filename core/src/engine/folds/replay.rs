//! Keeps a fold of the log up to date, from memory, from a checkpoint or from the start.

use alloc::string::String;
use core::ops::ControlFlow;

use super::{
    ladder::{self, STEP},
    saved::{self, Label, Progress},
};
use crate::{
    Error, Event, EventKey, Timestamp,
    state::{StateError, StateReader, StateWriter},
    store::{LogCount, Store},
    text,
};

/// Raise it whenever a fold's layout or meaning changes; older checkpoints are then replayed.
const CHECKPOINT_REVISION: u8 = 10;
/// A checkpoint between two steps stays this far behind the present, so that a slightly late event spares it.
const CHECKPOINT_LAG_MINUTES: i64 = 10;
/// A replay of fewer events is ordinary catching up, which no hurry cuts off.
const LONG_REPLAY: u64 = 2 * STEP;
/// Events per read, which bounds both memory and the length of a transaction.
const PAGE_EVENTS: usize = 128;

/// State that is computed from the log alone.
pub(in crate::engine) trait Fold {
    fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError>;

    fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError>;

    /// A hash of what this state assumes of the whole log, if it does.
    fn assumption(&self) -> u64 {
        0
    }
}

/// When to write a checkpoint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) enum Saving {
    WhenDue,
    Now,
}

/// Says whether a caller's time for long replays is up, given the instant of the event that is next.
pub(in crate::engine) type Hurry = dyn Fn(Timestamp) -> bool + Send + Sync;

/// How far to fold, and how.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Pace<'a> {
    pub now: Timestamp,
    pub saving: Saving,
    pub hurry: Option<&'a Hurry>,
}

/// A fold, and how far it has come.
pub(in crate::engine) struct Replay<F> {
    pub state: F,
    /// What its checkpoints are called.
    name: &'static str,
    progress: Progress,
    unsaved: u64,
    /// A recent key and the count through it, taken before `progress` was last found to hold.
    landmark: (EventKey, LogCount),
    /// A count of events whose checkpoint is not worth writing again.
    spoiled: Option<u64>,
    /// Whether a hurry cut it off. The state may then lack any events, and serves only the call under way.
    is_cut_off: bool,
}

impl<F: Fold> Replay<F> {
    /// The furthest state that is still right: `kept`, else a checkpoint, else `blank`.
    /// `recipe` is all that the fold depends on besides the log.
    pub fn resume(
        kept: Option<Self>,
        name: &'static str,
        store: &mut impl Store,
        now: Timestamp,
        recipe: impl FnOnce() -> String,
        blank: impl Fn() -> F,
    ) -> Result<Self, Error> {
        store.hold();
        if let Some(mut kept) = kept
            && (kept.is_cut_off || kept.progress.holds(store, now)?)
        {
            return Ok(kept);
        }
        let recipe = text::hash(recipe().bytes().chain(env!("CARGO_PKG_VERSION").bytes()).chain([CHECKPOINT_REVISION]));
        Self::load(name, store, now, recipe, None, blank)
    }

    /// Starts again from the furthest checkpoint that assumes what `blank` does, else from `blank`.
    pub fn restart(&mut self, store: &mut impl Store, now: Timestamp, blank: impl Fn() -> F) -> Result<(), Error> {
        self.state = blank();
        self.progress.last = None;
        *self = Self::load(self.name, store, now, self.progress.recipe, Some(self.state.assumption()), blank)?;
        Ok(())
    }

    fn load(
        name: &'static str,
        store: &mut impl Store,
        now: Timestamp,
        recipe: u64,
        assumption: Option<u64>,
        blank: impl Fn() -> F,
    ) -> Result<Self, Error> {
        let (landmark, all) = (settled_count(store, now)?, store.count_through(None)?);
        let start =
            |state, progress, spoiled| Self { state, name, progress, unsaved: 0, landmark, spoiled, is_cut_off: false };
        let mut passed_over = None;
        for (checkpoint, label) in saved::labels(store, name, recipe, all, now)? {
            let mut progress = label.progress;
            if assumption.is_some_and(|wanted| wanted != label.assumption) {
                continue;
            }
            if !progress.holds(store, now)? {
                passed_over = Some(progress.count.events).filter(|events| events.is_multiple_of(STEP)).or(passed_over);
            } else if let Some(state) = saved::load(store, &checkpoint, label, &blank)? {
                // Where events keep coming late, every query would otherwise write the newest checkpoint again.
                let spoiled = passed_over.filter(|_| all.events < progress.count.events + LONG_REPLAY);
                return Ok(start(state, progress, spoiled));
            }
        }
        let progress = Progress { recipe, last: None, count: LogCount { events: 0, ..all }, watermark: None };
        Ok(start(blank(), progress, passed_over.filter(|_| all.events < LONG_REPLAY)))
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

    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// Folds in the events up to now; later ones wait. `observe` may break to leave an event and all after it for
    /// another call. If a hurry cuts it off, its progress is saved and the furthest checkpoint stands in for it.
    pub fn advance<S: Store>(
        &mut self,
        store: &mut S,
        pace: Pace,
        blank: impl Fn() -> F,
        mut observe: impl FnMut(&mut F, &mut S, EventKey, &Event) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        if self.is_cut_off {
            return Ok(());
        }
        let Pace { now, saving, .. } = pace;
        let (settled, hurry) =
            (now.plus_minutes(-CHECKPOINT_LAG_MINUTES), hurry_after(store, self.events(), pace.hurry)?);
        if self.progress.last.is_none_or(|last| last.instant <= settled) {
            let is_held_up = self.fold_until(store, settled, hurry, &mut observe)?.is_break();
            if !self.is_cut_off {
                self.save_after(store, if saving == Saving::Now { 1 } else { STEP });
                if is_held_up {
                    return self.move_watermark(store, now);
                }
            }
        }
        if !self.is_cut_off {
            let _ = self.fold_until(store, now, hurry, &mut observe)?;
        }
        if self.is_cut_off {
            self.progress.watermark = Some(self.landmark);
            self.save_after(store, 1);
            self.stand_in(store, pace, blank, &mut observe)?;
        }
        Ok(())
    }

    /// Takes the state of the furthest checkpoint, which lacks the late events, and adds the events after it.
    fn stand_in<S: Store>(
        &mut self,
        store: &mut S,
        pace: Pace,
        blank: impl Fn() -> F,
        observe: &mut impl FnMut(&mut F, &mut S, EventKey, &Event) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let all = store.count_through(None)?;
        let labels = saved::labels(store, self.name, self.progress.recipe, all, pace.now)?;
        for (checkpoint, label) in labels.into_iter().filter(|(_, label)| label.progress.last > self.progress.last) {
            let Some(state) = saved::load(store, &checkpoint, label, &blank)? else { continue };
            self.state = state;
            let through = store.count_through(label.progress.last)?.events;
            let hurry = hurry_after(store, through, pace.hurry)?;
            return visit_log(store, label.progress.last, pace.now, |store, key, event| match is_up(hurry, key) {
                true => Ok(ControlFlow::Break(())),
                false => observe(&mut self.state, store, key, event),
            });
        }
        Ok(())
    }

    /// Moves the watermark up if many events have passed it, as they do when only hooks run.
    fn move_watermark(&mut self, store: &mut impl Store, now: Timestamp) -> Result<(), Error> {
        let (key, count) = settled_count(store, now)?;
        let passed = self.progress.watermark.map_or(self.progress.count, |(_, count)| count).events;
        // Checked after counting, so that an event which arrives between the two can't hide.
        if count.events >= passed + STEP && self.progress.holds(store, key.instant)? {
            self.progress.watermark = Some((key, count));
            self.save_after(store, 0);
        }
        Ok(())
    }

    fn fold_until<S: Store>(
        &mut self,
        store: &mut S,
        until: Timestamp,
        hurry: Option<&Hurry>,
        observe: &mut impl FnMut(&mut F, &mut S, EventKey, &Event) -> Result<ControlFlow<()>, Error>,
    ) -> Result<ControlFlow<()>, Error> {
        let mut flow = ControlFlow::Continue(());
        if store.count_through(None)? == self.progress.count {
            return Ok(flow);
        }
        visit_log(store, self.progress.last, until, |store, key, event| {
            self.is_cut_off = is_up(hurry, key);
            flow = if self.is_cut_off { ControlFlow::Break(()) } else { observe(&mut self.state, store, key, event)? };
            if flow.is_continue() {
                self.progress.last = Some(key);
                self.progress.count.events += 1;
                self.unsaved += 1;
                self.save_on_ladder(store)?;
            }
            Ok(flow)
        })?;
        Ok(flow)
    }

    fn save_on_ladder(&mut self, store: &mut impl Store) -> Result<(), Error> {
        if self.spoiled == Some(self.events()) {
            self.unsaved = 1;
        } else if self.events().is_multiple_of(STEP)
            && let Some(rung) = ladder::rung(self.events(), store.count_through(None)?.events)
        {
            self.save(store, Some(rung));
        }
        Ok(())
    }

    fn save_after(&mut self, store: &mut impl Store, events: u64) {
        if self.unsaved >= events {
            self.save(store, None);
        }
    }

    fn save(&mut self, store: &mut impl Store, rung: Option<u32>) {
        self.unsaved = 0;
        let label = Label { progress: self.progress, assumption: self.state.assumption() };
        saved::save(store, &ladder::name(self.name, rung), label, &self.state);
    }
}

/// The last key that slightly late events leave alone, and the count through it.
fn settled_count(store: &mut impl Store, now: Timestamp) -> Result<(EventKey, LogCount), Error> {
    let key = EventKey { instant: now.plus_minutes(-CHECKPOINT_LAG_MINUTES), position: u64::MAX };
    Ok((key, store.count_through(Some(key))?))
}

/// `hurry`, if a long replay is left after so many `events`.
pub(super) fn hurry_after<'a>(
    store: &mut impl Store,
    events: u64,
    hurry: Option<&'a Hurry>,
) -> Result<Option<&'a Hurry>, Error> {
    let is_long = hurry.is_some() && store.count_through(None)?.events >= events + LONG_REPLAY;
    Ok(hurry.filter(|_| is_long))
}

pub(super) fn is_up(hurry: Option<&Hurry>, next: EventKey) -> bool {
    hurry.is_some_and(|is_up| is_up(next.instant))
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

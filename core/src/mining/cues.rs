//! When the things that may set a habit off happened, to the second: states, and jobs other than commands.
//!
//! States have a table of their own, so a flood of them evicts no job.

use heapless::Deque;
use serde::{Deserialize, Serialize};

use super::{JobSlot, stamp::Stamp};
use crate::{
    EventKey, Moment,
    state::{StateError, StateReader, StateWriter},
    table::Table,
    text::{hash, hash_caseless},
};

/// A month of something that happens eight times a day.
const TIMES: usize = 256;
const JOB_ROWS: usize = 96;
const STATE_ROWS: usize = 160;
const FINGERPRINTS: usize = 16_384;
/// The same thing again this soon is a bounce.
const BOUNCE_SECONDS: u32 = 60;
/// A row that has been seen on so many days gives way only once it has been idle for [`IDLE_DAYS`].
const SETTLED_DAYS: u8 = 4;
const IDLE_DAYS: u32 = 30;

/// A second on the person's clock, counted from 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Second(pub u32);

impl Second {
    /// `None` for a reading that no working clock gives.
    fn new(time: Moment) -> Option<Self> {
        let seconds = time.local_minutes() * 60 + time.instant.millis().div_euclid(1000).rem_euclid(60);
        // The end of the range is left free, so that an hour can be added.
        u32::try_from(seconds).ok().filter(|seconds| time.is_plausible() && *seconds < u32::MAX - 86_400).map(Self)
    }

    pub fn stamp(self) -> Stamp {
        Stamp(self.0 / 60)
    }
}

/// Something that may set a habit off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cue {
    /// The job's id, or the state's.
    pub id: u64,
    /// `None` for a state.
    pub job: Option<JobSlot>,
    /// Its latest event.
    pub origin: EventKey,
}

impl Cue {
    pub fn is_state(self) -> bool {
        self.job.is_none()
    }

    /// The id of the state that `text` reports. Readings of one sensor, such as `sensor.hall 21.5`, are one state.
    pub fn state_id(text: &str) -> u64 {
        let is_reading = |(name, value): &(&str, &str)| {
            name.contains('.') && value.parse::<f32>().is_ok_and(f32::is_finite) && !matches!(*value, "0" | "1")
        };
        let text = text.trim().rsplit_once(' ').filter(is_reading).map_or(text, |(name, _)| name);
        hash(text.split_whitespace().flat_map(|word| hash_caseless(word).to_le_bytes()))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row {
    pub cue: Cue,
    times: Deque<Second, TIMES>,
    days: u8,
}

impl Row {
    pub fn times(&self) -> impl Iterator<Item = Second> {
        self.times.iter().copied()
    }

    /// From when on all its times are here.
    pub fn known_since(&self) -> Second {
        self.times.front().copied().filter(|_| self.times.is_full()).unwrap_or_default()
    }

    fn add(&mut self, cue: Cue, time: Second) {
        let last = self.times.back().copied();
        self.cue = cue;
        if last.is_some_and(|last| time.0.abs_diff(last.0) < BOUNCE_SECONDS) {
            return;
        }
        self.days = self.days.saturating_add(last.is_none_or(|last| last.stamp().day() != time.stamp().day()).into());
        if self.times.is_full() {
            self.times.pop_front();
        }
        self.times.push_back(time).ok();
    }
}

pub(super) struct Cues<'a> {
    jobs: Table<'a, Row>,
    states: Table<'a, Row>,
    /// What a full table has turned away once, so that one-offs evict nothing.
    turned_away: Table<'a, u16>,
}

impl Cues<'_> {
    /// With no room, and so no triggers.
    pub fn none() -> Self {
        Self { jobs: Table::borrowed(&mut []), states: Table::borrowed(&mut []), turned_away: Table::borrowed(&mut []) }
    }

    pub fn owned() -> Self {
        Self { jobs: Table::owned(JOB_ROWS), states: Table::owned(STATE_ROWS), turned_away: Table::owned(FINGERPRINTS) }
    }

    pub fn has_room(&self) -> bool {
        self.jobs.capacity() > 0
    }

    pub fn observe(&mut self, cue: Cue, time: Moment) {
        let rows = if cue.is_state() { &mut self.states } else { &mut self.jobs };
        let Some(time) = Second::new(time).filter(|_| rows.capacity() > 0) else { return };
        let fresh = || Row { cue, times: Deque::new(), days: 0 };
        let mut place = rows.iter().position(|row| row.cue.id == cue.id);
        if place.is_none() && rows.len() < rows.capacity() {
            place = rows.push(fresh());
        } else if place.is_none() && was_turned_away(&mut self.turned_away, cue.id) {
            let worth = |row: &Row| {
                let last = row.times.back().copied().unwrap_or_default();
                (if time.0.saturating_sub(last.0) > IDLE_DAYS * 86_400 { 0 } else { row.days }, last)
            };
            place = (0..rows.len())
                .min_by_key(|place| worth(&rows[*place]))
                .filter(|place| worth(&rows[*place]).0 < SETTLED_DAYS);
            place.into_iter().for_each(|place| rows[place] = fresh());
        }
        place.into_iter().for_each(|place| rows[place].add(cue, time));
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.jobs.iter().chain(self.states.iter())
    }

    /// The times of the cue `id` from `since` through `until`, to the minute.
    pub fn times(&self, id: u64, since: Moment, until: Moment) -> impl Iterator<Item = Moment> {
        let times = self.rows().filter(move |row| row.cue.id == id).flat_map(Row::times).map(Second::stamp);
        let minutes = since.local_minutes()..=until.local_minutes();
        times.filter(move |time| minutes.contains(&time.0.into())).map(move |time| time.at(until.offset))
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.jobs.save(writer)?;
        self.states.save(writer)?;
        self.turned_away.save(writer)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.jobs.restore(reader)?;
        self.states.restore(reader)?;
        self.turned_away.restore(reader)
    }
}

/// Notes `id`, and says whether it was noted before.
fn was_turned_away(fingerprints: &mut Table<'_, u16>, id: u64) -> bool {
    while fingerprints.push(0).is_some() {}
    let fingerprint = ((id >> 32) as u16).max(1);
    fingerprints
        .get_mut(id as u32 as usize % FINGERPRINTS)
        .is_some_and(|held| core::mem::replace(held, fingerprint) == fingerprint)
}

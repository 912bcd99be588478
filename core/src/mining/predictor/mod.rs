//! The predictor: which act is likely to come next.
//!
//! Each act is remembered with the setting it was done in. Those in a setting like the present one
//! vote, and a model that learns from the person turns the votes into chances.

#[cfg(feature = "alloc")]
mod cues;
#[cfg(feature = "alloc")]
mod guess;
#[cfg(feature = "alloc")]
mod model;
#[cfg(feature = "alloc")]
mod poll;

use serde::{Deserialize, Serialize};

#[cfg(feature = "alloc")]
pub(crate) use self::guess::Guess;
use super::{Act, ActKind, JobSlot, Placement, stamp::Stamp};
use crate::{
    EventKey, MinuteOfDay,
    state::{StateError, StateReader, StateWriter},
    table::Table,
    text::hash,
};

/// How many acts an owned predictor remembers.
#[cfg(feature = "alloc")]
pub(crate) const REMEMBERED_ACTS: usize = 2048;

/// What came just before in a session, latest first. All are short hashes, and 0 is nothing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lead {
    items: [u32; 2],
    jobs: [u32; 3],
    /// The last argument that any command was given.
    argument: u16,
    project: u16,
}

impl Lead {
    /// The same lead, going on in `project`.
    pub fn in_project(self, project: Option<&str>) -> Self {
        Self { project: short_hash(project), ..self }
    }

    /// The start of a new session in the same project.
    #[cfg(feature = "alloc")]
    pub fn afresh(self) -> Self {
        Self { project: self.project, ..Self::default() }
    }
}

/// All that is known before an act.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Setting {
    lead: Lead,
    clock: Option<Clock>,
}

#[cfg(feature = "alloc")]
impl Setting {
    /// 0 if either has no time, or the clock went back.
    fn minutes_since(&self, earlier: &Self) -> f32 {
        self.clock.zip(earlier.clock).map_or(0.0, |(now, then)| now.stamp.0.saturating_sub(then.stamp.0) as f32)
    }
}

/// When an act is done. The minute and weekday are kept because every poll compares them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Clock {
    stamp: Stamp,
    minute: MinuteOfDay,
    /// Monday is 1.
    weekday: u8,
    /// Since the person's last act, in any session.
    pause: Pause,
}

/// A length of time, on a scale where 4 more is twice as long.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
struct Pause(u8);

impl Pause {
    fn of(minutes: u32) -> Self {
        Self((4.0 * libm::log2f(2.0 + minutes as f32)) as u8)
    }

    /// The shortest that ends a session.
    #[cfg(feature = "alloc")]
    fn of_a_break() -> Self {
        Self::of((crate::time::SESSION_GAP_MILLIS / crate::time::MILLIS_PER_MINUTE) as u32)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Memory {
    origin: EventKey,
    /// What a guess has to get right: a request's job, or the whole line of any other act.
    item: u32,
    /// The low bits of its job's id.
    job: u32,
    slot: JobSlot,
    argument: u16,
    setting: Setting,
}

pub(super) struct Predictor<'a> {
    /// The latest acts, as a ring.
    memories: Table<'a, Memory>,
    /// Where the ring begins.
    oldest: u32,
    #[cfg(feature = "alloc")]
    model: model::Model,
}

impl<'a> Predictor<'a> {
    pub fn new(memories: Table<'a, Memory>) -> Self {
        Self {
            memories,
            oldest: 0,
            #[cfg(feature = "alloc")]
            model: model::Model::new(),
        }
    }

    fn latest_first(&self) -> impl Iterator<Item = &Memory> + Clone {
        latest_first(&self.memories, self.oldest)
    }

    fn setting(&self, lead: Lead, stamp: Option<Stamp>) -> Setting {
        let last = self.latest_first().next().and_then(|memory| memory.setting.clock);
        let clock = stamp.map(|stamp| Clock {
            stamp,
            minute: stamp.minute(),
            weekday: stamp.day().weekday().iso(),
            pause: Pause::of(last.map_or(0, |last| stamp.0.saturating_sub(last.stamp.0))),
        });
        Setting { lead, clock }
    }

    /// Notes `act`, of the job with `job_id`, and moves its session's `lead` on.
    pub fn observe(&mut self, act: &Act, placement: Placement, job_id: u64, stamp: Option<Stamp>, lead: &mut Lead) {
        if self.memories.capacity() == 0 {
            return;
        }
        let job = job_id as u32;
        if let Some(absorbed) = placement.absorbed {
            self.rename(absorbed, placement.slot, job);
        }
        let line = act.text.trim();
        let (item, argument) = match act.kind {
            ActKind::Request => (job, 0),
            // One line may stand for several deeds.
            _ => (hash(line.bytes()) as u32 ^ act.bond.map_or(0, |_| job), short_hash(argument_of(line))),
        };
        let setting = self.setting(lead.in_project(act.project), stamp);
        #[cfg(feature = "alloc")]
        if self.model.takes_lesson() {
            self.learn(&setting, item);
        }
        let memory = Memory { origin: act.key, item, job, slot: placement.slot, argument, setting };
        if self.memories.push(memory.clone()).is_none() {
            self.memories[self.oldest as usize] = memory;
            self.oldest = (self.oldest + 1) % self.memories.len() as u32;
        }
        let argument = if argument == 0 { lead.argument } else { argument };
        *lead =
            Lead { items: [item, lead.items[0]], jobs: [job, lead.jobs[0], lead.jobs[1]], argument, ..setting.lead };
    }

    /// Kept out of line, so that a miner with no predictor needs no stack for a poll.
    #[cfg(feature = "alloc")]
    #[inline(never)]
    fn learn(&mut self, setting: &Setting, done: u32) {
        self.model.learn(&poll::Poll::new(latest_first(&self.memories, self.oldest), setting), done);
    }

    /// After a merge, calls the jobs that were in `absorbed` and `slot` by the id `job` that they now share.
    fn rename(&mut self, absorbed: JobSlot, slot: JobSlot, job: u32) {
        let old = [absorbed, slot].map(|slot| Some(self.latest_first().find(|memory| memory.slot == slot)?.job));
        for memory in self.memories.iter_mut() {
            if old.contains(&Some(memory.job)) {
                memory.slot = slot;
            }
            let Lead { items, jobs, .. } = &mut memory.setting.lead;
            let names = [&mut memory.item, &mut memory.job].into_iter().chain(items).chain(jobs);
            names.filter(|name| old.contains(&Some(**name))).for_each(|name| *name = job);
        }
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.memories.save(writer)?;
        #[cfg(feature = "alloc")]
        if !self.memories.is_empty() {
            self.model.save(writer)?;
        }
        writer.put(&self.oldest)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.memories.restore(reader)?;
        #[cfg(feature = "alloc")]
        if !self.memories.is_empty() {
            self.model.restore(reader)?;
        }
        let within = |oldest: &u32| *oldest == 0 || (*oldest as usize) < self.memories.len();
        self.oldest = Some(reader.take()?).filter(within).ok_or(StateError)?;
        Ok(())
    }
}

fn latest_first(ring: &[Memory], oldest: u32) -> impl Iterator<Item = &Memory> + Clone {
    let (newer, older) = ring.split_at(oldest as usize);
    newer.iter().rev().chain(older.iter().rev())
}

/// 0 for nothing, and never for text.
fn short_hash(text: Option<&str>) -> u16 {
    text.map_or(0, |text| (hash(text.bytes()) as u16).max(1))
}

/// What a command works on: its last word without folder or extension, so that `vi src/a.c` and
/// `cc a.c` share it.
fn argument_of(line: &str) -> Option<&str> {
    let (_, last) = line.rsplit_once(' ')?;
    last.rsplit('/').next()?.split('.').next()
}

//! The three miners as one fold over a person's acts.

#[cfg(feature = "alloc")]
use {
    super::{
        ActKind, Cue, Guess, REMEMBERED_ACTS, Step, cues::Cues, offsets::Offsets, schedule::Subject,
        when::ruled_out::RuledOut,
    },
    alloc::vec::Vec,
};

use super::{
    Act, Category, Job, JobSlot, Jobs, Placement,
    categories::{Categories, CategoryRow},
    jobs::JobTables,
    predictor::Predictor,
    schedule::{Diary, Schedules, Timeline},
    sessions::Sessions,
    stamp::Stamp,
    workflow::{MAX_ROWS, Place, Trail, Workflows},
};
use crate::{
    EventKey, Moment, Timestamp,
    embed::EmbedderInfo,
    state::{StateError, StateReader, StateWriter},
    table::Table,
    text::hash_caseless,
    time::MILLIS_PER_MINUTE,
};

/// How many categories borrowed tables hold.
const BORROWED_CATEGORIES: usize = 2;

/// Room for a [`Miner`] of `JOBS` jobs where there is no allocator; it can be a `static`.
pub struct MinerTables<const JOBS: usize> {
    jobs: JobTables<JOBS>,
    job_timelines: [Timeline; JOBS],
    job_trails: [Trail; JOBS],
    categories: [CategoryRow; BORROWED_CATEGORIES],
    category_diaries: [Diary; BORROWED_CATEGORIES],
    category_trails: [Trail; BORROWED_CATEGORIES],
}

impl<const JOBS: usize> MinerTables<JOBS> {
    /// Empty tables. Every byte is zero, so a `static` takes no room in flash.
    pub const fn new() -> Self {
        const { assert!(JOBS <= MAX_ROWS, "a miner holds 4,095 jobs at most") };
        Self {
            jobs: JobTables::new(),
            job_timelines: [const { Timeline::new() }; JOBS],
            job_trails: [Trail::UNUSED; JOBS],
            categories: [CategoryRow::EMPTY; BORROWED_CATEGORIES],
            category_diaries: [const { Diary::new() }; BORROWED_CATEGORIES],
            category_trails: [Trail::UNUSED; BORROWED_CATEGORIES],
        }
    }
}

impl<const JOBS: usize> Default for MinerTables<JOBS> {
    fn default() -> Self {
        Self::new()
    }
}

/// Learns one person's jobs, schedules and workflows from their acts, in bounded time and memory.
pub struct Miner<'a> {
    pub(super) jobs: Jobs<'a>,
    pub(super) categories: Categories<'a>,
    pub(super) schedules: Schedules<'a>,
    pub(super) job_flows: Workflows<'a>,
    pub(super) category_flows: Workflows<'a>,
    predictor: Predictor<'a>,
    sessions: Sessions,
    #[cfg(feature = "alloc")]
    pub(super) cues: Cues<'a>,
    #[cfg(feature = "alloc")]
    pub(super) offsets: Offsets,
    #[cfg(feature = "alloc")]
    pub(super) ruled_out: RuledOut,
    /// Where the sun is seen from. Only findings depend on it.
    #[cfg(feature = "alloc")]
    pub(crate) place: Option<crate::Place>,
}

#[cfg(feature = "alloc")]
impl Miner<'static> {
    /// A miner with room for 2,048 jobs, all reserved now. `threshold` overrides the embedder's
    /// cosine for "the same job".
    pub fn owned(info: EmbedderInfo, threshold: Option<f32>) -> Self {
        const JOBS: usize = 2048;
        const CATEGORIES: usize = 32;
        Self {
            jobs: Jobs::owned(JOBS, info, threshold),
            categories: Categories::new(Table::owned(CATEGORIES)),
            schedules: Schedules::new(Table::owned(JOBS), Table::owned(CATEGORIES)),
            job_flows: Workflows::new(Table::owned(JOBS)),
            category_flows: Workflows::new(Table::owned(CATEGORIES)),
            predictor: Predictor::new(Table::owned(REMEMBERED_ACTS)),
            sessions: Sessions::default(),
            cues: Cues::owned(),
            ruled_out: RuledOut::for_jobs(JOBS),
            offsets: Offsets::default(),
            place: None,
        }
    }

    /// The likeliest `count` acts at `time` in this `session` and `project`, likeliest first.
    pub(crate) fn guesses(
        &self,
        time: Option<Moment>,
        session: Option<&str>,
        project: Option<&str>,
        count: usize,
    ) -> Vec<Guess> {
        let lead = self.sessions.lead_of(session).in_project(project);
        self.predictor.guesses(lead, time.and_then(Stamp::new), count)
    }

    /// Whether the job in `slot` was done from `since` to `until` on the person's clock.
    pub(crate) fn was_done(&self, slot: JobSlot, since: Moment, until: Moment) -> bool {
        let minutes = since.local_minutes()..=until.local_minutes();
        let mut stamps = self.schedules.timeline(slot.index()).into_iter().flat_map(|timeline| timeline.stamps());
        stamps.any(|stamp| minutes.contains(&stamp.0.into()))
    }

    /// Notes that the state in `text` was observed. It can set a habit off, and is never one.
    pub(crate) fn observe_state(&mut self, key: EventKey, text: &str, time: Moment) {
        self.cues.observe(Cue { id: Cue::state_id(text), job: None, origin: key }, time);
    }

    /// When the cue `id` came from `since` through `until`, to the minute.
    pub(crate) fn cue_times(&self, id: u64, since: Moment, until: Moment) -> impl Iterator<Item = Moment> {
        self.cues.times(id, since, until)
    }

    /// The likeliest `count` acts at `now`, if the person goes on where they left off.
    pub(crate) fn guesses_going_on(&self, now: Moment, count: usize) -> Vec<Guess> {
        self.predictor.guesses(self.sessions.latest_lead(now.instant), Stamp::new(now), count)
    }
}

impl<'a> Miner<'a> {
    /// A blank miner in `tables`. `threshold` overrides the embedder's cosine for "the same job".
    pub fn borrowed<const JOBS: usize>(
        tables: &'a mut MinerTables<JOBS>,
        info: EmbedderInfo,
        threshold: Option<f32>,
    ) -> Self {
        Self {
            jobs: Jobs::borrowed(&mut tables.jobs, info, threshold),
            categories: Categories::new(Table::borrowed(&mut tables.categories)),
            schedules: Schedules::new(
                Table::borrowed(&mut tables.job_timelines),
                Table::borrowed(&mut tables.category_diaries),
            ),
            job_flows: Workflows::new(Table::borrowed(&mut tables.job_trails)),
            category_flows: Workflows::new(Table::borrowed(&mut tables.category_trails)),
            predictor: Predictor::new(Table::borrowed(&mut [])),
            sessions: Sessions::default(),
            #[cfg(feature = "alloc")]
            cues: Cues::none(),
            #[cfg(feature = "alloc")]
            ruled_out: RuledOut::default(),
            #[cfg(feature = "alloc")]
            offsets: Offsets::default(),
            #[cfg(feature = "alloc")]
            place: None,
        }
    }

    /// Learns from one act, without allocating, and says which job it was counted for.
    /// Acts are expected in time order; one that isn't does no harm to the others.
    pub fn observe(&mut self, act: &Act) -> Placement {
        let mut placement = self.jobs.observe(act);
        self.follow(placement);

        let given = act.category.map(|name| Category { hash: hash_caseless(name), origin: act.key });
        let category = given.or_else(|| self.jobs.category(placement.slot)).and_then(|category| self.row_for(category));
        let stamp = act.time.and_then(Stamp::new);
        let has_time = act.at_midnight || !act.time.is_some_and(Moment::is_bare_date);
        self.schedules.observe(placement.slot.index(), category, stamp, has_time);

        let instant = stamp.and(act.time).map(|time| time.instant);
        if placement == Placement::existing(placement.slot) && self.jobs.is_due_for_review(placement.slot) {
            placement = self.merge_stand_in(placement.slot, stamp, act.session, instant).unwrap_or(placement);
        }

        // A log with no seconds and no sessions may list the acts of one minute in any order.
        let may_tie = act.session.is_none() && instant.is_some_and(|time| time.millis() % MILLIS_PER_MINUTE == 0);
        let session = self.sessions.enter(act.session, instant);
        // The rows of one date may be in any order, such as that of the alphabet.
        if has_time {
            self.job_flows.observe(placement.slot.index(), stamp, may_tie, &mut session.jobs);
            if let (Some(_), Some(row)) = (given, category) {
                self.category_flows.observe(row, stamp, may_tie, &mut session.categories);
            }
        }
        #[cfg(feature = "alloc")]
        if let Some((time, job)) = act.time.filter(|_| has_time && stamp.is_some()).zip(self.jobs.get(placement.slot)) {
            self.offsets.observe(time);
            // One command after another is a workflow.
            if act.kind != ActKind::Command {
                self.cues.observe(Cue { id: job.id(), job: Some(placement.slot), origin: act.key }, time);
            }
        }
        if let Some(id) = self.jobs.get(placement.slot).map(Job::id) {
            self.predictor.observe(act, placement, id, stamp, &mut session.lead);
        }
        placement
    }

    /// Makes the tables that run parallel to the jobs follow a change to those.
    fn follow(&mut self, placement: Placement) {
        self.schedules.place(placement);
        if placement.fresh {
            self.job_flows.reset(placement.slot.index());
        }
        if let Some(absorbed) = placement.absorbed {
            self.job_flows.merge(absorbed.index(), placement.slot.index());
        }
    }

    /// If the job in `slot` was just done at its usual time or in its usual place in a chain, merges
    /// it with a job that takes turns with it there.
    fn merge_stand_in(
        &mut self,
        slot: JobSlot,
        stamp: Option<Stamp>,
        session: Option<&str>,
        instant: Option<Timestamp>,
    ) -> Option<Placement> {
        let job = slot.index();
        let on_time = stamp.is_some_and(|stamp| self.schedules.is_usual(job, stamp));
        let place = Place::of(&self.job_flows, job, self.sessions.open(session, instant).map(|session| &session.jobs));
        if !on_time && place.is_none() {
            return None;
        }
        let merged = self.jobs.merge_stand_in(slot, |other| {
            let by_time = if on_time { self.schedules.turn_taking(job, other.index()) } else { 0.0 };
            by_time.max(place.as_ref().map_or(0.0, |place| place.turn_taking(other.index())))
        })?;
        self.follow(merged);
        Some(merged)
    }

    fn row_for(&mut self, category: Category) -> Option<usize> {
        let (row, fresh) = self.categories.admit(category)?;
        if fresh {
            self.schedules.reset_category(row);
            self.category_flows.reset(row);
        }
        Some(row)
    }

    /// How many jobs it holds.
    pub fn job_count(&self) -> usize {
        self.jobs.iter().count()
    }

    /// The latest act in the commonest wording of the job in `slot`. The text is the caller's to keep.
    pub fn wording(&self, slot: JobSlot) -> Option<EventKey> {
        Some(self.jobs.get(slot)?.wordings().next()?.origin)
    }

    /// The category that most of the job's acts carry, or else that of a similar job.
    pub fn category(&self, slot: JobSlot) -> Option<Category> {
        self.jobs.category(slot)
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn jobs(&self) -> &Jobs<'a> {
        &self.jobs
    }

    /// In which hours of the week `step` is done, or with `None` anything at all, Monday first.
    /// Each hour that was used adds 32 to its cell, and halves in 30 active days.
    #[cfg(feature = "alloc")]
    pub(crate) fn heat_map(&self, step: Option<Step>) -> [[u16; 24]; 7] {
        let subject = match step {
            Some(Step::Job(slot)) => Some(Subject::Job(slot.index())),
            Some(Step::Category(category)) => self.categories.row_of(category).map(Subject::Category),
            None => Some(Subject::Anything),
        };
        subject.map(|subject| self.schedules.heat_map(subject)).unwrap_or_default()
    }

    pub(crate) fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.jobs.save(writer)?;
        self.categories.save(writer)?;
        self.schedules.save(writer)?;
        self.job_flows.save(writer)?;
        self.category_flows.save(writer)?;
        self.predictor.save(writer)?;
        #[cfg(feature = "alloc")]
        self.cues.save(writer).and_then(|()| writer.put(&self.offsets))?;
        writer.put(&self.sessions)
    }

    /// After an error the miner holds part of the state, and must be replaced.
    pub(crate) fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.jobs.restore(reader)?;
        self.categories.restore(reader)?;
        self.schedules.restore(reader)?;
        self.job_flows.restore(reader)?;
        self.category_flows.restore(reader)?;
        self.predictor.restore(reader)?;
        #[cfg(feature = "alloc")]
        self.cues.restore(reader).and_then(|()| reader.take()).map(|offsets| self.offsets = offsets)?;
        self.sessions = reader.take()?;
        Ok(())
    }
}

//! Groups acts into jobs: the things that a person keeps asking for, however they word them.

mod bond;
mod centroids;
mod command;
mod contrast;
mod idioms;
mod index;
mod job;
mod label;
mod parting;
mod pick;
mod point;
mod requests;
mod retention;
#[cfg(all(test, feature = "alloc"))]
mod tests;
mod thresholds;
mod usage;

use serde::{Deserialize, Serialize};

pub(crate) use self::command::command_form;
pub use self::job::Category;
pub(crate) use self::{
    bond::Bond,
    job::{Basis, Job},
};
use self::{
    centroids::{Centroid, Centroids, WordingInfo, WordingInfos},
    command::{action_form, action_words},
    index::{ENTRIES_PER_JOB, Entry, Index},
    job::{REPEAT_LOYALTY, WORDINGS},
    label::LabelUse,
    pick::Pick,
    point::{Layout, SPELLING_BLOCKS},
    retention::{Ghosts, Retention},
    thresholds::Thresholds,
};
#[cfg(feature = "alloc")]
pub(crate) use self::{
    command::{invocation_form, is_known_program, takes_target},
    contrast::contrasts,
    requests::same_request,
};
use super::{Act, ActKind, periods::Times};
use crate::{
    embed::{
        EmbedderInfo,
        dot::{BLOCK_LEN, Block},
    },
    state::{StateError, StateReader, StateWriter},
    table::Table,
    text::{hash, hash_caseless},
};

const MAX_JOBS: usize = u16::MAX as usize;

/// A job's place in the table. It is reused after an eviction or a merge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobSlot(pub(crate) u16);

impl JobSlot {
    /// The row of this job in a table that runs parallel to the jobs.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where an act was counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The act's job.
    pub slot: JobSlot,
    /// The slot was newly taken: whatever it held is gone.
    pub fresh: bool,
    /// A job that was merged into `slot`; its own slot is now free.
    pub absorbed: Option<JobSlot>,
    /// The job that a fresh one has left, and the times whose past it takes along.
    pub(super) parted: Option<(JobSlot, Times)>,
}

impl Placement {
    fn fresh(slot: JobSlot) -> Self {
        Self { slot, fresh: true, absorbed: None, parted: None }
    }

    pub(super) fn existing(slot: JobSlot) -> Self {
        Self { slot, fresh: false, absorbed: None, parted: None }
    }
}

/// Room for `JOBS` jobs with vectors of 128 dimensions, such as the lexical embedder's.
pub(crate) struct JobTables<const JOBS: usize> {
    jobs: [Job; JOBS],
    centroids: [Centroid; JOBS],
    wording_infos: [WordingInfos; JOBS],
    blocks: [[Block; SPELLING_BLOCKS]; JOBS],
    index: [[Entry; ENTRIES_PER_JOB]; JOBS],
    leases: [u64; JOBS],
    ghosts: [Ghosts; JOBS],
}

impl<const JOBS: usize> JobTables<JOBS> {
    pub const fn new() -> Self {
        const { assert!(JOBS > 0 && JOBS <= MAX_JOBS, "the job table needs 1 to 65,535 rows") };
        Self {
            jobs: [Job::FREE; JOBS],
            centroids: [Centroid::UNUSED; JOBS],
            wording_infos: [const { [WordingInfo::UNUSED; WORDINGS] }; JOBS],
            blocks: [[[0; BLOCK_LEN]; SPELLING_BLOCKS]; JOBS],
            index: [[Entry::VACANT; ENTRIES_PER_JOB]; JOBS],
            leases: [0; JOBS],
            ghosts: [[0; _]; JOBS],
        }
    }
}

/// The job miner: a bounded table of the things that a person does.
pub(crate) struct Jobs<'a> {
    jobs: Table<'a, Job>,
    centroids: Centroids<'a>,
    index: Index<'a>,
    retention: Retention<'a>,
    thresholds: Thresholds,
    /// Whether any command or action came with a category; until then there is none to infer.
    has_labelled_commands: bool,
    labels: LabelUse,
}

impl<'a> Jobs<'a> {
    /// Room for `capacity` jobs. A `threshold` replaces the embedder's own, and doesn't adapt.
    #[cfg(feature = "alloc")]
    pub(crate) fn owned(capacity: usize, info: EmbedderInfo, threshold: Option<f32>) -> Self {
        let (capacity, layout) = (capacity.clamp(1, MAX_JOBS), Layout::of(info));
        let blocks = Table::owned(capacity * layout.blocks());
        Self {
            jobs: Table::owned(capacity),
            centroids: Centroids {
                layout,
                rows: Table::owned(capacity),
                wording_infos: Table::owned(capacity),
                blocks,
            },
            index: Index::new(Table::owned(capacity * ENTRIES_PER_JOB)),
            retention: Retention::new(Table::owned(capacity), Table::owned(capacity)),
            thresholds: Thresholds::new(info, threshold),
            has_labelled_commands: false,
            labels: LabelUse::default(),
        }
    }

    /// An empty miner in `tables`. Only the first 128 dimensions of a vector are used.
    pub(crate) fn borrowed<const JOBS: usize>(
        tables: &'a mut JobTables<JOBS>,
        info: EmbedderInfo,
        threshold: Option<f32>,
    ) -> Self {
        Self {
            jobs: Table::borrowed(&mut tables.jobs),
            centroids: Centroids {
                layout: Layout::narrow(info),
                rows: Table::borrowed(&mut tables.centroids),
                wording_infos: Table::borrowed(&mut tables.wording_infos),
                blocks: Table::borrowed(tables.blocks.as_flattened_mut()),
            },
            index: Index::new(Table::borrowed(tables.index.as_flattened_mut())),
            retention: Retention::new(Table::borrowed(&mut tables.leases), Table::borrowed(&mut tables.ghosts)),
            thresholds: Thresholds::new(info, threshold),
            has_labelled_commands: false,
            labels: LabelUse::default(),
        }
    }

    /// Counts `act` towards its job, which may be a new one.
    pub(crate) fn observe(&mut self, act: &Act) -> Placement {
        let key = key_of(act.kind, act.text);
        // Only an engine gives bonds, so firmware is spared their code.
        if cfg!(feature = "alloc")
            && let Some(placement) = self.observe_by_bond(act, key)
        {
            return placement;
        }
        let known = self.find(act.kind, key);
        if act.kind != ActKind::Request {
            return self.observe_command(known, act, key);
        }
        match known.and_then(|slot| Some((slot, self.jobs[slot.index()].centroid?))) {
            Some((slot, row)) => self.observe_repeat(slot, row.into(), act, key),
            None => self.observe_new_wording(act, key),
        }
    }

    /// The job that `text` now belongs to: the one that counts its wording or its normalised form,
    /// or else the one that it would join.
    #[cfg(feature = "alloc")]
    pub fn classify(&self, kind: ActKind, text: &str, vector: Option<&crate::embed::Vector>) -> Option<JobSlot> {
        self.counting(kind, text)
            .or_else(|| if kind == ActKind::Request { self.nearest_job(text, vector) } else { None })
    }

    /// The job that counts the wording or the normalised form of `text`, which takes no vector to find.
    #[cfg(feature = "alloc")]
    pub fn counting(&self, kind: ActKind, text: &str) -> Option<JobSlot> {
        let key = key_of(kind, text);
        self.only_deed_worded(bond::wording_key(kind, text, key)).or_else(|| self.find(kind, key))
    }

    /// The job in `slot`, if there is one.
    pub fn get(&self, slot: JobSlot) -> Option<&Job> {
        self.jobs.get(slot.index()).filter(|job| job.samples > 0)
    }

    /// Every job, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (JobSlot, &Job)> {
        (0..=u16::MAX).map(JobSlot).zip(self.jobs.iter()).filter(|(_, job)| job.samples > 0)
    }

    /// The category that most of the job's events carry, or else that of a similar job.
    pub fn category(&self, slot: JobSlot) -> Option<Category> {
        self.get(slot)?.category()
    }

    pub(crate) fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        writer.put(&(self.has_labelled_commands, self.labels))?;
        self.jobs.save(writer)?;
        self.centroids.save(writer)?;
        self.retention.save(writer)
    }

    /// After an error the miner is empty.
    pub(crate) fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.index.clear();
        self.read_tables(reader).inspect_err(|_| {
            self.jobs.truncate(0);
            self.centroids.clear();
            self.retention.clear();
            (self.has_labelled_commands, self.labels) = Default::default();
        })?;
        for (slot, job) in (0..=u16::MAX).map(JobSlot).zip(self.jobs.iter()) {
            job.keys().for_each(|key| self.index.insert(key, slot));
        }
        Ok(())
    }

    fn read_tables(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        (self.has_labelled_commands, self.labels) = reader.take()?;
        self.jobs.restore(reader)?;
        self.centroids.restore(reader)?;
        self.retention.restore(reader)?;
        self.is_consistent().then_some(()).ok_or(StateError)
    }

    /// Whether the tables agree on the slots, and each request and its centroid name each other.
    fn is_consistent(&self) -> bool {
        let is_request = |job: &Job| job.samples > 0 && job.kind == ActKind::Request;
        let row_of = |slot| self.get(slot).and_then(|job| job.centroid).map(usize::from);
        self.retention.slots() == self.jobs.len()
            && self.jobs.iter().all(|job| job.centroid.is_some() == is_request(job))
            && self.jobs.iter().filter(|job| is_request(job)).count() == self.centroids.rows.len()
            && self.centroids.rows.iter().enumerate().all(|(row, centroid)| row_of(centroid.slot) == Some(row))
    }

    /// The jobs that the index may know by `key`.
    fn holders(&self, key: u64) -> impl Iterator<Item = (JobSlot, &Job)> {
        self.index.candidates(key).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// The job that has the form `key`, or that holds the wording `key` for its likeness.
    fn find(&self, kind: ActKind, key: u64) -> Option<JobSlot> {
        let holds = |job: &Job| match kind {
            ActKind::Request => job.basis.is_open() && job.place_of(key).is_some(),
            _ => job.bond() == Bond { basis: Basis::Form, key },
        };
        self.holders(key).find(|(_, job)| job.kind == kind && holds(job)).map(|(slot, _)| slot)
    }

    fn observe_command(&mut self, known: Option<JobSlot>, act: &Act, form: u64) -> Placement {
        let line = line_key(act.text);
        let Some(slot) = known else { return self.found_command(act, Bond { basis: Basis::Form, key: form }, line) };
        self.count(slot, act, line);
        self.note_command(Placement::existing(slot), act)
    }

    /// Makes a job of an act that is no request.
    fn found_command(&mut self, act: &Act, bond: Bond, wording: u64) -> Placement {
        let slot = self.create(act, bond, wording);
        let program = command_form(act.text).next().and_then(|name| name.split(['.', '_']).next());
        self.jobs[slot.index()].program = hash_caseless(program.unwrap_or(act.text)) as u32;
        self.note_command(Placement::fresh(slot), act)
    }

    /// Spreads the category of a job that is no request, now that `act` was counted for it.
    fn note_command(&mut self, placement: Placement, act: &Act) -> Placement {
        self.has_labelled_commands |= act.category.is_some();
        if self.has_labelled_commands && self.jobs[placement.slot.index()].samples.is_power_of_two() {
            self.share_category_by_program(placement.slot);
        }
        placement
    }

    /// Commands of one program, and actions on one service, infer a missing category from each other.
    fn share_category_by_program(&mut self, slot: JobSlot) {
        let job = &self.jobs[slot.index()];
        let (kind, program) = (job.kind, job.program);
        let is_related = |other: &Job| other.program == program && other.kind == kind;
        let labelled = || self.jobs.iter().filter(|other| is_related(other)).find_map(Job::given_category);
        if let Some(category) = job.given_category().or_else(labelled) {
            self.jobs.iter_mut().filter(|other| is_related(other)).for_each(|other| other.infer(category, 1.0));
        }
    }

    /// Counts `act`, whose text has `hash`, and returns the place of its wording.
    fn count(&mut self, slot: JobSlot, act: &Act, hash: u64) -> usize {
        let job = &mut self.jobs[slot.index()];
        let place = job.count(act, hash);
        self.retention.renew(slot, job.loyalty);
        place
    }

    /// Makes a job of `act`, whose text has the hash `wording`, evicting another if it must.
    fn create(&mut self, act: &Act, bond: Bond, wording: u64) -> JobSlot {
        let key = if bond.basis == Basis::Likeness { wording } else { bond.key };
        let loyalty = if self.retention.was_evicted(key) { REPEAT_LOYALTY } else { 0 };
        let slot = self.retention.claim();
        if slot.index() == self.jobs.len() {
            self.jobs.push(Job::FREE);
        }
        self.jobs[slot.index()].keys().for_each(|key| self.retention.note_evicted(key));
        self.release(slot);
        // A job can drift away from its first wording, which may then found another; so may another deed.
        let mut id = key_of(act.kind, act.text);
        while self.iter().any(|(_, job)| job.id == id) {
            id = hash(id.wrapping_add(bond.key).to_le_bytes());
        }
        self.jobs[slot.index()] = Job::new(id, act.kind, bond, self.retention.created(), loyalty);
        self.count(slot, act, wording);
        self.jobs[slot.index()].keys().for_each(|key| self.index.insert(key, slot));
        slot
    }

    /// Forgets the job in `slot`.
    fn release(&mut self, slot: JobSlot) {
        let job = core::mem::replace(&mut self.jobs[slot.index()], Job::FREE);
        job.keys().for_each(|key| self.index.remove(key, slot));
        if let Some(moved) = job.centroid.and_then(|row| self.centroids.remove(row.into())) {
            self.jobs[moved.index()].centroid = job.centroid;
        }
        self.retention.free(slot);
    }

    /// Runs `change`, which alters the wordings of the job in `slot`, and keeps the index true.
    fn reindexing<T>(&mut self, slot: JobSlot, change: impl FnOnce(&mut Self) -> T) -> T {
        self.jobs[slot.index()].keys().for_each(|key| self.index.remove(key, slot));
        let result = change(self);
        self.jobs[slot.index()].keys().for_each(|key| self.index.insert(key, slot));
        result
    }
}

/// The hash by which the index finds the job of `text`.
pub(crate) fn key_of(kind: ActKind, text: &str) -> u64 {
    let form = match kind {
        ActKind::Request => None,
        ActKind::Command => hash_words(command_form(text)),
        ActKind::Integration => {
            let pick = Pick::of(action_words(text)).sure();
            hash_words(action_form(text)).map(|form| form ^ u64::from(pick.unwrap_or_default()))
        }
    };
    hash(form.unwrap_or_else(|| wording_hash(text)).to_le_bytes().into_iter().chain([kind as u8]))
}

/// The hash of a command or an action as it was written.
pub(crate) fn line_key(text: &str) -> u64 {
    hash(text.trim().bytes())
}

/// A hash of a request that ignores case, spacing and the punctuation that ends a word.
fn wording_hash(text: &str) -> u64 {
    hash_words(text.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '!', '?']))).unwrap_or_default()
}

/// A caseless hash of `words` in their order, if there are any.
fn hash_words<'t>(words: impl Iterator<Item = &'t str>) -> Option<u64> {
    words.map(hash_caseless).reduce(|sum, word| hash(sum.to_le_bytes()) ^ word)
}

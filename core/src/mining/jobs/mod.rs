//! Groups acts into jobs: the things that a person keeps asking for, however they word them.

use serde::{Deserialize, Serialize};

use super::{Act, ActKind};
use crate::{
    EventKey,
    embed::{EmbedderInfo, Vector, lexical_vector},
    state::{StateError, StateReader, StateWriter},
    table::Table,
    text::{hash, hash_caseless, words},
};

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
pub struct Placement {
    /// The act's job.
    pub slot: JobSlot,
    /// The slot was newly taken: whatever it held is gone.
    pub fresh: bool,
    /// A job that was merged into `slot`; its own slot is now free.
    pub absorbed: Option<JobSlot>,
}

/// One way in which a job was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    /// Its latest event.
    pub origin: EventKey,
    /// How often it was used.
    pub count: u32,
}

/// What sort of job this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Category {
    /// The caseless hash of its name.
    pub hash: u64,
    /// An event that carries the name.
    pub origin: EventKey,
}

/// A group of acts that mean the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    id: u64,
    kind: ActKind,
    wording: Wording,
    category: Option<Category>,
    vector: Option<Vector>,
}

impl Job {
    const EMPTY: Self = Self {
        id: 0,
        kind: ActKind::Request,
        wording: Wording { origin: EventKey { instant: EventKey::UNDATED, position: 0 }, count: 0 },
        category: None,
        vector: None,
    };

    /// A hash of its first wording.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// What sort of acts it groups.
    pub fn kind(&self) -> ActKind {
        self.kind
    }

    /// How many acts it has counted.
    pub fn samples(&self) -> u32 {
        self.wording.count
    }

    /// How alike its acts are, from 0 to 1.
    pub fn cohesion(&self) -> f32 {
        1.0
    }

    /// Its commonest wordings, commonest first.
    pub fn wordings(&self) -> impl Iterator<Item = Wording> + '_ {
        core::iter::once(self.wording)
    }
}

/// Room for `JOBS` jobs with the lexical embedder's vectors.
pub struct JobTables<const JOBS: usize> {
    jobs: [Job; JOBS],
}

impl<const JOBS: usize> JobTables<JOBS> {
    /// Empty tables.
    pub const fn new() -> Self {
        Self { jobs: [Job::EMPTY; JOBS] }
    }
}

/// The job miner.
pub struct Jobs<'a> {
    jobs: Table<'a, Job>,
    threshold: f32,
}

impl<'a> Jobs<'a> {
    #[cfg(feature = "alloc")]
    pub(crate) fn owned(capacity: usize, info: EmbedderInfo, threshold: Option<f32>) -> Self {
        Self { jobs: Table::owned(capacity), threshold: threshold.unwrap_or(info.similarity_threshold) }
    }

    pub(crate) fn borrowed<const JOBS: usize>(
        tables: &'a mut JobTables<JOBS>,
        info: EmbedderInfo,
        threshold: Option<f32>,
    ) -> Self {
        Self { jobs: Table::borrowed(&mut tables.jobs), threshold: threshold.unwrap_or(info.similarity_threshold) }
    }

    pub(crate) fn observe(&mut self, act: &Act) -> Placement {
        let category = act.category.map(|name| Category { hash: hash_caseless(name), origin: act.key });
        if let Some(slot) = self.classify(act.kind, act.text, act.vector) {
            let job = &mut self.jobs[slot.index()];
            job.wording = Wording { origin: act.key, count: job.wording.count + 1 };
            job.category = category.or(job.category);
            return Placement { slot, fresh: false, absorbed: None };
        }
        let vector = (act.kind == ActKind::Request).then(|| act.vector.cloned().unwrap_or(lexical_vector(act.text)));
        let wording = Wording { origin: act.key, count: 1 };
        let job = Job { id: identity(act.kind, act.text), kind: act.kind, wording, category, vector };
        let index = self.jobs.push(job.clone()).unwrap_or_else(|| {
            let weakest = (0..self.jobs.len()).min_by_key(|&i| (self.jobs[i].samples(), self.jobs[i].wording.origin));
            self.jobs[weakest.unwrap_or(0)] = job;
            weakest.unwrap_or(0)
        });
        Placement { slot: JobSlot(index as u16), fresh: true, absorbed: None }
    }

    /// The job that `text` now belongs to.
    pub fn classify(&self, kind: ActKind, text: &str, vector: Option<&Vector>) -> Option<JobSlot> {
        let id = identity(kind, text);
        let near = |job: &Job| job.vector.as_ref().zip(vector).is_some_and(|(a, b)| a.cosine(b) >= self.threshold);
        self.iter().find(|(_, job)| job.id == id).or_else(|| self.iter().find(|(_, job)| near(job))).map(|found| found.0)
    }

    /// The job in `slot`, if there is one.
    pub fn get(&self, slot: JobSlot) -> Option<&Job> {
        self.jobs.get(slot.index())
    }

    /// Every job, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (JobSlot, &Job)> {
        (0..).map(JobSlot).zip(self.jobs.iter())
    }

    /// The category of the job in `slot`.
    pub fn category(&self, slot: JobSlot) -> Option<Category> {
        self.get(slot)?.category
    }

    pub(crate) fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.jobs.save(writer)
    }

    pub(crate) fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.jobs.restore(reader)
    }
}

fn identity(kind: ActKind, text: &str) -> u64 {
    match kind {
        ActKind::Request => hash_caseless(text),
        _ => hash(command_form(text).flat_map(|word| word.bytes().chain([0]))),
    }
}

/// Whether two requests would be one job.
pub(crate) fn same_request(info: EmbedderInfo, threshold: Option<f32>, a: (&str, &Vector), b: (&str, &Vector)) -> bool {
    a.1.cosine(b.1) >= threshold.unwrap_or(info.similarity_threshold) && !contrasts(a.0, b.0)
}

/// Whether two wordings ask for opposite or sibling things.
pub(crate) fn contrasts(a: &str, b: &str) -> bool {
    let has = |text, wanted: &str| words(text).any(|word| word.eq_ignore_ascii_case(wanted));
    has(a, "on") && has(b, "off") || has(a, "off") && has(b, "on")
}

/// The words that identify a command.
pub(crate) fn command_form(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('-')).take(2)
}

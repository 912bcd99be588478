//! The centroids of the jobs that are requests, packed for the search. Commands take no room here.

use serde::{Deserialize, Serialize};

use super::{
    JobSlot,
    contrast::Keywords,
    job::WORDINGS,
    point::{Layout, PointRef, Scale},
    usage::Usage,
};
use crate::{
    embed::dot::Block,
    state::{StateError, StateReader, StateWriter},
    table::Table,
};

const SHORTLIST: usize = 6;

// Tuned for grouping F1 on CLINC150, HWU64 and BANKING77.
/// A job counts towards a crowd for this many acts at most.
const CROWD_ACTS: u8 = 16;
/// Imagined unrelated acts, so that a person's first few jobs are no crowd.
const CROWD_PRIOR: f32 = 2.0;

/// What the search needs of a job besides its blocks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Centroid {
    pub slot: JobSlot,
    /// How many acts the mean stands for. It is capped, so the mean follows a changing job.
    pub weight: u8,
    scale: Scale,
}

impl Centroid {
    pub const UNUSED: Self = Self { slot: JobSlot(0), weight: 0, scale: Scale::ZERO };
}

/// What is known of one of a request's counted wordings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct WordingInfo {
    pub keywords: Keywords,
    pub usage: Usage,
    pub standing: Standing,
}

impl WordingInfo {
    pub const UNUSED: Self = Self { keywords: Keywords::EMPTY, usage: Usage::NONE, standing: Standing::Member };
}

/// How firmly a wording belongs to its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Standing {
    Member,
    /// It differs from an earlier wording by a word that matters, and leaves once both have been repeated.
    OnTrial,
    /// It has taken turns with the others, so its words are not held against it.
    Vouched,
    /// It has left another job, to which likeness alone won't bring it back.
    Parted,
}

/// What is known of a job's wordings, in the places of its tallies.
pub(super) type WordingInfos = [WordingInfo; WORDINGS];

/// A job near the point that was searched for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub row: usize,
    pub slot: JobSlot,
    pub similarity: f32,
    /// The mean similarity of the point to the acts of all the other jobs.
    pub crowding: f32,
}

/// The nearest jobs, nearest first.
pub(super) type Shortlist = heapless::Vec<Neighbour, SHORTLIST>;

/// Three tables with a row for each request job, in no order and with no gaps.
pub(super) struct Centroids<'a> {
    pub layout: Layout,
    pub rows: Table<'a, Centroid>,
    pub wording_infos: Table<'a, WordingInfos>,
    pub blocks: Table<'a, Block>,
}

impl Centroids<'_> {
    fn span(&self, row: usize) -> core::ops::Range<usize> {
        row * self.layout.blocks()..(row + 1) * self.layout.blocks()
    }

    pub fn point(&self, row: usize) -> PointRef<'_> {
        PointRef { layout: self.layout, scale: &self.rows[row].scale, blocks: &self.blocks[self.span(row)] }
    }

    /// Adds the row of a new job. There is room for one in every slot.
    pub fn push(&mut self, slot: JobSlot, point: PointRef, weight: u8) -> Option<usize> {
        self.wording_infos.push([WordingInfo::UNUSED; WORDINGS])?;
        point.blocks.iter().try_for_each(|block| self.blocks.push(*block).map(drop))?;
        self.rows.push(Centroid { slot, weight, scale: *point.scale })
    }

    pub fn set(&mut self, row: usize, point: PointRef, weight: u8) {
        let span = self.span(row);
        self.blocks[span].copy_from_slice(point.blocks);
        self.rows[row] = Centroid { weight, scale: *point.scale, ..self.rows[row] };
    }

    /// Removes `row` by moving the last row there, and returns the slot of the job that moved.
    pub fn remove(&mut self, row: usize) -> Option<JobSlot> {
        let last = self.rows.len() - 1;
        let (from, to) = (self.span(last), self.span(row));
        self.blocks.copy_within(from.clone(), to.start);
        self.blocks.truncate(from.start);
        self.wording_infos.swap(row, last);
        self.wording_infos.truncate(last);
        self.rows.swap(row, last);
        self.rows.truncate(last);
        self.rows.get(row).map(|moved| moved.slot)
    }

    /// The jobs nearest to `point`, leaving out the one in row `except`.
    pub fn search(&self, point: PointRef, except: Option<usize>) -> Shortlist {
        // The mean similarity between the members of two groups is that of their directions times
        // the tightness of each.
        let pull = |row: usize, similarity: f32| {
            let weight = f32::from(self.rows[row].weight.min(CROWD_ACTS));
            (weight * similarity * self.rows[row].scale.tightness(), weight)
        };
        let (mut nearest, mut all_pull, mut all_weight) = (Shortlist::new(), 0.0, CROWD_PRIOR);
        for row in (0..self.rows.len()).filter(|&row| Some(row) != except) {
            let similarity = point.similarity(self.point(row));
            let (pull, weight) = pull(row, similarity);
            (all_pull, all_weight) = (all_pull + pull, all_weight + weight);
            if nearest.is_full() && nearest.last().is_some_and(|last| last.similarity < similarity) {
                nearest.pop();
            }
            if nearest.push(Neighbour { row, slot: self.rows[row].slot, similarity, crowding: 0.0 }).is_ok() {
                let rank =
                    nearest.iter().take_while(|other| other.row != row && other.similarity >= similarity).count();
                nearest[rank..].rotate_right(1);
            }
        }
        for neighbour in &mut nearest {
            let (pull, weight) = pull(neighbour.row, neighbour.similarity);
            neighbour.crowding = point.scale.tightness() * (all_pull - pull) / (all_weight - weight);
        }
        nearest
    }

    pub fn clear(&mut self) {
        self.rows.truncate(0);
        self.wording_infos.truncate(0);
        self.blocks.truncate(0);
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        writer.put(&self.layout)?;
        self.rows.save(writer)?;
        self.wording_infos.save(writer)?;
        self.blocks.save(writer)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        let layout: Layout = reader.take()?;
        self.rows.restore(reader)?;
        self.wording_infos.restore(reader)?;
        self.blocks.restore(reader)?;
        let rows = self.rows.len();
        let fits =
            layout == self.layout && self.wording_infos.len() == rows && self.blocks.len() == rows * layout.blocks();
        fits.then_some(()).ok_or(StateError)
    }
}

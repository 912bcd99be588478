//! Giving each category a row in the schedule and workflow miners' tables.

use serde::{Deserialize, Serialize};

use super::Category;
use crate::{
    EventKey, Timestamp,
    state::{StateError, StateReader, StateWriter},
    table::Table,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct CategoryRow {
    category: Category,
    /// Its acts, halved as newcomers keep arriving at a full table.
    uses: u32,
}

impl CategoryRow {
    pub const EMPTY: Self = Self {
        category: Category { hash: 0, origin: EventKey { instant: Timestamp::from_millis(0), position: 0 } },
        uses: 0,
    };
}

pub(super) struct Categories<'a> {
    rows: Table<'a, CategoryRow>,
    evictions: u32,
}

impl<'a> Categories<'a> {
    /// Evictions between halvings, which let a category that is no longer used give way in the end.
    const EVICTIONS_PER_HALVING: u32 = 256;

    pub fn new(rows: Table<'a, CategoryRow>) -> Self {
        Self { rows, evictions: 0 }
    }

    /// Counts an act of `category`. Returns its row, and whether it has just taken that.
    pub fn admit(&mut self, category: Category) -> Option<(usize, bool)> {
        if let Some(row) = self.row_of(category) {
            self.rows[row].uses = self.rows[row].uses.saturating_add(1);
            return Some((row, false));
        }
        let newcomer = CategoryRow { category, uses: 1 };
        if let Some(row) = self.rows.push(newcomer.clone()) {
            return Some((row, true));
        }
        self.evictions = self.evictions.wrapping_add(1);
        if self.evictions.is_multiple_of(Self::EVICTIONS_PER_HALVING) {
            self.rows.iter_mut().for_each(|row| row.uses /= 2);
        }
        let weakest = (0..self.rows.len()).min_by_key(|row| (self.rows[*row].uses, self.rows[*row].category.origin))?;
        self.rows[weakest] = newcomer;
        Some((weakest, true))
    }

    pub fn row_of(&self, category: Category) -> Option<usize> {
        self.iter().position(|known| known.hash == category.hash)
    }

    pub fn get(&self, row: usize) -> Option<Category> {
        Some(self.rows.get(row)?.category)
    }

    /// The categories in row order.
    pub fn iter(&self) -> impl Iterator<Item = Category> + '_ {
        self.rows.iter().map(|row| row.category)
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.rows.save(writer)?;
        writer.put(&self.evictions)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.rows.restore(reader)?;
        self.evictions = reader.take()?;
        Ok(())
    }
}

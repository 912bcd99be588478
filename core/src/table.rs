//! A bounded table over borrowed or owned rows.

use core::ops::{Deref, DerefMut};

use serde::{Serialize, de::DeserializeOwned};

use crate::state::{StateError, StateReader, StateWriter};

/// A slice that grows up to a fixed capacity and never allocates after it is made.
pub(crate) enum Table<'a, T> {
    Borrowed {
        rows: &'a mut [T],
        len: usize,
    },
    /// Reserved up front; the pages of unused rows are never touched, so they cost no memory.
    #[cfg(feature = "alloc")]
    Owned {
        rows: alloc::vec::Vec<T>,
        capacity: usize,
    },
}

impl<'a, T> Table<'a, T> {
    /// An empty table in `rows`, whose contents don't matter.
    pub fn borrowed(rows: &'a mut [T]) -> Self {
        Self::Borrowed { rows, len: 0 }
    }

    #[cfg(feature = "alloc")]
    pub fn owned(capacity: usize) -> Self {
        Self::Owned { rows: alloc::vec::Vec::with_capacity(capacity), capacity }
    }

    pub fn capacity(&self) -> usize {
        match self {
            Self::Borrowed { rows, .. } => rows.len(),
            #[cfg(feature = "alloc")]
            Self::Owned { capacity, .. } => *capacity,
        }
    }

    /// Appends `row` and returns its index, or `None` when the table is full.
    pub fn push(&mut self, row: T) -> Option<usize> {
        let index = self.len();
        if index == self.capacity() {
            return None;
        }
        match self {
            Self::Borrowed { rows, len } => (rows[index], *len) = (row, index + 1),
            #[cfg(feature = "alloc")]
            Self::Owned { rows, .. } => rows.push(row),
        }
        Some(index)
    }

    pub fn truncate(&mut self, new_len: usize) {
        match self {
            Self::Borrowed { len, .. } => *len = new_len.min(*len),
            #[cfg(feature = "alloc")]
            Self::Owned { rows, .. } => rows.truncate(new_len),
        }
    }
}

impl<T: Serialize + DeserializeOwned> Table<'_, T> {
    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        writer.put(&(self.len() as u32))?;
        self.iter().try_for_each(|row| writer.put(row))
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.truncate(0);
        for _ in 0..reader.take::<u32>()? {
            self.push(reader.take()?).ok_or(StateError)?;
        }
        Ok(())
    }
}

impl<T> Deref for Table<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Borrowed { rows, len } => &rows[..*len],
            #[cfg(feature = "alloc")]
            Self::Owned { rows, .. } => rows,
        }
    }
}

impl<T> DerefMut for Table<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Borrowed { rows, len } => &mut rows[..*len],
            #[cfg(feature = "alloc")]
            Self::Owned { rows, .. } => rows,
        }
    }
}

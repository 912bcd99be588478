//! Tables whose rows run parallel to the jobs or the categories.

use crate::table::Table;

/// Puts a blank row at `index`, growing the table to it if need be.
pub(super) fn reset<T>(table: &mut Table<T>, index: usize, blank: impl Fn() -> T) {
    match table.get_mut(index) {
        Some(row) => *row = blank(),
        None => while table.push(blank()).is_some_and(|pushed| pushed < index) {},
    }
}

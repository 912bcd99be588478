//! The tile product in plain Rust.

use super::{GROUP, PANEL_COLUMNS, Sums, Tile};

pub fn multiply<const ROWS: usize>(tile: Tile<'_, ROWS>, sums: &mut Sums<ROWS>) {
    for (row, sums) in tile.rows.iter().zip(sums) {
        for (panel, sums) in tile.panels.iter().zip(sums.as_chunks_mut().0) {
            let mut totals = [0; PANEL_COLUMNS];
            for (levels, block) in row.iter().zip(*panel) {
                for (total, weights) in totals.iter_mut().zip(block.as_chunks::<GROUP>().0) {
                    let products = levels.iter().zip(weights).map(|(level, weight)| signed(*level) * signed(*weight));
                    *total += products.sum::<i32>();
                }
            }
            *sums = totals;
        }
    }
}

fn signed(byte: u8) -> i32 {
    byte.cast_signed().into()
}

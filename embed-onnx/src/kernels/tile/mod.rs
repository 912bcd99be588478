//! The innermost integer product, once for each instruction set, and the weight layout that they share.
//!
//! A *panel* holds [`PANEL_COLUMNS`] columns of weights as a run of [`Block`]s, each for the next [`GROUP`] inputs.
//! Within a block a column's four weights are adjacent, which is how `vpdpbusd` and `sdot` want them.

#[cfg(target_arch = "aarch64")]
pub(super) mod aarch64;
#[cfg(target_arch = "arm")]
pub(super) mod armv7;
pub(super) mod portable;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

/// The most tokens in a tile.
pub(super) const MAX_ROWS: usize = 4;
/// The outputs in a tile.
pub(super) const COLUMNS: usize = PANELS * PANEL_COLUMNS;
/// The number of inputs must be a multiple of this.
pub(super) const DEPTH_STEP: usize = 4 * GROUP;
/// The bounds within which four products, or two of a level offset by 128, fit in 16 bits.
pub(super) const MAX_LEVEL: i8 = 127;
pub(super) const MAX_WEIGHT: u8 = 64;

const PANELS: usize = 4;
const PANEL_COLUMNS: usize = 16;
const GROUP: usize = 4;

type Block = [u8; PANEL_COLUMNS * GROUP];

/// A tile's result, by row and column.
pub(super) type Sums<const ROWS: usize> = [[i32; COLUMNS]; ROWS];

/// The operands of one product, all of the same depth.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a, const ROWS: usize> {
    rows: [&'a [[u8; GROUP]]; ROWS],
    panels: [&'a [Block]; PANELS],
}

impl<'a, const ROWS: usize> Tile<'a, ROWS> {
    /// Takes `ROWS` rows of levels and [`COLUMNS`] packed columns.
    #[inline(always)]
    pub fn new(levels: &'a [u8], weights: &'a [u8]) -> Self {
        let (groups, blocks) = (levels.as_chunks().0, weights.as_chunks().0);
        let length = groups.len() / ROWS;
        Self {
            rows: std::array::from_fn(|row| &groups[row * length..][..length]),
            panels: std::array::from_fn(|panel| &blocks[panel * length..][..length]),
        }
    }

    /// The same tile and its number of groups, sliced so that the compiler can drop the bounds checks of a loop.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    fn measured(mut self) -> (Self, usize) {
        let length = self.rows[0].len();
        for row in &mut self.rows {
            *row = &row[..length];
        }
        for panel in &mut self.panels {
            *panel = &panel[..length];
        }
        (self, length)
    }
}

/// Rearranges a row-major matrix with `columns` columns into panels.
pub(super) fn pack(weights: &mut [u8], columns: usize) {
    let original = weights.to_vec();
    let panel_length = original.len() / columns / GROUP;
    let blocks: &mut [Block] = weights.as_chunks_mut().0;
    for (group, rows) in original.chunks_exact(GROUP * columns).enumerate() {
        let rows: [&[[u8; PANEL_COLUMNS]]; GROUP] = std::array::from_fn(|row| rows[row * columns..].as_chunks().0);
        for panel in 0..columns / PANEL_COLUMNS {
            let (block, rows) = (&mut blocks[panel * panel_length + group], rows.map(|row| row[panel]));
            for (column, weights) in block.as_chunks_mut().0.iter_mut().enumerate() {
                // Assembled as one number, which vectorizes where four byte stores don't.
                let byte = |row: usize| u32::from(rows[row][column]) << (8 * row);
                *weights = (byte(0) | byte(1) | byte(2) | byte(3)).to_le_bytes();
            }
        }
    }
}

/// A weight that [`shave`] took out of its matrix.
pub(super) struct Excess {
    pub input: u32,
    /// Within its strip of [`COLUMNS`].
    pub column: u8,
    pub weight: i8,
}

/// Zeroes the few weights, one in 2,800 of the model's, with which the AVX2 kernel's sum of four products could pass
/// 16 bits, and returns them by strip. The matrix is row-major with `columns` columns.
pub(super) fn shave(weights: &mut [u8], columns: usize) -> Vec<Vec<Excess>> {
    /// A level with its offset is at most 255, so the weights of one sign may add up to this.
    const MOST: u8 = 128;
    let strips = columns / COLUMNS;
    let rows = weights.as_chunks_mut::<COLUMNS>().0;
    let firsts = (0..rows.len() / strips).step_by(2 * GROUP).flat_map(|step| [step, step + 2]);
    let mut excess: Vec<Vec<Excess>> = (0..strips).map(|_| Vec::new()).collect();
    for first in firsts {
        for (strip, excess) in excess.iter_mut().enumerate() {
            let mut sums = [[0_u8; COLUMNS]; 2];
            for input in [first, first + 1, first + GROUP, first + GROUP + 1] {
                let row = &mut rows[input * strips + strip];
                let mut highest = 0;
                for (column, weight) in row.iter().map(|weight| weight.cast_signed()).enumerate() {
                    sums[0][column] += weight.max(0).unsigned_abs();
                    sums[1][column] += weight.min(0).unsigned_abs();
                    highest = highest.max(sums[0][column]).max(sums[1][column]);
                }
                for (column, weight) in row.iter_mut().enumerate().take(if highest > MOST { COLUMNS } else { 0 }) {
                    if let Some(sum) = sums.iter_mut().map(|sums| &mut sums[column]).find(|sum| **sum > MOST) {
                        let weight = std::mem::take(weight).cast_signed();
                        *sum -= weight.unsigned_abs();
                        excess.push(Excess { input: input as u32, column: column as u8, weight });
                    }
                }
            }
        }
    }
    excess
}

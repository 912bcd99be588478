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

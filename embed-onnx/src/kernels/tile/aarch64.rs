//! The tile product on aarch64. Both kernels take four groups of inputs a step: one register of levels a row.

#![allow(unsafe_code)]

use std::arch::{aarch64::*, asm};

use super::{Block, GROUP, PANEL_COLUMNS, Sums, Tile};

/// The columns whose group of weights fills one register.
const QUARTER: usize = 4;

/// With `sdot` (Cortex-A55, A76 and later): a panel at a time, in up to 16 registers.
#[target_feature(enable = "neon,dotprod")]
pub fn multiply_dot<const ROWS: usize>(tile: Tile<'_, ROWS>, sums: &mut Sums<ROWS>) {
    let (tile, groups) = tile.measured();
    for (index, panel) in tile.panels.iter().enumerate() {
        let mut totals = [[vdupq_n_s32(0); PANEL_COLUMNS / QUARTER]; ROWS];
        for (step, blocks) in panel[..groups].as_chunks::<4>().0.iter().enumerate() {
            let levels = tile.rows.map(|row| load_levels(row, step));
            add_block::<0, ROWS>(&mut totals, &blocks[0], levels);
            add_block::<1, ROWS>(&mut totals, &blocks[1], levels);
            add_block::<2, ROWS>(&mut totals, &blocks[2], levels);
            add_block::<3, ROWS>(&mut totals, &blocks[3], levels);
        }
        for (sums, totals) in sums.iter_mut().zip(totals) {
            for (sums, total) in sums[index * PANEL_COLUMNS..].as_chunks_mut().0.iter_mut().zip(totals) {
                store(sums, total);
            }
        }
    }
}

/// Adds the products of `block` with the group of levels in `LANE`.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_block<const LANE: usize, const ROWS: usize>(
    totals: &mut [[int32x4_t; 4]; ROWS],
    block: &Block,
    levels: [int8x16_t; ROWS],
) {
    for (totals, levels) in totals.iter_mut().zip(levels) {
        for (total, weights) in totals.iter_mut().zip(block.as_chunks().0) {
            // SAFETY: the instruction touches only these registers. Its intrinsic isn't stable yet.
            unsafe {
                asm!(
                    "sdot {total:v}.4s, {weights:v}.16b, {levels:v}.4b[{lane}]",
                    total = inout(vreg) *total,
                    weights = in(vreg) load(weights),
                    levels = in(vreg) levels,
                    lane = const LANE,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
    }
}

/// Without `sdot` (Cortex-A53, A72): four products are added in 16 bits before one widening addition.
#[target_feature(enable = "neon")]
pub fn multiply_neon<const ROWS: usize>(tile: Tile<'_, ROWS>, sums: &mut Sums<ROWS>) {
    let (tile, groups) = tile.measured();
    for (index, panel) in tile.panels.iter().enumerate() {
        for (row, sums) in tile.rows.iter().zip(&mut *sums) {
            // Each register holds two columns, as two partial sums each.
            let mut totals = [[vdupq_n_s32(0); 2]; PANEL_COLUMNS / QUARTER];
            for (step, blocks) in panel[..groups].as_chunks::<4>().0.iter().enumerate() {
                let levels = spread(load_levels(row, step));
                for (quarter, totals) in totals.iter_mut().enumerate() {
                    let (mut low, mut high) = (vdupq_n_s16(0), vdupq_n_s16(0));
                    for (block, levels) in blocks.iter().zip(levels) {
                        let weights = load(&block.as_chunks().0[quarter]);
                        low = vmlal_s8(low, vget_low_s8(weights), vget_low_s8(levels));
                        high = vmlal_high_s8(high, weights, levels);
                    }
                    *totals = [vpadalq_s16(totals[0], low), vpadalq_s16(totals[1], high)];
                }
            }
            for (sums, [low, high]) in sums[index * PANEL_COLUMNS..].as_chunks_mut().0.iter_mut().zip(totals) {
                store(sums, vpaddq_s32(low, high));
            }
        }
    }
}

/// Each of the four groups in `levels`, repeated across a register.
#[inline]
#[target_feature(enable = "neon")]
fn spread(levels: int8x16_t) -> [int8x16_t; 4] {
    let groups = vreinterpretq_s32_s8(levels);
    [
        vreinterpretq_s8_s32(vdupq_laneq_s32::<0>(groups)),
        vreinterpretq_s8_s32(vdupq_laneq_s32::<1>(groups)),
        vreinterpretq_s8_s32(vdupq_laneq_s32::<2>(groups)),
        vreinterpretq_s8_s32(vdupq_laneq_s32::<3>(groups)),
    ]
}

#[inline(always)]
fn load_levels(row: &[[u8; GROUP]], step: usize) -> int8x16_t {
    load(&row.as_chunks::<4>().0[step].as_flattened().as_chunks().0[0])
}

#[inline(always)]
fn load(bytes: &[u8; 16]) -> int8x16_t {
    // SAFETY: the array has the 16 bytes that are read.
    unsafe { vld1q_s8(bytes.as_ptr().cast()) }
}

#[inline(always)]
fn store(sums: &mut [i32; QUARTER], total: int32x4_t) {
    // SAFETY: the array has the four numbers that are written.
    unsafe { vst1q_s32(sums.as_mut_ptr(), total) }
}

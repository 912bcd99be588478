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
        for first in (0..ROWS).step_by(2) {
            // An odd row is its own partner.
            let rows = [first, (first + 1).min(ROWS - 1)];
            let totals = multiply_two_rows(rows.map(|row| tile.rows[row]), &panel[..groups]);
            for (row, totals) in rows.into_iter().zip(totals) {
                let sums = sums[row][index * PANEL_COLUMNS..].as_chunks_mut().0;
                for (sums, [low, high]) in sums.iter_mut().zip(totals) {
                    store(sums, vpaddq_s32(low, high));
                }
            }
        }
    }
}

/// For each row and quarter, two registers that hold two columns as two partial sums each.
///
/// Two rows share each load of the weights. That takes all 32 registers, and the compiler would spill some:
/// v0 to v7 hold half of four blocks, v8 to v11 a row's four groups, v12 to v15 the products, and the rest the totals.
#[inline]
#[target_feature(enable = "neon")]
fn multiply_two_rows(rows: [&[[u8; GROUP]]; 2], panel: &[Block]) -> [[[int32x4_t; 2]; 4]; 2] {
    let steps = panel.len().min(rows[0].len()).min(rows[1].len()) / 4;
    let mut totals = [[[vdupq_n_s32(0); 2]; 4]; 2];
    let [upper, lower] = &mut totals;
    // SAFETY: each step reads four groups of each row and four blocks, which `steps` allows for. It writes no memory.
    unsafe {
        asm!(
            ".macro weights at",
            r"ldp q0, q1, [{panel}, #\at]",
            r"ldp q2, q3, [{panel}, #\at + 64]",
            r"ldp q4, q5, [{panel}, #\at + 128]",
            r"ldp q6, q7, [{panel}, #\at + 192]",
            ".endm",
            ".macro products op, left, right, levels",
            r"\op v12.8h, \left\().8b, \levels\().8b",
            r"\op\()2 v13.8h, \left\().16b, \levels\().16b",
            r"\op v14.8h, \right\().8b, \levels\().8b",
            r"\op\()2 v15.8h, \right\().16b, \levels\().16b",
            ".endm",
            ".macro add_to a, b, c, d",
            "products smull, v0, v1, v8",
            "products smlal, v2, v3, v9",
            "products smlal, v4, v5, v10",
            "products smlal, v6, v7, v11",
            r"sadalp \a\().4s, v12.8h",
            r"sadalp \b\().4s, v13.8h",
            r"sadalp \c\().4s, v14.8h",
            r"sadalp \d\().4s, v15.8h",
            ".endm",
            "cbz {steps}, 3f",
            "2:",
            "ld4r {{v8.4s-v11.4s}}, [{upper}]",
            "weights 0",
            "add_to v16, v17, v18, v19",
            "ld4r {{v8.4s-v11.4s}}, [{lower}], #16",
            "add_to v24, v25, v26, v27",
            "weights 32",
            "add_to v28, v29, v30, v31",
            "ld4r {{v8.4s-v11.4s}}, [{upper}], #16",
            "add_to v20, v21, v22, v23",
            "add {panel}, {panel}, #256",
            "subs {steps}, {steps}, #1",
            "b.ne 2b",
            "3:",
            ".purgem weights",
            ".purgem products",
            ".purgem add_to",
            upper = inout(reg) rows[0].as_ptr() => _,
            lower = inout(reg) rows[1].as_ptr() => _,
            panel = inout(reg) panel.as_ptr() => _,
            steps = inout(reg) steps => _,
            out("v0") _, out("v1") _, out("v2") _, out("v3") _, out("v4") _, out("v5") _, out("v6") _, out("v7") _,
            out("v8") _, out("v9") _, out("v10") _, out("v11") _, out("v12") _, out("v13") _, out("v14") _, out("v15") _,
            inout("v16") upper[0][0], inout("v17") upper[0][1], inout("v18") upper[1][0], inout("v19") upper[1][1],
            inout("v20") upper[2][0], inout("v21") upper[2][1], inout("v22") upper[3][0], inout("v23") upper[3][1],
            inout("v24") lower[0][0], inout("v25") lower[0][1], inout("v26") lower[1][0], inout("v27") lower[1][1],
            inout("v28") lower[2][0], inout("v29") lower[2][1], inout("v30") lower[3][0], inout("v31") lower[3][1],
            options(pure, readonly, nostack),
        );
    }
    totals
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

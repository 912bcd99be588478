//! The tile product on 32-bit ARM with NEON, for which stable Rust has neither intrinsics nor detection.

#![allow(unsafe_code)]

use std::{arch::asm, fs};

use super::{Block, PANEL_COLUMNS, Sums, Tile};

/// Asks Linux. On another system, or without `/proc`, the answer is no.
pub fn has_neon() -> bool {
    const AT_HWCAP: u32 = 16;
    const HWCAP_NEON: u32 = 1 << 12;
    let entries = fs::read("/proc/self/auxv").unwrap_or_default();
    let entries = entries.as_chunks::<4>().0.as_chunks::<2>().0;
    let mut entries = entries.iter().map(|entry| entry.map(u32::from_ne_bytes));
    entries.any(|[key, value]| key == AT_HWCAP && value & HWCAP_NEON != 0)
}

/// # Safety
/// The CPU must have NEON.
pub unsafe fn multiply_neon<const ROWS: usize>(tile: Tile<'_, ROWS>, sums: &mut Sums<ROWS>) {
    for (index, panel) in tile.panels.iter().enumerate() {
        for (row, sums) in tile.rows.iter().zip(&mut *sums) {
            let steps = panel.as_chunks().0;
            // SAFETY: the caller vouches for NEON.
            let halves = unsafe { multiply_panel(row.as_flattened().as_chunks().0, steps) };
            for (sum, [first, second]) in sums[index * PANEL_COLUMNS..].iter_mut().zip(halves) {
                *sum = first + second;
            }
        }
    }
}

/// One row by one panel, as two partial sums a column. Four products are added in 16 bits, as on aarch64.
///
/// # Safety
/// The CPU must have NEON.
unsafe fn multiply_panel(levels: &[[u8; 16]], steps: &[[Block; 4]]) -> [[i32; 2]; PANEL_COLUMNS] {
    assert!(!steps.is_empty() && levels.len() == steps.len());
    assert!(steps.as_ptr().addr().is_multiple_of(4), "`vldr` needs aligned weights");
    let mut halves = [[0; 2]; PANEL_COLUMNS];
    // SAFETY: each of the `steps.len()` rounds reads the next element of both slices, and the eight registers
    // of totals are exactly as large as `halves`.
    unsafe {
        asm!(
            ".fpu neon",
            "vldm {halves}, {{q8-q15}}",
            "2:",
            // d2 to d5: each group of levels, twice.
            "vld1.8 {{q0}}, [{levels}]!",
            "vdup.32 d2, d0[0]",
            "vdup.32 d3, d0[1]",
            "vdup.32 d4, d1[0]",
            "vdup.32 d5, d1[1]",
            // Two columns a register of totals: their 8 bytes in each of the four blocks.
            ".irp total, q8, q9, q10, q11, q12, q13, q14, q15",
            "vldr d0, [{weights}]",
            "vldr d1, [{weights}, #64]",
            "vldr d6, [{weights}, #128]",
            "vldr d7, [{weights}, #192]",
            "add {weights}, {weights}, #8",
            "vmull.s8 q4, d0, d2",
            "vmlal.s8 q4, d1, d3",
            "vmlal.s8 q4, d6, d4",
            "vmlal.s8 q4, d7, d5",
            r"vpadal.s16 \total, q4",
            ".endr",
            "add {weights}, {weights}, #192",
            "subs {rounds}, {rounds}, #1",
            "bne 2b",
            "vstm {halves}, {{q8-q15}}",
            halves = in(reg) halves.as_mut_ptr(),
            levels = inout(reg) levels.as_ptr() => _,
            weights = inout(reg) steps.as_ptr() => _,
            rounds = inout(reg) steps.len() => _,
            out("q0") _, out("q1") _, out("q2") _, out("q3") _, out("q4") _,
            out("q8") _, out("q9") _, out("q10") _, out("q11") _,
            out("q12") _, out("q13") _, out("q14") _, out("q15") _,
            options(nostack),
        );
    }
    halves
}

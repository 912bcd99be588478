//! The tile product on x86-64. Levels are unsigned here.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{PANEL_COLUMNS, PANELS, Sums, Tile};

/// How far ahead weights are asked for. Between an assistant's turns they leave the cache.
const PREFETCH_BYTES: usize = 4096;

/// The whole tile at once, in up to 16 registers.
#[target_feature(enable = "avx512vnni")]
pub fn multiply_vnni<const ROWS: usize>(tile: Tile<'_, ROWS>, sums: &mut Sums<ROWS>) {
    let (tile, groups) = tile.measured();
    let mut totals = [[_mm512_setzero_si512(); PANELS]; ROWS];
    for group in 0..groups {
        for (row, totals) in tile.rows.iter().zip(&mut totals) {
            let levels = _mm512_set1_epi32(i32::from_le_bytes(row[group]));
            for (panel, total) in tile.panels.iter().zip(totals) {
                // SAFETY: a block has the 64 bytes that are read.
                let weights = unsafe { _mm512_loadu_si512(panel[group].as_ptr().cast()) };
                *total = _mm512_dpbusd_epi32(*total, levels, weights);
            }
        }
    }
    for (sums, totals) in sums.iter_mut().zip(totals) {
        for (sums, total) in sums.as_chunks_mut::<PANEL_COLUMNS>().0.iter_mut().zip(totals) {
            // SAFETY: 16 sums have the 64 bytes that are written.
            unsafe { _mm512_storeu_si512(sums.as_mut_ptr().cast(), total) };
        }
    }
}

/// A panel at a time, in up to 8 registers. Widening a sum takes a multiplier, so two groups are first added in 16
/// bits. That would overflow but for [`shave`](super::shave).
#[target_feature(enable = "avx2")]
pub fn multiply_avx2<const ROWS: usize>(tile: Tile<'_, ROWS>, sums: &mut Sums<ROWS>) {
    let (tile, groups) = tile.measured();
    let (rows, ones) = (tile.rows.map(|row| &row.as_chunks::<2>().0[..groups / 2]), _mm256_set1_epi16(1));
    for (index, panel) in tile.panels.iter().enumerate() {
        let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
        for (step, blocks) in panel.as_chunks::<2>().0[..groups / 2].iter().enumerate() {
            for block in blocks {
                _mm_prefetch::<_MM_HINT_T1>(block.as_ptr().wrapping_add(PREFETCH_BYTES).cast());
            }
            for (row, totals) in rows.iter().zip(&mut totals) {
                for (half, total) in totals.iter_mut().enumerate() {
                    let mut fours = _mm256_setzero_si256();
                    for (levels, block) in row[step].iter().zip(blocks) {
                        // SAFETY: half a block has the 32 bytes that are read.
                        let weights = unsafe { _mm256_loadu_si256(block[32 * half..].as_ptr().cast()) };
                        let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(i32::from_le_bytes(*levels)), weights);
                        fours = _mm256_add_epi16(fours, pairs);
                    }
                    *total = _mm256_add_epi32(*total, _mm256_madd_epi16(fours, ones));
                }
            }
        }
        for (sums, totals) in sums.iter_mut().zip(totals) {
            for (sums, total) in sums[index * PANEL_COLUMNS..].as_chunks_mut::<8>().0.iter_mut().zip(totals) {
                // SAFETY: 8 sums have the 32 bytes that are written.
                unsafe { _mm256_storeu_si256(sums.as_mut_ptr().cast(), total) };
            }
        }
    }
}

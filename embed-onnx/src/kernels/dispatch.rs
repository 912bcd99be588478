//! Choosing an instruction set at run time.

#![allow(unsafe_code)]

use super::tile::{self, COLUMNS, MAX_ROWS, Tile};

/// An instruction set that this CPU has. The unsafe calls below rest on there being no way to name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    #[cfg(any(target_arch = "aarch64", target_arch = "arm"))]
    Neon,
    #[cfg(target_arch = "aarch64")]
    NeonDot,
}

impl Kernel {
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// The kernels that this CPU can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            (InstructionSet::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (
                InstructionSet::Avx512Vnni,
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni"),
            ),
            #[cfg(target_arch = "aarch64")]
            (InstructionSet::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_arch = "aarch64")]
            (InstructionSet::NeonDot, std::arch::is_aarch64_feature_detected!("dotprod")),
            #[cfg(target_arch = "arm")]
            (InstructionSet::Neon, tile::armv7::has_neon()),
        ]
        .into_iter()
        .filter_map(|(set, detected)| detected.then_some(Self(set)))
    }

    pub fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            InstructionSet::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Vnni => "avx512-vnni",
            #[cfg(any(target_arch = "aarch64", target_arch = "arm"))]
            InstructionSet::Neon => "neon",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::NeonDot => "neon-dot",
        }
    }

    /// The byte that stands for level 0 in a [`Tile`]: x86 multiplies unsigned bytes by signed ones, the rest
    /// take both as signed.
    pub(super) fn zero_level(self) -> u8 {
        if cfg!(target_arch = "x86_64") && self != Self::PORTABLE { 128 } else { 0 }
    }

    /// Whether it takes only weights that [`tile::shave`] has been over.
    pub(super) fn needs_shaving(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => true,
            _ => false,
        }
    }

    /// `Σ (level + zero_level) · weight` for each column of `weights`, and as many rows as `sums` has.
    pub(super) fn multiply(self, levels: &[u8], weights: &[u8], sums: &mut [[i32; COLUMNS]]) {
        match sums.len() {
            1 => self.multiply_rows::<1>(levels, weights, sums),
            2 => self.multiply_rows::<2>(levels, weights, sums),
            3 => self.multiply_rows::<3>(levels, weights, sums),
            _ => self.multiply_rows::<MAX_ROWS>(levels, weights, sums),
        }
    }

    fn multiply_rows<const ROWS: usize>(self, levels: &[u8], weights: &[u8], sums: &mut [[i32; COLUMNS]]) {
        let (tile, sums) = (Tile::<ROWS>::new(levels, weights), &mut sums.as_chunks_mut().0[0]);
        match self.0 {
            InstructionSet::Portable => tile::portable::multiply(tile, sums),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` detected AVX2.
            InstructionSet::Avx2 => unsafe { tile::x86::multiply_avx2(tile, sums) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` detected AVX-512 VNNI.
            InstructionSet::Avx512Vnni => unsafe { tile::x86::multiply_vnni(tile, sums) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `available` detected NEON.
            InstructionSet::Neon => unsafe { tile::aarch64::multiply_neon(tile, sums) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `available` detected the dot-product instructions.
            InstructionSet::NeonDot => unsafe { tile::aarch64::multiply_dot(tile, sums) },
            #[cfg(target_arch = "arm")]
            // SAFETY: `available` detected NEON.
            InstructionSet::Neon => unsafe { tile::armv7::multiply_neon(tile, sums) },
        }
    }

    /// Runs `work` compiled for this instruction set. That takes `#[inline(always)]` on it and on all that it calls.
    pub(super) fn vectorized(self, work: impl FnOnce()) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` detected AVX2.
            InstructionSet::Avx2 => unsafe { with_avx2(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` detected AVX-512 BW.
            InstructionSet::Avx512Vnni => unsafe { with_avx512(work) },
            _ => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(work: impl FnOnce()) {
    work();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
fn with_avx512(work: impl FnOnce()) {
    work();
}

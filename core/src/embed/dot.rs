//! The dot product of the centroid search. Every kernel gives the same integer.

/// The components that a kernel takes in one step.
pub(crate) const BLOCK_LEN: usize = 32;

/// A run of a vector's components; the last block of a vector is padded with zeros.
pub(crate) type Block = [i8; BLOCK_LEN];

/// The dot product over the blocks that both vectors have, by the fastest kernel that this CPU runs.
#[allow(unsafe_code)]
pub(crate) fn dot(a: &[Block], b: &[Block]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_available() {
        // SAFETY: the CPU has AVX2.
        return unsafe { avx2::dot(a, b) };
    }
    #[cfg(target_arch = "aarch64")]
    if cfg!(target_feature = "neon") {
        // SAFETY: the target guarantees NEON.
        return unsafe { neon::dot(a, b) };
    }
    portable(a.as_flattened(), b.as_flattened())
}

/// The dot product over the components that both vectors have.
pub(super) fn portable(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(x, y)| i32::from(*x) * i32::from(*y)).sum()
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use core::arch::x86_64::*;

    use super::Block;

    cpufeatures::new!(cpuid, "avx2");

    pub fn is_available() -> bool {
        cpuid::get()
    }

    #[target_feature(enable = "avx2")]
    pub fn dot(a: &[Block], b: &[Block]) -> i32 {
        let mut sums = _mm256_setzero_si256();
        for (a, b) in a.iter().zip(b) {
            for half in [0, 16] {
                // SAFETY: each load reads 16 of a block's 32 bytes, and needs no alignment.
                let (a, b) =
                    unsafe { (_mm_loadu_si128(a[half..].as_ptr().cast()), _mm_loadu_si128(b[half..].as_ptr().cast())) };
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_cvtepi8_epi16(a), _mm256_cvtepi8_epi16(b)));
            }
        }
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
        let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
        _mm_cvtsi128_si32(two) + _mm_extract_epi32::<1>(two)
    }
}

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon {
    use core::arch::aarch64::*;

    use super::Block;

    #[target_feature(enable = "neon")]
    pub fn dot(a: &[Block], b: &[Block]) -> i32 {
        let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
        for (a, b) in a.iter().zip(b) {
            for half in [0, 16] {
                // SAFETY: each load reads 16 of a block's 32 bytes, and needs no alignment.
                let (a, b) = unsafe { (vld1q_s8(a[half..].as_ptr()), vld1q_s8(b[half..].as_ptr())) };
                low = vpadalq_s16(low, vmull_s8(vget_low_s8(a), vget_low_s8(b)));
                high = vpadalq_s16(high, vmull_high_s8(a, b));
            }
        }
        vaddvq_s32(vaddq_s32(low, high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_kernel_equals_the_portable_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..260 {
            let mut vector = || -> [Block; 12] { core::array::from_fn(|_| core::array::from_fn(|_| rng.i8(..))) };
            let (a, b) = (&vector()[..round % 13], &vector()[..round % 13]);
            assert_eq!(dot(a, b), portable(a.as_flattened(), b.as_flattened()));
        }
        let (lowest, highest) = ([[i8::MIN; BLOCK_LEN]; 12], [[i8::MAX; BLOCK_LEN]; 12]);
        assert_eq!(dot(&lowest, &lowest), 384 * 128 * 128);
        assert_eq!(dot(&lowest, &highest), -384 * 128 * 127);
    }
}

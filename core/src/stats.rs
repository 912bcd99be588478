//! Statistics that more than one miner needs.

/// The normal quantile of a two-sided 95% interval.
#[cfg(feature = "alloc")]
pub(crate) const Z_95: f32 = 1.96;

/// The Wilson score interval of a rate `p = hits / trials`:
/// `(p + z²/2n ± z·√(p(1-p)/n + z²/4n²)) / (1 + z²/n)`. With no trials it is 0 to 1.
#[cfg(feature = "alloc")]
pub(crate) fn wilson(hits: f32, trials: f32, z: f32) -> (f32, f32) {
    if trials <= 0.0 {
        return (0.0, 1.0);
    }
    let rate = (hits / trials).clamp(0.0, 1.0);
    let spread = z * z / trials;
    let centre = rate + spread / 2.0;
    let margin = libm::sqrtf(spread * (rate * (1.0 - rate) + spread / 4.0));
    (((centre - margin) / (1.0 + spread)).max(0.0), ((centre + margin) / (1.0 + spread)).min(1.0))
}

/// `ln C(n, k)`.
fn ln_choose(n: u32, k: u32) -> f64 {
    let ln_factorial = |x: u32| libm::lgamma(f64::from(x) + 1.0);
    ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)
}

/// Sums `term(first..=last)`, stopping once the terms have fallen too far to matter.
fn tail_sum(first: u32, last: u32, ln_term: impl Fn(u32) -> f64) -> f64 {
    let mut sum = 0.0;
    for k in first..=last {
        let term = libm::exp(ln_term(k));
        sum += term;
        if term <= sum * 1e-9 {
            break;
        }
    }
    sum.min(1.0)
}

/// `P(X ≥ hits)` for `X ~ Binomial(trials, chance)`; reported as 1 at or below the mean.
pub(crate) fn binomial_tail(hits: u32, trials: u32, chance: f64) -> f64 {
    if f64::from(hits) <= f64::from(trials) * chance {
        return 1.0;
    }
    let (ln_hit, ln_miss) = (libm::log(chance), libm::log1p(-chance));
    tail_sum(hits, trials, |k| ln_choose(trials, k) + f64::from(k) * ln_hit + f64::from(trials - k) * ln_miss)
}

/// Fisher's one-sided exact test: the chance that a group of `size` has `hits` or more when it
/// shares one rate with the rest. Reported as 1 when the group's rate is no higher.
#[cfg(feature = "alloc")]
pub(crate) fn fisher_greater(hits: u32, size: u32, other_hits: u32, other_size: u32) -> f64 {
    let (hits, other_hits) = (hits.min(size), other_hits.min(other_size));
    if u64::from(hits) * u64::from(other_size) <= u64::from(other_hits) * u64::from(size) {
        return 1.0;
    }
    let all_hits = hits + other_hits;
    let ln_all = ln_choose(size + other_size, all_hits);
    tail_sum(hits, size.min(all_hits), |k| ln_choose(size, k) + ln_choose(other_size, all_hits - k) - ln_all)
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use super::*;

    #[test]
    fn statistics_match_their_tables() {
        let (low, high) = wilson(8.0, 10.0, Z_95);
        assert!((low - 0.490).abs() < 1e-3 && (high - 0.943).abs() < 1e-3);
        assert!((binomial_tail(8, 10, 0.5) - 56.0 / 1024.0).abs() < 1e-9);
        assert_eq!(binomial_tail(3, 10, 0.0), 0.0);
        assert!((fisher_greater(3, 4, 1, 4) - 17.0 / 70.0).abs() < 1e-9);
    }
}

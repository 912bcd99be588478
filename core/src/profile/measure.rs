//! Rates and means over sessions, and how steady they are.

use core::fmt;

use libm::sqrtf;

use crate::stats::{Z_95, wilson};

/// The normal quantile of a one-sided 99% bound.
const Z_99: f32 = 2.33;

/// A share of trials, pooled over sessions. Displays as `87%`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    pub hits: u32,
    pub trials: u32,
    sessions: u32,
    /// `Σ hits² / trials` over the sessions.
    hit_squares: f64,
    /// `Σ trials²` over the sessions.
    trial_squares: f64,
}

impl Rate {
    /// Pools each session's hits and trials.
    pub fn pooled(sessions: impl IntoIterator<Item = (u32, u32)>) -> Self {
        sessions.into_iter().filter(|(_, trials)| *trials > 0).fold(Self::default(), |sum, (hits, trials)| Self {
            hits: sum.hits.saturating_add(hits),
            trials: sum.trials.saturating_add(trials),
            sessions: sum.sessions + 1,
            hit_squares: sum.hit_squares + f64::from(hits) * f64::from(hits) / f64::from(trials),
            trial_squares: sum.trial_squares + f64::from(trials) * f64::from(trials),
        })
    }

    /// The share of true values, with one trial a session.
    pub fn share(outcomes: impl IntoIterator<Item = bool>) -> Self {
        Self::pooled(outcomes.into_iter().map(|hit| (hit.into(), 1)))
    }

    pub fn get(self) -> f32 {
        self.hits as f32 / self.trials.max(1) as f32
    }

    /// The 95% Wilson interval.
    pub fn interval(self) -> (f32, f32) {
        wilson(self.hits as f32, self.trials as f32, Z_95)
    }

    /// Whether the whole interval lies above `chance`.
    pub fn beats(self, chance: f32) -> bool {
        self.interval().0 > chance
    }

    /// Whether this rate is really higher than `other`, by Newcombe's bound on a difference:
    /// `p₁ - p₂ > √((p₁ - low₁)² + (high₂ - p₂)²)`, with one-sided 99% Wilson bounds.
    pub fn exceeds(self, other: Self) -> bool {
        let below = self.get() - wilson(self.hits as f32, self.trials as f32, Z_99).0;
        let above = wilson(other.hits as f32, other.trials as f32, Z_99).1 - other.get();
        self.get() - other.get() > sqrtf(below * below + above * above)
    }

    /// `1 - 2σ`, where `σ` is how far the sessions' own rates spread beyond what sampling explains:
    /// `σ² = (Σ nᵢ(pᵢ - p)² - (k - 1)·p(1 - p)) / (N - Σ nᵢ²/N - (k - 1))` for `k` sessions and `N` trials.
    /// It is 1 for any rate that holds in every session, and 0 for all in some and none in others.
    pub fn steadiness(self) -> f32 {
        let (trials, freedom) = (f64::from(self.trials.max(1)), f64::from(self.sessions.saturating_sub(1)));
        let rate = f64::from(self.hits) / trials;
        let excess = self.hit_squares - trials * rate * rate - freedom * rate * (1.0 - rate);
        let weight = trials - self.trial_squares / trials - freedom;
        // With one trial a session, or one session, spread can't be told from sampling.
        if weight < 1.0 { 1.0 } else { (1.0 - 2.0 * sqrtf((excess / weight).max(0.0) as f32)).max(0.0) }
    }

    /// `steadiness · (1 - width of the interval)`: a low rate earns as much as a high one.
    pub fn consistency(self) -> f32 {
        let (low, high) = self.interval();
        self.steadiness() * (1.0 - (high - low))
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}%", 100.0 * self.get())
    }
}

/// The mean of some amount, pooled over sessions.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    pub value: f32,
    /// How many things it is the mean of.
    pub count: u32,
    /// `1 - CV`, where `CV` is the standard deviation of the sessions' own means over `value`.
    pub steadiness: f32,
}

impl Mean {
    /// Pools each session's sum and count.
    pub fn pooled(sessions: impl IntoIterator<Item = (f32, u32)>) -> Self {
        let (mut total, mut squares, mut count) = (0.0, 0.0, 0_u32);
        for (sum, size) in sessions.into_iter().filter(|(_, size)| *size > 0) {
            total += f64::from(sum);
            squares += f64::from(sum) * f64::from(sum) / f64::from(size);
            count = count.saturating_add(size);
        }
        let size = f64::from(count.max(1));
        let value = total / size;
        let deviation = libm::sqrt((squares / size - value * value).max(0.0));
        Self { value: value as f32, count, steadiness: (1.0 - deviation / value).max(0.0) as f32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steadiness_ignores_the_level_and_punishes_swings() {
        let steadiness = |sessions: [(u32, u32); 2]| Rate::pooled(sessions.repeat(10)).steadiness();
        assert_eq!(steadiness([(2, 10), (2, 10)]), 1.0);
        assert_eq!(steadiness([(8, 10), (8, 10)]), 1.0);
        assert_eq!(steadiness([(0, 10), (10, 10)]), 0.0);
        assert!((0.7..0.8).contains(&steadiness([(66, 99), (90, 99)])), "a swing from 2:1 to 10:1");
        assert_eq!(Mean::pooled([(30.0, 1), (90.0, 1)]).steadiness, 0.5);
    }

    #[test]
    fn the_same_gap_counts_only_with_enough_trials() {
        assert!(!Rate::pooled([(3, 4)]).exceeds(Rate::pooled([(1, 4)])));
        assert!(Rate::pooled([(30, 40)]).exceeds(Rate::pooled([(10, 40)])));
        assert!(!Rate::pooled([(30, 30)]).exceeds(Rate::default()));
    }
}

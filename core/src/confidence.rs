//! The one scale on which every kind of pattern is believed, and the one way it fades.

use core::fmt;

use serde::{Deserialize, Serialize};

const HALF_LIFE_DAYS: f32 = 30.0;

/// A degree of belief, always within 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Confidence(f32);

impl Confidence {
    /// What a denied pattern has.
    pub const ZERO: Self = Self(0.0);
    /// From here on a pattern is shown.
    pub const SHOWN: Self = Self(0.6);
    /// The most that evidence alone can earn; only the user's confirmation lifts it.
    #[cfg(feature = "alloc")]
    pub(crate) const CAP: Self = Self(0.95);

    /// `value` clamped to 0 to 1; NaN counts as 0.
    pub const fn new(value: f32) -> Self {
        Self(value.max(0.0).min(1.0))
    }

    /// The plain number.
    pub const fn get(self) -> f32 {
        self.0
    }

    /// No more than the cap for unconfirmed patterns.
    #[cfg(feature = "alloc")]
    pub(crate) const fn capped(self) -> Self {
        Self(self.0.min(Self::CAP.0))
    }

    /// What is left after `days` without evidence.
    pub(crate) fn faded(self, days: f32) -> Self {
        Self::new(self.0 * fading(days))
    }
}

/// The weight of evidence that is `days` old: `2^(-days / 30)`, and 1 for the future.
pub(crate) fn fading(days: f32) -> f32 {
    libm::exp2f(-days.max(0.0) / HALF_LIFE_DAYS)
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_leaves_the_unit_interval() {
        assert_eq!(Confidence::new(f32::NAN), Confidence::ZERO);
        assert_eq!(Confidence::new(3.7).get(), 1.0);
        assert_eq!(Confidence::new(0.8).faded(-400.0).get(), 0.8);
        assert_eq!(Confidence::new(0.8).faded(30.0).get(), 0.4);
    }
}

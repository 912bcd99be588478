//! How much each sign counts towards an act coming next.
//!
//! It is a multinomial logistic regression, with "something else" as the outcome that scores 0.
//! Everyone starts from the weights that `benches/accuracy/fit_predictor.py` prints, and their own
//! acts then move them.

use alloc::vec::Vec;

use super::{
    Memory,
    cues::CUES,
    poll::{Poll, SIGNS, SIGNS_A_CUE, Signs, TRAITS},
};
use crate::state::{StateError, StateReader, StateWriter};

/// For each cue, the weights of an item's log share of the votes, its plain share, and its job's log share.
const CUE_WEIGHTS: [[f32; SIGNS_A_CUE]; CUES] = [
    [0.86, -0.18, -0.40], // the same project
    [0.20, -0.58, -0.01], // any act: what is done most
    [0.03, -0.05, -0.09], // the same job before
    [-0.04, -0.08, 0.03], // the same job two before
    [0.01, 0.10, 0.11],   // the same three jobs before
    [0.17, 0.10, 0.02],   // the same project and act before
    [0.27, -0.20, -0.01], // the same argument at hand
    [0.21, -0.13, 0.04],  // the same act two before
    [-0.04, 0.34, 0.02],  // the hour
    [-0.19, 0.42, 0.08],  // the quarter hour
    [0.05, -0.11, 0.11],  // the hour, in the same part of the week
    [0.21, -0.58, -0.02], // the weekday and part of the day
    [-0.05, 0.14, -0.04], // a like pause
    [0.03, 0.15, 0.22],   // the same job before, and a like pause
    [0.03, 0.10, 0.03],   // the same job before, and the part of the day
];
const TRAIT_WEIGHTS: [f32; TRAITS] = [-3.27, -0.91, -0.87, -0.44, 0.05, -0.68, 0.53, 1.03, -0.15, 0.11, 0.18];

/// A weight moves by `RATE · slope / √(STIFFNESS + squares)`, as in AdaGrad.
const RATE: f32 = 0.04;
const STIFFNESS: f32 = 20.0;
/// What each lesson leaves of the earlier squared slopes, so that learning never stops.
const KEPT_SQUARES: f32 = 0.999;
/// A lesson costs far more than the rest of observing an act, so lessons thin out: each act is one
/// until `EAGER_ACTS`, then one in 8 until `SETTLED_ACTS`, then one in 64.
const EAGER_ACTS: u32 = 1024;
const SETTLED_ACTS: u32 = 8192;

/// One person's weights.
pub(super) struct Model {
    weights: Signs,
    /// The fading sum of each weight's squared slopes.
    squares: Signs,
    acts: u32,
}

impl Model {
    pub fn new() -> Self {
        let mut weights = [0.0; SIGNS];
        let fitted = CUE_WEIGHTS.as_flattened().iter().chain(&TRAIT_WEIGHTS);
        weights.iter_mut().zip(fitted).for_each(|(weight, fitted)| *weight = *fitted);
        Self { weights, squares: [0.0; SIGNS], acts: 0 }
    }

    /// The latest memory of each candidate in `poll`, with its chance.
    pub fn chances<'a>(&self, poll: &Poll<'a>) -> Vec<(&'a Memory, f32)> {
        let mut chances: Vec<_> = poll.candidates().map(|(memory, signs)| (memory, self.odds(&signs))).collect();
        let all = 1.0 + chances.iter().map(|(_, odds)| odds).sum::<f32>();
        chances.iter_mut().for_each(|(_, odds)| *odds /= all);
        chances
    }

    /// The odds of a candidate against something else. They are capped so that their sums stay finite.
    fn odds(&self, signs: &Signs) -> f32 {
        libm::expf(signs.iter().zip(&self.weights).map(|(sign, weight)| sign * weight).sum::<f32>().min(60.0))
    }

    /// Counts an act, and says whether to learn from it. Steps of the golden ratio fall in with no routine's cycle.
    pub fn takes_lesson(&mut self) -> bool {
        let number = self.acts;
        self.acts = number.wrapping_add(1);
        let one_in = match number {
            ..EAGER_ACTS => 1,
            EAGER_ACTS..SETTLED_ACTS => 8,
            SETTLED_ACTS.. => 64,
        };
        number.wrapping_mul(0x9E37_79B9) <= u32::MAX / one_in
    }

    /// Takes one step towards the weights under which `poll` would have foreseen the item that was `done`.
    pub fn learn(&mut self, poll: &Poll, done: u32) {
        let (mut seen, mut expected, mut all) = ([0.0; SIGNS], [0.0; SIGNS], 1.0);
        for (memory, signs) in poll.candidates() {
            let odds = self.odds(&signs);
            all += odds;
            expected.iter_mut().zip(signs).for_each(|(sum, sign)| *sum += odds * sign);
            if memory.item == done {
                seen = signs;
            }
        }
        for (sign, (weight, squares)) in self.weights.iter_mut().zip(&mut self.squares).enumerate() {
            let slope = seen[sign] - expected[sign] / all;
            *squares = KEPT_SQUARES * *squares + slope * slope;
            *weight += RATE * slope / libm::sqrtf(STIFFNESS + *squares);
        }
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.weights.iter().zip(&self.squares).try_for_each(|pair| writer.put(&pair))?;
        writer.put(&self.acts)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        for (weight, squares) in self.weights.iter_mut().zip(&mut self.squares) {
            let is_sound = |(weight, squares): &(f32, f32)| weight.is_finite() && *squares >= 0.0;
            (*weight, *squares) = Some(reader.take()?).filter(is_sound).ok_or(StateError)?;
        }
        self.acts = reader.take()?;
        Ok(())
    }
}

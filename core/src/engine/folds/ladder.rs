//! Which checkpoints are kept, so that a late event costs a replay in proportion to how late it is.
//!
//! A checkpoint is written after each [`STEP`] events. The nth replaces the one on the rung that the trailing zeros of
//! n give, as in the Tower of Hanoi. So keeping older ones costs no write, and for every k the last two multiples of
//! 2^k steps are there: an event that is up to 2^k steps late has a checkpoint less than twice as far back.

use alloc::{format, string::String};

/// How many events a query may have to fold before a new checkpoint pays for its writes.
pub(super) const STEP: u64 = 2048;

/// The rung for the state after `events`, unless a later one takes its place within a log of `total` events.
pub(super) fn rung(events: u64, total: u64) -> Option<u32> {
    let step = Some(events / STEP).filter(|step| *step > 0 && events.is_multiple_of(STEP))?;
    Some(step.trailing_zeros()).filter(|rung| step + (2 << rung) > total / STEP)
}

/// The name of a fold's checkpoint on `rung`. With none, it is the one that was saved between two steps.
pub(super) fn name(fold: &str, rung: Option<u32>) -> String {
    rung.map_or_else(|| fold.into(), |rung| format!("{fold}-{rung}"))
}

/// All the names that a fold's checkpoints may have in a log of `total` events.
pub(super) fn names(fold: &str, total: u64) -> impl Iterator<Item = String> {
    let rungs = 0..u64::BITS - (total / STEP).leading_zeros();
    [None].into_iter().chain(rungs.map(Some)).map(move |rung| name(fold, rung))
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_replay_leaves_the_ladder_of_a_slow_life_and_its_rungs_are_near() {
        let mut lived = BTreeMap::new();
        for last in 1..300 {
            lived.insert(rung(last * STEP, last * STEP).unwrap(), last);
            let mut replayed = BTreeMap::new();
            for step in 1..=last {
                let replaced = rung(step * STEP, last * STEP + 7).and_then(|rung| replayed.insert(rung, step));
                assert_eq!(replaced, None, "a checkpoint was written in vain");
            }
            assert_eq!(replayed, lived);
            assert_eq!(names("fold", last * STEP).count(), lived.len() + 1);
            for late in 1..=last {
                let usable = lived.values().copied().filter(|step| *step <= last - late).max().unwrap_or(0);
                assert!(last - usable < 4 * late, "{late} steps late at {last}");
            }
        }
    }
}

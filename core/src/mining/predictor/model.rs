//! How much each sign counts towards an act coming next.
//!
//! The weights are a multinomial logistic regression, with "something new" as the outcome that
//! scores 0. They were fitted to 21 people's shell histories (Greenberg 1988), a stretch of a
//! public diary and generated people; `docs/mining.md` has the method.

use super::Setting;

/// A way in which an earlier act's setting can be like the present one.
pub(super) struct Cue {
    pub matches: fn(&Setting, &Setting) -> bool,
    /// The `n`th latest act that matches has a vote of `1/(1 + n/reach)²`.
    pub reach: f32,
    /// The weights of the item's [`log_share`] of the votes, of its plain share, and of its job's log share.
    weights: [f32; 3],
}

pub(super) const CUES: [Cue; 8] = [
    // The same project, or none: in effect, what was done here lately.
    Cue { matches: |a, b| a.lead.project == b.lead.project, reach: 10.0, weights: [1.08, -2.11, -0.49] },
    // The same act just before.
    Cue { matches: |a, b| a.lead.items[0] == b.lead.items[0], reach: 20.0, weights: [0.20, 0.17, 0.03] },
    // The same job just before.
    Cue { matches: |a, b| a.lead.jobs[0] == b.lead.jobs[0], reach: 8.0, weights: [0.10, 0.35, 0.20] },
    // The same act two before.
    Cue { matches: |a, b| a.lead.items[1] == b.lead.items[1], reach: 12.0, weights: [0.15, -0.24, 0.05] },
    // The same time of day.
    Cue { matches: same_hour, reach: 60.0, weights: [0.09, 0.89, 0.18] },
    // The same file or other argument at hand.
    Cue { matches: |a, b| a.lead.argument == b.lead.argument, reach: 8.0, weights: [0.29, -1.13, -0.01] },
    // The same three jobs before.
    Cue { matches: |a, b| a.lead.jobs == b.lead.jobs, reach: 6.0, weights: [-0.06, 0.54, 0.13] },
    // The same project and the same act just before.
    Cue {
        matches: |a, b| a.lead.project == b.lead.project && a.lead.items[0] == b.lead.items[0],
        reach: 4.0,
        weights: [-0.08, 0.90, -0.01],
    },
];

const BIAS: f32 = -3.58;
const DONE_ONCE: f32 = -0.88;
const JUST_DONE: f32 = -0.73;
const OTHER_ARGUMENT: f32 = -0.58;
const NEVER_HERE: f32 = -0.92;

/// The votes that every cue holds back for "something else", so that one match isn't certainty.
pub(super) const UNCAST_VOTES: f32 = 0.3;

fn same_hour(a: &Setting, b: &Setting) -> bool {
    match (a.minute, b.minute) {
        (Some(a), Some(b)) => a.minutes_from(b) < 45,
        (a, b) => a == b,
    }
}

/// What speaks for one item.
pub(super) struct Signs {
    /// Its share of each cue's votes.
    pub shares: [f32; CUES.len()],
    /// The same for all items of its job.
    pub job_shares: [f32; CUES.len()],
    pub done_once: bool,
    pub just_done: bool,
    /// It has an argument, and not the one at hand.
    pub other_argument: bool,
}

impl Signs {
    /// The log-odds of the item against something new.
    pub fn score(&self) -> f32 {
        let by_cue = CUES.iter().zip(self.shares).zip(self.job_shares).map(|((cue, share), job_share)| {
            cue.weights[0] * log_share(share) + cue.weights[1] * share + cue.weights[2] * log_share(job_share)
        });
        let flags = [
            (self.done_once, DONE_ONCE),
            (self.just_done, JUST_DONE),
            (self.other_argument, OTHER_ARGUMENT),
            (self.shares[0] == 0.0, NEVER_HERE),
        ];
        BIAS + by_cue.sum::<f32>() + flags.iter().filter(|(set, _)| *set).map(|(_, weight)| weight).sum::<f32>()
    }
}

/// `ln(1 + share/0.02)`.
fn log_share(share: f32) -> f32 {
    if share > 0.0 { libm::logf(1.0 + share / 0.02) } else { 0.0 }
}

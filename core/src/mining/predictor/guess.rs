//! Ranking the remembered acts by their chance of coming next.

use alloc::vec::Vec;

use super::{
    Lead, Memory, Predictor, Setting,
    model::{CUES, Signs, UNCAST_VOTES},
};
use crate::{
    EventKey, MinuteOfDay,
    mining::{Job, JobSlot, Jobs},
};

/// An act that may come next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    /// Its latest event.
    pub origin: EventKey,
    /// Where its job was then.
    pub slot: JobSlot,
    /// The low bits of that job's id.
    pub job: u32,
    pub probability: f32,
}

impl Guess {
    /// Its job, unless that has been evicted since.
    pub fn job_in<'a>(&self, jobs: &'a Jobs) -> Option<&'a Job> {
        jobs.get(self.slot).filter(|job| job.id() as u32 == self.job)
    }
}

type Votes = [f32; CUES.len()];

/// A remembered act with its vote under each cue.
struct Ballot<'a> {
    memory: &'a Memory,
    votes: Votes,
}

impl Predictor<'_> {
    /// The likeliest `count` acts after `lead`.
    pub(in crate::mining) fn guesses(&self, lead: Lead, minute: Option<MinuteOfDay>, count: usize) -> Vec<Guess> {
        let setting = Setting { lead, minute };
        let mut odds: Vec<(&Memory, f32)> = Vec::new();
        self.weigh(&setting, |memory, signs| odds.push((memory, libm::expf(signs.score()))));
        let all = 1.0 + odds.iter().map(|(_, odds)| odds).sum::<f32>();
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        let guess = |&(memory, odds): &(&Memory, f32)| Guess {
            origin: memory.origin,
            slot: memory.slot,
            job: memory.job,
            probability: odds / all,
        };
        odds.iter().take(count).map(guess).collect()
    }

    /// Visits the latest memory of each item, with what speaks for it in `setting`.
    fn weigh<'a>(&'a self, setting: &Setting, mut visit: impl FnMut(&'a Memory, Signs)) {
        let mut matched = [0.0; CUES.len()];
        let cast = |memory| Ballot { memory, votes: votes_of(memory, setting, &mut matched) };
        let ballots: Vec<Ballot> = self.latest_first().map(cast).collect();
        let cast_votes = sum(ballots.iter());
        let shares = |group: &[&Ballot]| {
            let votes = sum(group.iter().copied());
            core::array::from_fn(|cue| votes[cue] / (cast_votes[cue] + UNCAST_VOTES))
        };
        let mut sorted: Vec<&Ballot> = ballots.iter().collect();
        sorted.sort_by_cached_key(|ballot| u64::from(ballot.memory.job) << 32 | u64::from(ballot.memory.item));
        for job in sorted.chunk_by(|a, b| a.memory.job == b.memory.job) {
            let job_shares = shares(job);
            for item in job.chunk_by(|a, b| a.memory.item == b.memory.item) {
                let latest = item[0].memory;
                let signs = Signs {
                    shares: shares(item),
                    job_shares,
                    done_once: item.len() == 1,
                    just_done: latest.item == setting.lead.items[0],
                    other_argument: latest.argument != 0 && latest.argument != setting.lead.argument,
                };
                visit(latest, signs);
            }
        }
    }
}

/// The votes of `memory`, given how many later ones have `matched` each cue.
fn votes_of(memory: &Memory, setting: &Setting, matched: &mut Votes) -> Votes {
    core::array::from_fn(|cue| {
        if !(CUES[cue].matches)(&memory.setting, setting) {
            return 0.0;
        }
        let distance = 1.0 + matched[cue] / CUES[cue].reach;
        matched[cue] += 1.0;
        1.0 / (distance * distance)
    })
}

fn sum<'a>(ballots: impl Iterator<Item = &'a Ballot<'a>>) -> Votes {
    ballots.fold(Votes::default(), |sum, ballot| core::array::from_fn(|cue| sum[cue] + ballot.votes[cue]))
}

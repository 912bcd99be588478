//! Letting the remembered acts vote on the next one, without allocating.
//!
//! `benches/accuracy/signs.py` does the same for fitting, and must change with it.

use heapless::index_map::FnvIndexMap;

use super::{
    Memory, Pause, REMEMBERED_ACTS, Setting,
    cues::{self, CUES, HERE, REACHES},
};

/// How many of each cue's latest matches become candidates.
const NOMINATIONS: u16 = 8;
/// Room for all that the cues can nominate.
const MAX_CANDIDATES: usize = (CUES * NOMINATIONS as usize).next_power_of_two();
/// The votes that every cue holds back for "something else", so that one match isn't certainty.
const UNCAST_VOTES: f32 = 0.3;
/// The reach of the votes on how long an item's gaps are.
const GAP_REACH: f32 = 30.0;
/// Two gaps are alike if, with this slack added to each, they are within [`LIKE_GAP`] times each other.
const GAP_SLACK_MINUTES: f32 = 10.0;
const LIKE_GAP: f32 = 1.3;

pub(super) const SIGNS_A_CUE: usize = 3;
pub(super) const TRAITS: usize = 11;
pub(super) const SIGNS: usize = SIGNS_A_CUE * CUES + TRAITS;

/// What speaks for one candidate: each cue's signs, and then its own traits.
pub(super) type Signs = [f32; SIGNS];

type Votes = [f32; CUES];

/// The votes that were cast in one setting.
pub(super) struct Poll<'a> {
    setting: &'a Setting,
    candidates: FnvIndexMap<u32, Candidate<'a>, MAX_CANDIDATES>,
    /// The votes for all items of each candidate's job.
    jobs: FnvIndexMap<u32, Votes, MAX_CANDIDATES>,
    cast: Votes,
}

/// An item that may come next.
#[derive(Default)]
struct Candidate<'a> {
    /// Its latest memory, and the earliest that was counted so far.
    seen: Option<(&'a Memory, &'a Memory)>,
    times: u16,
    votes: Votes,
    gaps: Gaps,
}

/// The gaps between an item's acts, beside the time since its last one.
#[derive(Default)]
struct Gaps {
    shorter: f32,
    alike: f32,
    longer: f32,
}

impl<'a> Poll<'a> {
    /// Asks the `memories`, which are latest first.
    pub fn new(memories: impl Iterator<Item = &'a Memory> + Clone, setting: &'a Setting) -> Self {
        let mut poll = Self { setting, candidates: FnvIndexMap::new(), jobs: FnvIndexMap::new(), cast: [0.0; CUES] };
        let mut matches = [0; REMEMBERED_ACTS];
        memories.clone().zip(&mut matches).for_each(|(memory, bits)| *bits = cues::matching(&memory.setting, setting));
        poll.nominate(memories.clone().zip(matches));
        poll.count(memories.zip(matches));
        poll
    }

    fn nominate(&mut self, voters: impl Iterator<Item = (&'a Memory, u16)>) {
        let (mut nominated, mut open) = ([0; CUES], u16::MAX);
        for (memory, bits) in voters {
            for cue in cues::among(bits & open) {
                nominated[cue] += 1;
                open &= !(u16::from(nominated[cue] == NOMINATIONS) << cue);
                self.candidates.insert(memory.item, Candidate::default()).ok();
                self.jobs.insert(memory.job, Votes::default()).ok();
            }
        }
    }

    fn count(&mut self, voters: impl Iterator<Item = (&'a Memory, u16)>) {
        let mut matched = Votes::default();
        for (memory, bits) in voters {
            let (mut candidate, mut job) = (self.candidates.get_mut(&memory.item), self.jobs.get_mut(&memory.job));
            candidate.iter_mut().for_each(|candidate| candidate.see(memory, self.setting));
            for cue in cues::among(bits) {
                let vote = vote(matched[cue], REACHES[cue]);
                matched[cue] += 1.0;
                self.cast[cue] += vote;
                candidate.iter_mut().for_each(|candidate| candidate.votes[cue] += vote);
                job.iter_mut().for_each(|votes| votes[cue] += vote);
            }
        }
    }

    /// The latest memory of each candidate, with what speaks for it.
    pub fn candidates(&self) -> impl Iterator<Item = (&'a Memory, Signs)> {
        self.candidates.values().filter_map(|candidate| {
            let (latest, _) = candidate.seen?;
            let job_votes = self.jobs.get(&latest.job).unwrap_or(&candidate.votes);
            let mut signs = [0.0; SIGNS];
            let (by_cue, traits) = signs.split_at_mut(SIGNS_A_CUE * CUES);
            for (cue, signs) in by_cue.chunks_exact_mut(SIGNS_A_CUE).enumerate() {
                let [own, job] =
                    [&candidate.votes, job_votes].map(|votes| votes[cue] / (self.cast[cue] + UNCAST_VOTES));
                // The plain share is scaled to the range of the others, so that one rate of learning suits all.
                signs.copy_from_slice(&[log_share(own), 4.0 * own, log_share(job)]);
            }
            traits.copy_from_slice(&candidate.traits(latest, self.setting));
            Some((latest, signs))
        })
    }
}

impl<'a> Candidate<'a> {
    /// Counts a `memory` that is older than those before it.
    fn see(&mut self, memory: &'a Memory, now: &Setting) {
        if let Some((latest, later)) = self.seen {
            let gap = later.setting.minutes_since(&memory.setting) + GAP_SLACK_MINUTES;
            let side = match gap / (now.minutes_since(&latest.setting) + GAP_SLACK_MINUTES) {
                ratio if ratio < 1.0 / LIKE_GAP => &mut self.gaps.shorter,
                ratio if ratio > LIKE_GAP => &mut self.gaps.longer,
                _ => &mut self.gaps.alike,
            };
            *side += vote(self.times.into(), GAP_REACH);
        }
        self.seen = Some((self.seen.map_or(memory, |(latest, _)| latest), memory));
        self.times += 1;
    }

    fn traits(&self, latest: &Memory, now: &Setting) -> [f32; TRAITS] {
        let just_done = latest.item == now.lead.items[0];
        let after_break = now.clock.is_some_and(|clock| clock.pause >= Pause::of_a_break());
        let (has_argument, at_hand) = (latest.argument != 0, latest.argument == now.lead.argument);
        let Gaps { shorter, alike, longer } = self.gaps;
        [
            1.0,
            (self.times == 1).into(),
            just_done.into(),
            (has_argument && !at_hand).into(),
            (has_argument && at_hand).into(),
            (self.votes[HERE] == 0.0).into(),
            after_break.into(),
            (just_done && after_break).into(),
            libm::logf(1.0 + now.minutes_since(&latest.setting) / 60.0) / 3.0,
            // Of the gaps that lasted this long, the share that ended about now.
            libm::logf((alike + 0.5) / (alike + longer + 1.5)),
            // The share of all gaps that had ended by now.
            libm::logf((shorter + alike + 0.5) / (shorter + alike + longer + 1.0)),
        ]
    }
}

/// `1/(1 + later/reach)²`, for a match with so many `later` ones.
fn vote(later: f32, reach: f32) -> f32 {
    let nearness = reach / (reach + later);
    nearness * nearness
}

/// `ln(1 + share/0.02)`.
fn log_share(share: f32) -> f32 {
    if share > 0.0 { libm::logf(1.0 + share / 0.02) } else { 0.0 }
}

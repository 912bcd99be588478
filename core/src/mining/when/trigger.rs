//! The trigger kind: a job that is done within minutes of a cue, perhaps only at some hours or on some days.

use alloc::{vec, vec::Vec};
use core::fmt;

use super::{
    Hours, Kind, When,
    bands::{Cell, Gains},
    contest::Candidate,
};
use crate::{
    Confidence, DaySet, Frequency, LocalDay, MinuteOfDay, Moment,
    mining::{
        cues::{Cues, Row, Second},
        stamp::Lookback,
    },
    stats::binomial_tail,
};

const WITHIN_MINUTES: [u32; 6] = [5, 10, 15, 30, 45, 60];
const LONGEST_SECONDS: u32 = 3600;
const DAY_SECONDS: i64 = 86_400;
const LEAST_KEPT: usize = 6;
const LEAST_DAYS: usize = 4;
const MOST_BANDS: usize = 3;

// These were chosen by the `coverage` and `lives` checks of `benches/accuracy`, whose figures hardly move near them.
/// How many more tries for chance each limit is.
const LIMIT_TRIES: f64 = 20.0;
/// The missed cues that a trigger is given before its own, and again for each limit, which was picked for doing well.
const PRIOR_MISSED: f32 = 1.5;
/// What a cue's weight is multiplied by for each day that follows it.
const DAILY_DECAY: f32 = 0.97;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trigger {
    pub within_minutes: u16,
    /// The band of the day in which the cue counts: when it opens, and for how many minutes.
    pub between: Option<(MinuteOfDay, u16)>,
    pub days: DaySet,
}

impl Trigger {
    /// Whether a cue at `time` counts.
    pub fn admits(self, time: Moment) -> bool {
        self.admits_at(time.day(), time.minute())
    }

    fn admits_at(self, day: LocalDay, minute: MinuteOfDay) -> bool {
        self.days.contains(day.weekday())
            && self.between.is_none_or(|(opens, minutes)| minute.minutes_after(opens) < minutes)
    }

    /// How far apart their bands are.
    pub(super) fn minutes_from(self, other: Self) -> u32 {
        let middle = |(opens, minutes): (MinuteOfDay, u16)| {
            MinuteOfDay::wrapping(i64::from(opens.get()) + i64::from(minutes / 2))
        };
        self.between.zip(other.between).map_or(0, |(own, other)| middle(own).minutes_from(middle(other)).into())
    }

    fn limits(self) -> i32 {
        i32::from(self.between.is_some()) + i32::from(self.days != DaySet::DAILY)
    }
}

impl Kind for Trigger {
    fn next_slot(&self, _: LocalDay) -> Option<LocalDay> {
        None
    }

    fn hours(&self) -> Hours {
        self.between.map_or(Hours::Days(1), |(opens, minutes)| Hours::Window(opens, minutes))
    }

    fn early_minutes(&self) -> i64 {
        0
    }

    fn frequency(&self) -> Frequency {
        Frequency::AdHoc
    }

    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "within {} minutes", self.within_minutes)?;
        if self.days == DaySet::DAILY { Ok(()) } else { write!(f, ", on {}", self.days) }
    }

    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("times, ")?;
        self.write_days(f)
    }
}

/// One time that the cue came.
#[derive(Clone, Copy)]
struct Trial {
    at: Second,
    /// The seconds until the job was next done, if that was within the hour.
    delay: Option<u32>,
}

impl Trial {
    fn is_kept(self, trigger: Trigger) -> bool {
        self.delay.is_some_and(|delay| delay <= 60 * u32::from(trigger.within_minutes))
    }

    fn is_in(self, trigger: Trigger) -> bool {
        trigger.admits_at(self.at.stamp().day(), self.at.stamp().minute())
    }
}

/// The triggers among `cues`, by the id of their job. Together they have the chance `allowance` of being false.
pub(super) fn find(cues: &Cues<'_>, lookback: Lookback, allowance: f64) -> Vec<(u64, Candidate)> {
    let recent = |row: &Row| {
        let mut times: Vec<Second> = row.times().filter(|time| lookback.age(time.stamp().day()).is_some()).collect();
        times.sort_unstable();
        times
    };
    let rows: Vec<(&Row, Vec<Second>)> =
        cues.rows().map(|row| (row, recent(row))).filter(|(_, times)| times.len() >= LEAST_KEPT).collect();
    let jobs = rows.iter().enumerate().filter(|(_, (row, _))| !row.cue.is_state());
    let mut acts: Vec<(Second, usize)> =
        jobs.clone().flat_map(|(job, (_, times))| times.iter().map(move |time| (*time, job))).collect();
    acts.sort_unstable();
    let pairs = (rows.len() * jobs.count()) as f64;
    let mut found = Vec::new();
    for (place, (row, times)) in rows.iter().enumerate() {
        let (cells, mut unfollowed) =
            (times.iter().map(|time| Cell::of(time.stamp())).collect::<Vec<_>>(), Gains::NONE);
        let settled = times.partition_point(|time| is_settled(*time, lookback));
        cells[..settled].iter().for_each(|cell| unfollowed.add_cues(*cell, 1));
        let mut followers = vec![Follower { cues: 0, last_cue: None, gains: unfollowed }; rows.len()];
        for (cue, time) in times.iter().enumerate() {
            let later = acts[acts.partition_point(|(act, _)| act <= time)..].iter();
            for (_, job) in later.take_while(|(act, _)| act.0 - time.0 <= LONGEST_SECONDS) {
                followers[*job].follow(cue, cells[cue]);
            }
        }
        for (job, Follower { cues, gains, .. }) in followers.iter_mut().enumerate() {
            if job == place || *cues < LEAST_KEPT {
                continue;
            }
            // A habit begins with the job's first day.
            let since = rows[job].0.known_since().max(Second(rows[job].1[0].0.saturating_sub(LONGEST_SECONDS)));
            let first = times.partition_point(|time| *time < since);
            cells[..first.min(settled)].iter().for_each(|cell| gains.add_cues(*cell, -1));
            // A busy home has ten thousand pairs, so each is first judged by these gains, which are never too low.
            if gains.best(true).is_none() {
                continue;
            }
            let pair = Pair { cues: &times[first..], acts: &rows[job].1, is_state: row.cue.is_state(), pairs };
            let candidates = pair.candidates(lookback, allowance).into_iter();
            found.extend(
                candidates.map(|candidate| (rows[job].0.cue.id, Candidate { after: Some(row.cue), ..candidate })),
            );
        }
    }
    found
}

/// Whether a cue at `time` is old enough to have been missed.
fn is_settled(time: Second, lookback: Lookback) -> bool {
    i64::from(time.0 + LONGEST_SECONDS) <= lookback.now.local_minutes() * 60
}

/// How a job has followed one cue.
#[derive(Clone)]
struct Follower {
    /// How many of its times the job followed, and the place of the latest.
    cues: usize,
    last_cue: Option<usize>,
    gains: Gains,
}

impl Follower {
    fn follow(&mut self, cue: usize, cell: Cell) {
        if self.last_cue.replace(cue) != Some(cue) {
            self.cues += 1;
            self.gains.keep(cell);
        }
    }
}

/// The times of a cue and of a job, each in order.
struct Pair<'t> {
    cues: &'t [Second],
    acts: &'t [Second],
    is_state: bool,
    /// How many pairs are tried.
    pairs: f64,
}

impl Pair<'_> {
    /// The seconds from `time` to the next act.
    fn delay(&self, time: i64) -> Option<u32> {
        let next = self.acts.get(self.acts.partition_point(|act| i64::from(act.0) <= time))?;
        u32::try_from(i64::from(next.0) - time).ok().filter(|delay| *delay <= LONGEST_SECONDS)
    }

    fn candidates(&self, lookback: Lookback, allowance: f64) -> Vec<Candidate> {
        let trials = self.cues.iter().map(|at| Trial { at: *at, delay: self.delay(at.0.into()) });
        let mut trials: Vec<Trial> =
            trials.filter(|trial| trial.delay.is_some() || is_settled(trial.at, lookback)).collect();
        let mut found = Vec::new();
        while found.len() < MOST_BANDS
            && let Some(trigger) = best_fit(&trials, found.is_empty())
        {
            let own: Vec<Trial> = trials.iter().copied().filter(|trial| trial.is_in(trigger)).collect();
            let Some(candidate) = self.judged(trigger, &own, lookback, allowance) else { break };
            let overlaps = |other: &Candidate| {
                other.when.covers(candidate.when.opens()) || candidate.when.covers(other.when.opens())
            };
            if found.iter().any(overlaps) {
                break;
            }
            found.push(candidate);
            trials
                .retain(|trial| trigger.between.is_some() && !trial.is_in(Trigger { days: DaySet::DAILY, ..trigger }));
        }
        found
    }

    fn judged(&self, trigger: Trigger, trials: &[Trial], lookback: Lookback, allowance: f64) -> Option<Candidate> {
        let kept: Vec<&Trial> = trials.iter().filter(|trial| trial.is_kept(trigger)).collect();
        let mut acts: Vec<_> =
            kept.iter().filter_map(|trial| Some(Second(trial.at.0 + trial.delay?).stamp())).collect();
        // A burst of cues before one act is one piece of evidence.
        acts.dedup();
        let (hits, tries) = (acts.len() as u32, (trials.len() - kept.len() + acts.len()) as u32);
        if acts.len() < LEAST_KEPT || acts.chunk_by(|a, b| a.day() == b.day()).count() < LEAST_DAYS {
            return None;
        }
        let rules = self.pairs * libm::pow(LIMIT_TRIES, trigger.limits().into());
        let by_chance = rules * binomial_tail(hits, tries, self.base_rate(trigger, trials).into());
        if by_chance > allowance {
            return None;
        }
        let age = |trial: &Trial| lookback.days_since(trial.at.stamp());
        let idle_days = trials.last().map_or(0.0, age);
        let weight = |trial: &Trial| libm::powf(DAILY_DECAY, age(trial) - idle_days);
        let (kept_weight, all) =
            (kept.iter().copied().map(weight).sum::<f32>(), trials.iter().map(weight).sum::<f32>());
        let missed_in_a_row = trials.iter().rev().take_while(|trial| !trial.is_kept(trigger)).count().saturating_sub(2);
        let rate = (kept_weight + 0.5) / (all + 0.5 + PRIOR_MISSED * (1 + trigger.limits()) as f32);
        // A cue may be rare, so only weeks without one count against it.
        let confidence =
            Confidence::new(rate * libm::powf(0.85, missed_in_a_row as f32)).faded((idle_days - 14.0).max(0.0));
        Some(Candidate {
            by_chance,
            ..Candidate::new(When::Trigger(trigger), confidence, (kept.len(), trials.len()), acts)
        })
    }

    /// How often the job would follow if the cue meant nothing. The clock may explain it, so the same times on nearby
    /// days are tried. Acts also come in sittings, in which one is as likely just before another as just after it.
    fn base_rate(&self, trigger: Trigger, trials: &[Trial]) -> f32 {
        let within = 60 * u32::from(trigger.within_minutes);
        let known = i64::from(self.acts[0].0 - LONGEST_SECONDS.min(self.acts[0].0))
            ..=i64::from(self.acts[self.acts.len() - 1].0);
        let rate = |shifts: &[i64]| {
            let times = trials.iter().flat_map(|trial| shifts.iter().map(|shift| i64::from(trial.at.0) + shift));
            let times = times.filter(|time| known.contains(time));
            let hits = times.clone().filter(|time| self.delay(*time).is_some_and(|delay| delay <= within)).count();
            (hits as f32 + 1.0) / (times.count() as f32 + 2.0)
        };
        let other_days = rate(&[-7, -3, -2, -1, 1, 2, 3, 7].map(|days| days * DAY_SECONDS));
        if self.is_state { other_days } else { other_days.max(rate(&[-i64::from(within) - 1])) }
    }
}

/// The band, days and delay that fit best. Only with `may_be_all_day` is the whole day tried.
fn best_fit(trials: &[Trial], may_be_all_day: bool) -> Option<Trigger> {
    let mut gains = Gains::NONE;
    for trial in trials {
        let cell = Cell::of(trial.at.stamp());
        gains.add_cues(cell, 1);
        if trial.delay.is_some() {
            gains.keep(cell);
        }
    }
    let (between, days) = gains.best(may_be_all_day)?;
    let trigger = Trigger { within_minutes: 60, between, days };
    // The shortest time that keeps nearly all, since the rest may well be chance.
    let kept = |minutes: u32| {
        trials
            .iter()
            .filter(|trial| trial.is_in(trigger) && trial.delay.is_some_and(|delay| delay <= 60 * minutes))
            .count()
    };
    let within = WITHIN_MINUTES.into_iter().find(|minutes| 100 * kept(*minutes) >= 98 * kept(60))?;
    Some(Trigger { within_minutes: within as u16, ..trigger })
}

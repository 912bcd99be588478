//! The latest occurrences of each job, from which its usual value at each time is told.

mod votes;

use alloc::{collections::BTreeMap, vec::Vec};

use serde::{Deserialize, Serialize};

pub(crate) use self::votes::{Usual, Votes};
use crate::{
    Event, EventKey, Moment, Outcome, UtcOffset, action,
    embed::term::{Role, Spelling, Term, spellings},
    mining::ActKind,
    text,
};

/// Two weeks and more of a job that has several times a day.
const MOST_OF_A_JOB: usize = 96;
const MOST_IN_ALL: usize = 10_240;
/// Of a job's acts this close together only the last counts: the others were tries.
const RETRY_MINUTES: i64 = 10;

/// What an act says beyond its job, as hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Value {
    /// Its call, with the values; 0 if it has none.
    call: u32,
    /// A command's whole line, or else the numbers in the text.
    details: u16,
}

impl Value {
    pub fn of(kind: ActKind, text: &str, action: Option<&str>) -> Self {
        let details = match kind {
            ActKind::Command => text::hash(text.trim().bytes()),
            _ => text::hash(numbers(text).flat_map(|number| number.into_bytes().into_iter().chain([0]))),
        };
        Self { call: action.map_or(0, |json| (action::call(json) as u32).max(1)), details: details as u16 }
    }

    /// Calls decide where both have one.
    pub fn agrees_with(self, other: Self) -> bool {
        if self.call != 0 && other.call != 0 { self.call == other.call } else { self.details == other.details }
    }
}

/// The numbers in `text`, in digits or in words.
pub(crate) fn numbers(text: &str) -> impl Iterator<Item = Spelling> {
    spellings(text).filter(|word| Term::of(word).role() == Role::Number)
}

fn wording_hash(text: &str) -> u16 {
    text::hash_wording(text) as u16
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Occurrence {
    pub key: EventKey,
    /// `None` if its time is unknown.
    offset: Option<UtcOffset>,
    pub value: Value,
    wording: u16,
    failed: bool,
}

impl Occurrence {
    pub fn new(key: EventKey, value: Value, event: &Event) -> Self {
        Self {
            key,
            offset: event.trusted_time().map(|time| time.offset),
            value,
            wording: wording_hash(&event.description),
            failed: matches!(event.outcome, Some(Outcome::Failed | Outcome::Canceled)),
        }
    }

    pub fn time(&self) -> Option<Moment> {
        self.offset.map(|offset| Moment::new(self.key.instant, offset))
    }

    pub fn is_worded(&self, wording: &str) -> bool {
        self.wording == wording_hash(wording)
    }
}

/// A bounded fold of the acts, by the id of their job. It holds hashes and keys, and no text.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Occurrences {
    /// Oldest first.
    by_job: BTreeMap<u64, Vec<Occurrence>>,
    count: usize,
}

impl Occurrences {
    /// `live_jobs` gives the ids of the jobs that the miner still holds.
    pub fn observe<J: Iterator<Item = u64>>(&mut self, job: u64, new: Occurrence, live_jobs: impl FnOnce() -> J) {
        let own = self.by_job.entry(job).or_default();
        self.count = self.count.saturating_sub(own.len());
        own.pop_if(|last| {
            last.offset.and(new.offset).is_some() && new.key.instant <= last.key.instant.plus_minutes(RETRY_MINUTES)
        });
        thin(own, MOST_OF_A_JOB - 1);
        // Most jobs are done once or twice, so room for more would be most of the table.
        own.reserve_exact(1);
        own.push(new);
        self.count += own.len();
        if self.count > MOST_IN_ALL {
            self.make_room(live_jobs());
        }
    }

    /// Frees a quarter of the table at once, so that its cost is spread over many acts.
    fn make_room(&mut self, live_jobs: impl Iterator<Item = u64>) {
        self.by_job = live_jobs.filter_map(|job| self.by_job.remove_entry(&job)).collect();
        let total = |most: usize| self.by_job.values().map(|own| own.len().min(most)).sum::<usize>();
        let most = (1..=MOST_OF_A_JOB).rfind(|most| 4 * total(*most) <= 3 * MOST_IN_ALL).unwrap_or(1);
        self.count = total(most);
        for own in self.by_job.values_mut() {
            thin(own, most);
            own.shrink_to_fit();
        }
    }

    pub fn of(&self, job: u64) -> &[Occurrence] {
        self.by_job.get(&job).map_or(&[], Vec::as_slice)
    }

    pub fn jobs(&self) -> impl Iterator<Item = (u64, &[Occurrence])> {
        self.by_job.iter().map(|(job, own)| (*job, own.as_slice()))
    }
}

/// Drops the oldest occurrences of the busiest hours, so that a rare time of day outlasts a busy one.
fn thin(own: &mut Vec<Occurrence>, most: usize) {
    let hour = |seen: &Occurrence| seen.time().map_or(24, |time| usize::from(time.minute().hour()));
    while own.len() > most {
        let mut counts = [0_usize; 25];
        own.iter().for_each(|seen| counts[hour(seen)] += 1);
        let busiest = counts.iter().max();
        own.remove(own.iter().position(|seen| Some(&counts[hour(seen)]) == busiest).unwrap_or(0));
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;
    use crate::{EventKind, LocalDay, MinuteOfDay, Start};

    /// Day 0 is a Monday.
    fn note(all: &mut Occurrences, job: u64, (day, minute): (i32, i64), text: &str) {
        let time =
            Moment::from_local(LocalDay::from_number(20_500 + day), MinuteOfDay::wrapping(minute), UtcOffset::UTC);
        let (key, event) =
            (EventKey { instant: time.instant, position: 0 }, Event::new(EventKind::Task, text).at(time));
        all.observe(job, Occurrence::new(key, Value::of(ActKind::Request, text, None), &event), || 0..500);
    }

    fn is_usual(all: &Occurrences, time: &str, day: usize, text: &str) -> bool {
        let start = Start::from_words(time).unwrap()[0];
        let usual = Votes::at(all.of(0), start, &[]).on(start.by_day().nth(day).unwrap().days, "");
        matches!(usual, Usual::Is(seen) if seen.value == Value::of(ActKind::Request, text, None))
    }

    #[test]
    fn each_time_and_day_has_its_usual_value_and_not_its_last() {
        let mut all = Occurrences::default();
        for day in 0..28 {
            let morning = if day % 7 >= 5 { 19 } else { 21 + i32::from(day == 25) };
            note(&mut all, 0, (day, 370), "heat to 30");
            note(&mut all, 0, (day, 375), &format!("heat to {morning}"));
            note(&mut all, 0, (day, 720), &format!("heat to {}", day % 5));
            note(&mut all, 0, (day, 1435 + i64::from(day % 2) * 10 - 1440 * i64::from(day % 2)), "heat to 17");
        }
        assert!(
            is_usual(&all, "06:15", 4, "21") && is_usual(&all, "06:15", 5, "19") && is_usual(&all, "0:00", 0, "17")
        );
        assert!((0..5).all(|value| !is_usual(&all, "12:00", 0, &format!("{value}"))));
    }

    #[test]
    fn the_table_is_bounded_and_a_weekly_time_outlasts_a_busy_one() {
        let mut all = Occurrences::default();
        for day in 0..56 {
            if day % 7 == 0 {
                note(&mut all, 0, (day, 180), "back up 9 disks");
            }
            (0..4).for_each(|turn| note(&mut all, 0, (day, 600 + 15 * turn), "back up 1 disk"));
            (1..1000).for_each(|job| note(&mut all, job, (day, 700), "other"));
            assert!(all.jobs().map(|(_, own)| own.len()).sum::<usize>() <= MOST_IN_ALL);
        }
        assert!(is_usual(&all, "Mondays at 03:00", 0, "9"));
    }
}

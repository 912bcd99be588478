//! A generated person, and what the miners make of their log.

use alloc::{format, string::String, vec::Vec};
use std::ops::Range;

use crate::{
    Confidence, EventKey, LocalDay, MinuteOfDay, Moment, UtcOffset,
    embed::LEXICAL,
    mining::{Act, ActKind, Finding, Miner, Shape, Step},
};

/// Monday 2026-02-16.
const FIRST_DAY: LocalDay = LocalDay::from_number(20_500);
pub const DAILY: &[i32] = &[1, 2, 3, 4, 5, 6, 7];
pub const WEEKDAYS: &[i32] = &[1, 2, 3, 4, 5];
/// What a pattern needs to be proposed, by default.
pub const PROPOSED: f32 = 0.7;

pub const fn clock(hour: i64, minute: i64) -> i64 {
    hour * 60 + minute
}

/// `minute` minutes into day `day`, where day 0 is a Monday, in UTC.
pub fn moment(day: i32, minute: i64) -> Moment {
    Moment::from_local(FIRST_DAY.plus(day), MinuteOfDay::default(), UtcOffset::UTC).plus_minutes(minute)
}

pub fn blank_miner() -> Miner<'static> {
    Miner::owned(LEXICAL, None)
}

/// One run of a program, whose name is its job.
#[derive(Clone)]
pub struct Deed {
    pub time: Option<Moment>,
    pub job: String,
    pub session: Option<String>,
    pub category: Option<String>,
}

pub struct Person {
    pub dice: fastrand::Rng,
    pub log: Vec<Deed>,
}

impl Person {
    pub fn new(seed: u64) -> Self {
        Self { dice: fastrand::Rng::with_seed(seed), log: Vec::new() }
    }

    pub fn does(&mut self, job: &str, day: i32, minute: i64) -> &mut Deed {
        self.log.push(Deed { time: Some(moment(day, minute)), job: job.into(), session: None, category: None });
        self.log.last_mut().unwrap()
    }

    /// Does `job` on the ISO `weekdays` among `days`, within a quarter of an hour of `minute`.
    pub fn keeps(&mut self, job: &str, days: Range<i32>, weekdays: &[i32], minute: i64) {
        for day in days.filter(|day| weekdays.contains(&(day % 7 + 1))) {
            let jitter = self.dice.i64(-8..=8) + self.dice.i64(-7..=7);
            self.does(job, day, minute + jitter);
        }
    }

    pub fn waking_minute(&mut self) -> i64 {
        self.dice.i64(clock(7, 0)..clock(23, 0))
    }

    /// Does six of eight other jobs a day, at any waking time.
    pub fn potters(&mut self, days: Range<i32>) {
        for day in days.flat_map(|day| [day; 6]) {
            let (job, minute) = (self.dice.char('a'..='h'), self.waking_minute());
            self.does(&format!("chore{job}"), day, minute);
        }
    }

    /// What the log, in time order, shows as `day` begins.
    pub fn on_day(&self, day: i32) -> Mined {
        let now = moment(day, 0);
        let mut log: Vec<Deed> =
            self.log.iter().filter(|deed| deed.time.is_none_or(|time| time.instant < now.instant)).cloned().collect();
        log.sort_by_key(|deed| deed.time.map(|time| time.instant));
        Mined::from_log(log, now)
    }
}

/// A finding, with its steps by name.
#[derive(Clone, Debug)]
pub struct Habit {
    pub name: String,
    pub finding: Finding,
}

impl Habit {
    /// Whether its window is on these ISO `weekdays` and holds `minute`.
    pub fn is_at(&self, weekdays: &[i32], minute: i64) -> bool {
        self.finding.schedule.is_some_and(|schedule| {
            schedule.days.iter().map(|day| i32::from(day.iso())).eq(weekdays.iter().copied())
                && (minute - i64::from(schedule.start.get())).rem_euclid(1440) < schedule.minutes.into()
                && schedule.minutes <= 120
        })
    }

    pub fn confidence(&self) -> f32 {
        self.finding.confidence.get()
    }
}

pub struct Mined {
    pub miner: Miner<'static>,
    /// Weak ones too.
    pub all: Vec<Habit>,
}

impl Mined {
    /// Observes `log` in the order given.
    pub fn from_log(log: Vec<Deed>, now: Moment) -> Self {
        let mut miner = blank_miner();
        for (position, deed) in (0..).zip(&log) {
            let key = EventKey { instant: deed.time.map_or(EventKey::UNDATED, |time| time.instant), position };
            let mut act = Act::new(key, ActKind::Command, &deed.job);
            (act.time, act.session, act.category) = (deed.time, deed.session.as_deref(), deed.category.as_deref());
            miner.observe(&act);
        }
        let name = |step: &Step| match *step {
            Step::Job(slot) => {
                let wording = miner.jobs().get(slot).unwrap().wordings().next().unwrap();
                log[wording.origin.position as usize].job.clone()
            }
            Step::Category(category) => log[category.origin.position as usize].category.clone().unwrap(),
        };
        let mut all = Vec::new();
        miner.findings(now, 90, &mut |finding| {
            let name = finding.steps().iter().map(name).collect::<Vec<_>>().join(" > ");
            all.push(Habit { name, finding: finding.clone() });
        });
        Self { miner, all }
    }

    pub fn shown(&self) -> impl Iterator<Item = &Habit> {
        self.all.iter().filter(|habit| habit.finding.confidence >= Confidence::SHOWN)
    }

    /// The shown schedules and workflows, which are what can be false.
    pub fn claims(&self) -> impl Iterator<Item = &Habit> {
        self.shown().filter(|habit| habit.finding.schedule.is_some() || habit.finding.shape == Shape::Workflow)
    }

    pub fn workflows(&self) -> Vec<&str> {
        self.shown().filter(|habit| habit.finding.shape == Shape::Workflow).map(|habit| habit.name.as_str()).collect()
    }

    pub fn shown_as(&self, name: &str) -> Vec<&Habit> {
        self.shown().filter(|habit| habit.name == name).collect()
    }

    /// The one shown habit called `name`.
    #[track_caller]
    pub fn only(&self, name: &str) -> &Habit {
        match self.shown_as(name)[..] {
            [habit] => habit,
            _ => panic!(
                "{name} is not shown once: {:#?}",
                self.all.iter().filter(|habit| habit.name == name).collect::<Vec<_>>()
            ),
        }
    }

    #[track_caller]
    pub fn assert_scheduled(&self, name: &str, weekdays: &[i32], minute: i64) -> &Habit {
        let habit = self.only(name);
        assert!(habit.is_at(weekdays, minute), "{habit:#?}");
        habit
    }
}

/// Runs `case` for ten people.
pub fn for_people(case: impl Fn(Person)) {
    (0..10).map(Person::new).for_each(case);
}

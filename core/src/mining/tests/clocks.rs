//! Times that are missing or wrong, in the order in which a device would meet them.

use alloc::{format, string::String};

use crate::{Moment, Timestamp, UtcOffset};

use super::person::{DAILY, Deed, Mined, Person, clock, moment};

fn at(millis: i64) -> Moment {
    Moment::new(Timestamp::from_millis(millis), UtcOffset::UTC)
}

#[test]
fn acts_with_no_time_or_an_unset_clock_give_sequences_but_no_schedule() {
    // A board with no battery boots at the same time of day, every day.
    let boots = |day: i64| Some(at(day * 86_400_000 + 60_000));
    for time in [|_| None, boots] {
        let mut person = Person::new(0);
        for day in 0..20 {
            let others = [(); 4].map(|()| format!("chore{}", person.dice.char('a'..='h')));
            for job in ["pull", "build", "check"].into_iter().chain(others.iter().map(String::as_str)) {
                person.does(job, 0, 0).time = time(day);
            }
        }
        let mined = Mined::from_log(person.log, moment(0, 0));
        assert_eq!(mined.workflows(), ["pull > build > check"]);
        assert!(mined.all.iter().all(|habit| (habit.finding.schedule, habit.finding.usual_time) == (None, None)));
    }
}

#[test]
fn an_odd_time_does_no_lasting_damage() {
    let mut person = Person::new(0);
    person.potters(0..42);
    person.keeps("news", 0..42, DAILY, clock(9, 0));
    person.keeps("report", 0..42, &[1], clock(14, 0));
    person.log.sort_by_key(|deed| deed.time.unwrap().instant);
    let now = moment(42, 0);
    let sound = Mined::from_log(person.log.clone(), now);

    for odd in [at(0), at(i64::MIN), at(i64::MAX), moment(3_000, 540), moment(-3_000, 540), moment(200_000, 0)] {
        let mut log = person.log.clone();
        for job in ["news", "report", "chorea"] {
            log.insert(log.len() / 2, Deed { time: Some(odd), job: job.into(), session: None, category: None });
        }
        let jolted = Mined::from_log(log.clone(), now);
        assert_eq!(jolted.claims().count(), 2, "{odd:?}");
        for job in ["news", "report"] {
            assert_eq!(jolted.only(job).finding, sound.only(job).finding, "{odd:?}");
        }
        let heat =
            |mined: &Mined| mined.miner.heat_map(None).as_flattened().iter().map(|cell| f32::from(*cell)).sum::<f32>();
        assert!(heat(&jolted) > 0.9 * heat(&sound), "{odd:?}");
        assert_eq!(Mined::from_log(log, odd).claims().count(), 0, "asked at {odd:?}");
    }
}

#[test]
fn a_clock_that_resumes_at_each_shutdown_gives_no_schedule() {
    let mut person = Person::new(0);
    let mut shutdown = (0, clock(22, 0));
    for day in 1..43 {
        person.does("boot", shutdown.0, shutdown.1 + 1);
        shutdown = (day, person.waking_minute());
        person.does("work", shutdown.0, shutdown.1);
    }
    assert!(Mined::from_log(person.log, moment(43, 0)).shown().all(|habit| habit.finding.schedule.is_none()));
}

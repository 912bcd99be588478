//! Known habits among random activity, and random activity alone.

use alloc::{format, vec, vec::Vec};

use super::person::{DAILY, Person, WEEKDAYS, clock};

#[test]
fn planted_habits_are_found_and_little_else() {
    const PEOPLE: u64 = 20;
    let habits = [
        ("standup", WEEKDAYS, clock(9, 0)),
        ("lights", DAILY, clock(23, 55)),
        ("report", &[1], clock(10, 0)),
        ("market", &[6, 7], clock(8, 30)),
        ("gym", &[2, 4], clock(18, 0)),
    ];
    let (mut found, mut claimed) = (0, 0);
    for mut person in (0..PEOPLE).map(Person::new) {
        habits.iter().for_each(|(job, days, minute)| person.keeps(job, 0..56, days, *minute));
        let mut dice = person.dice.fork();
        person.log.retain(|_| dice.f32() < 0.9);
        person.keeps("abandoned", 0..21, DAILY, clock(13, 0));
        person.potters(0..56);
        for day in (0..56).filter(|_| dice.f32() < 0.4) {
            let minute = person.waking_minute();
            for (step, delay) in [("review", 0), ("fix", 5), ("check", 10)] {
                person.does(step, day, minute + delay);
            }
        }
        let mined = person.on_day(57);
        assert!(mined.shown_as("abandoned").is_empty());
        let is_found = |(job, days, minute): &&(&str, &[i32], i64)| {
            mined.shown_as(job).iter().any(|habit| habit.is_at(days, *minute))
        };
        found += habits.iter().filter(is_found).count() + mined.shown_as("review > fix > check").len();
        claimed += mined.claims().count();
    }
    assert!(
        found * 100 >= 6 * PEOPLE as usize * 95 && found * 100 >= claimed * 97,
        "{found} found of {claimed} claims"
    );
}

#[test]
fn people_with_favourite_jobs_but_no_routine_are_shown_no_habit() {
    let shown_any = |seed: &u64| {
        let mut person = Person::new(*seed);
        let (days, sittings) = [(42, 3), (12, 3), (60, 1), (30, 8)][*seed as usize % 4];
        for day in (0..days).flat_map(|day| vec![day; sittings]) {
            let minute = person.waking_minute();
            for step in 0..person.dice.i64(1..=5) {
                let favourite = person.dice.char('a'..='l').min(person.dice.char('a'..='l'));
                person.does(&format!("job{favourite}"), day, minute + 3 * step);
            }
        }
        person.on_day(days + 1).claims().next().is_some()
    };
    let misled: Vec<u64> = (0..200).filter(shown_any).collect();
    assert!(misled.len() <= 2, "{misled:?}");
}

#[test]
fn a_job_done_all_day_has_no_window() {
    for mut person in (0..10).map(Person::new) {
        for day in (0..30).flat_map(|day| [day; 9]) {
            let minute = person.dice.i64(clock(9, 0)..clock(17, 0));
            person.does("status", day, minute);
        }
        assert_eq!(person.on_day(30).only("status").finding.schedule, None);
    }
}

//! Chains of steps.

use alloc::{format, vec};

use super::person::{PROPOSED, Person, WEEKDAYS, clock, for_people};
use crate::Timestamp;

/// Does `steps` four minutes apart from `minute` on.
fn runs(person: &mut Person, steps: &[&str], day: i32, minute: i64) {
    for (step, delay) in steps.iter().zip((0..).step_by(4)) {
        person.does(step, day, minute + delay);
    }
}

fn runs_some_time(person: &mut Person, steps: &[&str], day: i32) {
    let minute = person.waking_minute();
    runs(person, steps, day, minute);
}

#[test]
fn chains_of_two_to_five_steps_are_listed_once_each() {
    let steps = ["fetch", "build", "check", "pack", "ship"];
    for length in 2..=5 {
        for_people(|mut person| {
            person.potters(0..30);
            (0..30).step_by(3).for_each(|day| runs_some_time(&mut person, &steps[..length], day));
            assert_eq!(person.on_day(30).workflows(), [steps[..length].join(" > ")]);
        });
    }
}

#[test]
fn three_runs_are_enough_where_little_else_happens() {
    let mut person = Person::new(0);
    (0..3).for_each(|day| runs_some_time(&mut person, &["review", "fix", "check"], day));
    assert!(person.on_day(2).workflows().is_empty());
    assert!(person.on_day(3).only("review > fix > check").confidence() >= PROPOSED);
}

#[test]
fn an_unrelated_or_repeated_step_does_not_break_a_chain() {
    for_people(|mut person| {
        person.potters(0..12);
        for day in 0..12 {
            let mut steps = vec!["review", "fix", "fix", "check"];
            let other = format!("chore{}", person.dice.char('a'..='h'));
            steps.insert([1, 3][day as usize % 2], &other);
            runs_some_time(&mut person, &steps, day);
        }
        assert_eq!(person.on_day(12).workflows(), ["review > fix > check"]);
    });
}

#[test]
fn confidence_is_the_chance_that_the_rest_follows() {
    let mut person = Person::new(0);
    for day in 0..16 {
        runs_some_time(&mut person, if day % 4 == 0 { &["review"] } else { &["review", "fix", "check"] }, day);
    }
    let mined = person.on_day(16);
    let chain = mined.only("review > fix > check");
    assert_eq!((chain.finding.kept, chain.finding.chances), (12, 16));
    assert!((0.6..12.0 / 16.0).contains(&chain.confidence()));
    let month_later = person.on_day(46).all.into_iter().find(|habit| habit.name == chain.name).unwrap();
    assert!((month_later.confidence() - chain.confidence() / 2.0).abs() < 1e-3);
}

#[test]
fn a_loop_is_listed_in_one_turn_only() {
    let mut person = Person::new(0);
    person.potters(0..10);
    (0..10).for_each(|day| runs_some_time(&mut person, &["edit", "build", "try"].repeat(3), day));
    assert_eq!(person.on_day(10).workflows(), ["edit > build > try"]);
}

#[test]
fn a_pause_of_half_an_hour_ends_a_session_that_has_no_name() {
    for (session, expected) in [(None, 0), (Some("work"), 1)] {
        let mut person = Person::new(0);
        for day in 0..12 {
            let minute = person.waking_minute();
            for (job, delay) in [("review", 0), ("fix", 30)] {
                person.does(job, day, minute + delay).session = session.map(|name| format!("{name}{day}"));
            }
        }
        assert_eq!(person.on_day(13).workflows().len(), expected);
    }
}

#[test]
fn parallel_sessions_do_not_mix() {
    let mut person = Person::new(0);
    let sessions = [["review", "fix", "check"], ["draft", "proofread", "send"], ["order", "pay", "track"]];
    for day in 0..8 {
        let minute = person.waking_minute();
        for (turn, (step, session)) in (0..).zip((0..3).flat_map(|step| (0..3).map(move |session| (step, session)))) {
            person.does(sessions[session][step], day, minute + turn).session = Some(format!("{day}/{session}"));
        }
    }
    assert_eq!(person.on_day(8).workflows(), sessions.map(|steps| steps.join(" > ")));
}

#[test]
fn given_categories_are_steps_unless_jobs_already_tell_the_story() {
    for (jobs_vary, expected) in [(true, "triage > coding > testing"), (false, "triagea > codinga > testinga")] {
        let mut person = Person::new(0);
        person.potters(0..10);
        for (day, letter) in (0..10).zip('a'..) {
            let minute = person.waking_minute();
            for (delay, category) in (0..).zip(["triage", "coding", "testing"]) {
                let job = format!("{category}{}", if jobs_vary { letter } else { 'a' });
                person.does(&job, day, minute + delay).category = Some(category.into());
            }
        }
        assert_eq!(person.on_day(10).workflows(), [expected]);
    }
}

#[test]
fn a_timed_workflow_speaks_for_its_later_steps() {
    for_people(|mut person| {
        person.potters(0..28);
        for day in (0..28).filter(|day| day % 7 < 5) {
            let minute = clock(17, 0) + person.dice.i64(-10..=10);
            runs(&mut person, &["sync", "tidy", "lock"], day, minute);
        }
        let mined = person.on_day(28);
        mined.assert_scheduled("sync > tidy > lock", WEEKDAYS, clock(17, 0));
        assert!(
            mined.shown_as("tidy").is_empty() && mined.shown_as("lock").is_empty() && mined.shown_as("").is_empty()
        );
    });
}

#[test]
fn a_chain_that_breaks_is_believed_less_if_its_runs_are_bunched_into_a_few_days() {
    let believed = |runs_a_day: i32, breaks: bool| {
        let mut person = Person::new(0);
        for run in 0..16 {
            let steps: &[&str] = if breaks && run % 8 == 0 { &["review"] } else { &["review", "fix", "check"] };
            runs(&mut person, steps, run / runs_a_day, clock(8 + i64::from(run % runs_a_day), 0));
        }
        let mined = person.on_day(16 / runs_a_day);
        // A chain that is believed too little gives way to a shorter one.
        mined.all.iter().find(|habit| habit.name == "review > fix > check").map_or(0.0, |habit| habit.confidence())
    };
    assert!(believed(1, true) >= 0.75 && believed(4, true) < PROPOSED);
    assert!(believed(4, false) >= 0.9);
}

#[test]
fn acts_of_one_minute_have_no_order_unless_seconds_or_a_session_give_one() {
    for (seconds, session, expected) in [(0, None, 0), (20, None, 1), (0, Some("work"), 1)] {
        let mut person = Person::new(0);
        for day in 0..12 {
            let minute = person.waking_minute();
            for (job, delay) in [("review", 0), ("fix", seconds)] {
                let deed = person.does(job, day, minute);
                deed.session = session.map(|name| format!("{name}{day}"));
                let time = deed.time.as_mut().unwrap();
                time.instant = Timestamp::from_millis(time.instant.millis() + 1000 * delay);
            }
        }
        assert_eq!(person.on_day(13).workflows().len(), expected);
    }
}

#[test]
fn a_workflow_takes_no_time_at_which_it_is_unlikely_to_be_completed() {
    let is_timed = |begun_in_five: i32, completed_in_sixteen: usize| {
        let mut person = Person::new(0);
        person.potters(0..40);
        for (run, day) in (0..40).filter(|day| day % 5 >= 5 - begun_in_five).enumerate() {
            let steps: &[&str] = if run * 5 % 16 < completed_in_sixteen { &["sync", "tidy"] } else { &["sync"] };
            runs(&mut person, steps, day, clock(17, 0));
        }
        let mined = person.on_day(40);
        assert!(mined.only("sync").finding.schedule.is_some());
        mined.only("sync > tidy").finding.schedule.is_some()
    };
    assert!(is_timed(5, 13) && is_timed(4, 16) && !is_timed(4, 13));
}
